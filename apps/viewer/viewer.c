#include "viewer.h"

#include "cli/camera.h"
#include "screenshot.h"

#include <string.h>

static void place_camera(vb_viewer *viewer, const vb_camera *camera, bool aimed) {
    vb_scene_info info = vb_scene_get_info(viewer->stage.scene);
    double speed = viewer->navigation.speed;
    vb_camera settled = *camera;
    if (info.up[1] != 1)
        vb_cli_settle_up(&settled, viewer->stage.scene, NULL);
    viewer->navigation = vb_navigation_start(&settled, &info, info.up, aimed);
    if (speed > 0)
        viewer->navigation.speed = speed;
    viewer->changed = true;
}

static bool place_first_camera(vb_viewer *viewer, vb_error *error) {
    vb_camera camera;
    viewer->options.settings = viewer->settings; // for the picture's shape
    if (!vb_cli_choose_camera(&viewer->options, viewer->stage.scene, &camera, error))
        return false;
    viewer->navigation.speed = 0;
    place_camera(viewer, &camera, viewer->options.camera.target.given || viewer->options.camera.frame != VB_NONE);
    return true;
}

bool vb_viewer_open(vb_viewer *viewer, const vb_options *options, vb_error *error) {
    *viewer = (vb_viewer){.options = *options, .settings = options->settings};
    viewer->settings.keep_on_device = true;
    viewer->usual_derivatives = options->settings.derivatives;
    if (!vb_stage_open(&viewer->stage, options, error))
        return false;
    viewer->playback = vb_playback_start(viewer->stage.scene, options);
    return place_first_camera(viewer, error);
}

void vb_viewer_complain(vb_viewer *viewer, const vb_error *error) {
    viewer->notice = *error;
    viewer->alarming = true;
    vb_cli_log(VB_LOG_WARNING, error->message);
}

void vb_viewer_reset_camera(vb_viewer *viewer) {
    vb_playback start = vb_playback_start(viewer->stage.scene, &viewer->options);
    viewer->playback.guide = start.guide;
    memcpy(viewer->playback.camera, start.camera, sizeof start.camera);
    vb_error error;
    if (!place_first_camera(viewer, &error))
        vb_viewer_complain(viewer, &error);
}

bool vb_viewer_drop(vb_viewer *viewer, const char *path) {
    vb_error error;
    bool is_map = vb_stage_is_map(path);
    if (!(is_map ? vb_stage_replace_map : vb_stage_replace_scene)(&viewer->stage, path, &error)) {
        vb_viewer_complain(viewer, &error);
        return false;
    }
    viewer->notice.message[0] = '\0';
    viewer->changed = true;
    if (is_map)
        return true;
    viewer->options = (vb_options){.camera.frame = VB_NONE};
    viewer->playback = vb_playback_start(viewer->stage.scene, &viewer->options);
    viewer->selection.found = viewer->pick.wanted = viewer->settings.freeze_culling = false;
    vb_viewer_reset_camera(viewer);
    return true;
}

vb_navigation *vb_viewer_steer(vb_viewer *viewer) {
    // A file's planes suit only the place where its camera stands.
    viewer->navigation.camera.near_plane = viewer->options.camera.near_plane;
    viewer->navigation.camera.far_plane = viewer->options.camera.far_plane;
    vb_camera_fit(&viewer->navigation.camera, viewer->settings.width, viewer->settings.height, NULL);
    viewer->navigation.camera.min_aspect = 0;
    viewer->playback.guide = VB_GUIDE_NONE;
    viewer->changed = true;
    return &viewer->navigation;
}

static void follow_guide(vb_viewer *viewer) {
    vb_camera camera;
    if (!vb_playback_camera(&viewer->playback, viewer->stage.scene, &camera))
        return;
    camera = vb_cli_adjust_camera(camera, &viewer->options.camera);
    place_camera(viewer, &camera, viewer->playback.guide == VB_GUIDE_FLIGHT);
}

