// The viewer's actions on what is selected.
#include "viewer.h"

void vb_viewer_select(vb_viewer *viewer, uint32_t row) {
    vb_error error;
    vb_viewer_edited(viewer, vb_selection_choose(&viewer->selection, &viewer->stage, row, &error), &error);
}

static const vb_row *selected(const vb_viewer *viewer) {
    return viewer->selection.row != VB_NONE ? &viewer->stage.tree.rows[viewer->selection.row] : NULL;
}

void vb_viewer_frame_selection(vb_viewer *viewer) {
    double lower[3], upper[3], aspect = (double)viewer->settings.width / viewer->settings.height;
    if (selected(viewer))
        vb_branch_bounds(viewer->stage.scene, selected(viewer), lower, upper);
    else if (!vb_scene_seen_bounds(viewer->stage.scene, lower, upper))
        return;
    vb_navigation_frame(vb_viewer_steer(viewer), lower, upper, aspect);
}

void vb_viewer_toggle(vb_viewer *viewer, vb_trait trait) {
    vb_scene *scene = viewer->stage.scene;
    const vb_row *branch = selected(viewer);
    vb_error error;
    if (branch)
        vb_viewer_edited(viewer, vb_branch_set(scene, branch, trait, !vb_branch_has(scene, branch, trait), &error),
                         &error);
}

void vb_viewer_show_all(vb_viewer *viewer) {
    const vb_tree *tree = &viewer->stage.tree;
    vb_error error;
    for (uint32_t file = 0; file < tree->count; file += tree->rows[file].size)
        vb_viewer_edited(viewer, vb_branch_set(viewer->stage.scene, &tree->rows[file], VB_TRAIT_VISIBLE, true, &error),
                         &error);
}

void vb_viewer_remove_selection(vb_viewer *viewer) {
    if (!selected(viewer))
        return;
    uint32_t file = vb_tree_file_of(&viewer->stage.tree, viewer->selection.row);
    if (!vb_stage_guest(&viewer->stage, file)) {
        vb_viewer_tell(viewer, "Only a file that was added can be removed; H hides anything");
        return;
    }
    vb_viewer_select(viewer, VB_NONE);
    viewer->notice.message[0] = '\0';
    vb_error error;
    vb_viewer_edited(viewer, vb_stage_remove_guest(&viewer->stage, file, &error), &error);
}
