// The tree in the panel, and the controls for what is selected in it.
#include "interface.h"

#include <math.h>

static void show_row(void *user, uint32_t place) {
    vb_viewer *viewer = user;
    vb_tree *tree = &viewer->stage.tree;
    uint32_t index = tree->listed[place];
    vb_row *row = &tree->rows[index];
    char name[VB_TREE_TEXT_BYTES];
    vb_tree_name(tree, viewer->stage.scene, index, name);
    vb_ui_branch branch = {.text = name,
                           .depth = *tree->filter ? 0 : row->depth,
                           .count = row->size - 1,
                           .folds = row->size > 1 && !*tree->filter,
                           .unfolded = row->unfolded,
                           .chosen = index == viewer->selection.row,
                           .faint = !vb_branch_has(viewer->stage.scene, row, VB_TRAIT_VISIBLE)};
    switch (vb_ui_tree_row(&branch)) {
    case VB_UI_FOLDED:
        row->unfolded = !row->unfolded;
        tree->stale = true;
        break;
    case VB_UI_CLICKED:
        vb_viewer_select(viewer, index);
        break;
    case VB_UI_DOUBLE_CLICKED:
        vb_viewer_select(viewer, index);
        vb_viewer_frame_selection(viewer);
        break;
    default:
        break;
    }
}

void vb_outliner_show(vb_viewer *viewer) {
    vb_tree *tree = &viewer->stage.tree;
    vb_selection *selection = &viewer->selection;
    tree->stale |= vb_ui_field("find by name", tree->filter, sizeof tree->filter, false);
    uint32_t scroll_to = selection->to_reveal && selection->row != VB_NONE
                             ? vb_tree_reveal(tree, viewer->stage.scene, selection->row)
                             : VB_NONE;
    selection->to_reveal = false;
    vb_tree_list(tree, viewer->stage.scene);
    vb_ui_tree(tree->listed_count, scroll_to, show_row, viewer);
}

static void show_guest_animations(vb_viewer *viewer, vb_guest *guest) {
    vb_scene *scene = viewer->stage.scene;
    vb_animation_info info;
    char number[16];
    snprintf(number, sizeof number, "%u", guest->animation);
    if (!vb_model_animation_info(scene, guest->model, guest->animation, &info) ||
        !vb_ui_begin_list((vb_ui_label){.name = "animation"}, *info.name ? info.name : number))
        return;
    for (uint32_t i = 0; vb_model_animation_info(scene, guest->model, i, &info); i++) {
        snprintf(number, sizeof number, "%u", i);
        if (!vb_ui_item(*info.name ? info.name : number, i == guest->animation))
            continue;
        vb_error error;
        vb_viewer_edited(viewer, vb_placement_choose_animation(scene, guest->placement, number, &error), &error);
        guest->animation = i;
    }
    vb_ui_end_list();
}

static void show_guest(vb_viewer *viewer, vb_guest *guest) {
    vb_guest moved = *guest;
    bool changed = vb_ui_vector((vb_ui_label){"position", "of the middle of its underside"}, moved.position,
                                viewer->navigation.distance / 400);
    changed |= vb_ui_number((vb_ui_label){"turn", "about the scene's up"}, &moved.turn, -360, 360, 0.5, "%.0f°");
    changed |= vb_ui_number((vb_ui_label){"scale", "1 is the file's own size"}, &moved.scale, 1e-12, 1e12,
                            moved.scale / 200, "%.4g");
    if (changed) {
        vb_error error;
        bool ok = vb_guest_move(&moved, viewer->stage.scene, &error);
        *guest = ok ? moved : *guest;
        vb_viewer_edited(viewer, ok, &error);
    }
    show_guest_animations(viewer, guest);
}

static void show_trait(vb_viewer *viewer, vb_ui_label label, vb_trait trait) {
    bool on = vb_branch_has(viewer->stage.scene, &viewer->stage.tree.rows[viewer->selection.row], trait);
    if (vb_ui_check(label, &on))
        vb_viewer_toggle(viewer, trait);
}

void vb_outliner_show_selection(vb_viewer *viewer) {
    if (viewer->selection.row == VB_NONE) {
        vb_ui_text(VB_UI_FAINT, "Click the picture or the tree.");
        return;
    }
    if (viewer->stage.tree.rows[viewer->selection.row].kind == VB_ROW_PRIMITIVE)
        vb_ui_text(VB_UI_FAINT, "With the mesh's other parts:");
    show_trait(viewer, (vb_ui_label){"visible", "(H) Shift+H shows everything again"}, VB_TRAIT_VISIBLE);
    show_trait(viewer, (vb_ui_label){.name = "casts shadow"}, VB_TRAIT_CASTS_SHADOW);
    vb_guest *guest = vb_stage_guest(&viewer->stage, vb_tree_file_of(&viewer->stage.tree, viewer->selection.row));
    if (guest)
        show_guest(viewer, guest);
    int button = vb_ui_buttons("Zoom to it", guest ? "Remove the file" : NULL, NULL);
    if (button == 1)
        vb_viewer_frame_selection(viewer);
    if (button == 2)
        vb_viewer_remove_selection(viewer);
}