void vb_viewer_follow(vb_viewer *viewer, vb_guide guide, uint32_t camera) {
    viewer->playback.guide = guide;
    viewer->playback.playing |= guide == VB_GUIDE_FLIGHT;
    snprintf(viewer->playback.camera, sizeof viewer->playback.camera, "%u", camera);
    follow_guide(viewer);
}

// Without the same gradients on both paths, every detailed texture would differ.
void vb_viewer_show(vb_viewer *viewer, vb_debug_view view) {
    vb_settings *settings = &viewer->settings;
    if (settings->debug != VB_DEBUG_VALIDATE)
        viewer->usual_derivatives = settings->derivatives;
    settings->derivatives = view == VB_DEBUG_VALIDATE ? VB_DERIVATIVES_QUAD : viewer->usual_derivatives;
    settings->debug = view;
}

static void run_clock(vb_viewer *viewer, double seconds) {
    vb_playback *playback = &viewer->playback;
    if (playback->playing)
        playback->time += playback->rate * seconds;
    if (playback->time == playback->posed_time)
        return;
    playback->posed_time = playback->time;
    viewer->changed = true;
    vb_error error;
    if (!vb_scene_set_time(viewer->stage.scene, playback->time, &error)) {
        playback->playing = false;
        vb_viewer_complain(viewer, &error);
    }
    follow_guide(viewer);
}

// IDs and depth are made only for a pick, so that they cost other frames nothing.
static bool apply_settings(vb_viewer *viewer, vb_error *error) {
    vb_stage *stage = &viewer->stage;
    viewer->settings.outputs = VB_OUTPUT_BIT(VB_OUTPUT_COLOR) | (viewer->pick.wanted ? VB_PICK_OUTPUTS : 0);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): they are copied as bytes
    if (stage->renderer && memcmp(&viewer->settings, &stage->settings, sizeof stage->settings) == 0)
        return true;
    viewer->changed = true;
    if (vb_stage_configure(stage, &viewer->settings, error))
        return true;
    if (!stage->renderer)
        return false;
    vb_viewer_complain(viewer, error);
    memcpy(&viewer->settings, &stage->settings, sizeof stage->settings);
    viewer->pick.wanted = false;
    return true;
}

bool vb_viewer_update(vb_viewer *viewer, double seconds, vb_error *error) {
    run_clock(viewer, seconds);
    return apply_settings(viewer, error);
}

bool vb_viewer_has_request(const vb_viewer *viewer) {
    return viewer->wants_screenshot || viewer->pick.wanted;
}

static bool save_screenshot(vb_viewer *viewer, vb_error *error) {
    vb_image picture;
    vb_file_path path;
    if (!vb_renderer_output(viewer->stage.renderer, VB_OUTPUT_COLOR, 0, &picture, error) ||
        !vb_screenshot_save(&picture, &path, error))
        return false;
    vb_viewer_tell(viewer, "Saved %s", path.text);
    puts(viewer->notice.message);
    return true;
}

static bool identify(vb_viewer *viewer, vb_error *error) {
    if (!vb_selection_read(&viewer->selection, &viewer->stage, &viewer->navigation, &viewer->pick, error))
        return false;
    viewer->notice.message[0] = '\0';
    if (viewer->selection.found && viewer->pick.focus)
        vb_navigation_focus(vb_viewer_steer(viewer), viewer->selection.point);
    else
        vb_selection_print(&viewer->selection, stdout);
    return true;
}

void vb_viewer_answer(vb_viewer *viewer) {
    vb_error error;
    if (viewer->pick.wanted && !identify(viewer, &error))
        vb_viewer_complain(viewer, &error);
    if (viewer->wants_screenshot && !save_screenshot(viewer, &error))
        vb_viewer_complain(viewer, &error);
    viewer->wants_screenshot = viewer->pick.wanted = false;
    fflush(stdout);
}
