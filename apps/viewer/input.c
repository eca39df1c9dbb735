#include "interface.h"

#include <math.h>

static const double RADIANS_A_PICTURE_HEIGHT = M_PI, FACTOR_A_NOTCH = 1.2, SHIFT_FACTOR = 5;
static const double LONGEST_STEP = 0.25; // seconds; a stall must not throw the camera across the scene

static const char *const help[][2] = {
    {"drag", "orbit, or look in flight"},
    {"right drag", "look"},
    {"middle or Shift drag", "pan"},
    {"wheel", "zoom, or speed in flight"},
    {"W A S D Q E", "move; Shift is faster"},
    {"click", "select"},
    {"Ctrl+click", "orbit that point"},
    {"Z", "zoom to the selection"},
    {"H", "hide or show it"},
    {"Shift+H", "show everything"},
    {"Delete", "remove an added file"},
    {"C", "orbit or fly"},
    {"N", "the scene's next camera"},
    {"G", "follow the scene's flight"},
    {"R", "reset the camera"},
    {"Space", "play or pause"},
    {"0 to 9", "debug views"},
    {"V", "difference from forward"},
    {"F", "freeze culling"},
    {"T", "time the passes"},
    {"P", "screenshot"},
    {"Tab", "hide this panel"},
    {"Esc", "clear the selection"},
    {"Ctrl+Q", "quit"},
};

void vb_input_show_help(void) {
    for (size_t i = 0; i < VB_CLI_COUNT(help); i++)
        vb_ui_fact(help[i][0], help[i][1]);
    vb_ui_text(VB_UI_FAINT, "Drop a model on the picture to put it there, or an image to make it the environment.");
}

static void apply_mouse(vb_viewer *viewer, const vb_ui_frame *frame) {
    double right = frame->motion[0] / (double)frame->picture.height;
    double down = frame->motion[1] / (double)frame->picture.height;
    double yaw = right * RADIANS_A_PICTURE_HEIGHT, pitch = -down * RADIANS_A_PICTURE_HEIGHT;
    const bool *dragging = frame->dragging;
    if (right != 0 || down != 0) {
        if (dragging[VB_UI_MIDDLE] || (dragging[VB_UI_LEFT] && frame->shift && !viewer->flying))
            vb_navigation_pan(vb_viewer_steer(viewer), right, down);
        else if (dragging[VB_UI_RIGHT] || (dragging[VB_UI_LEFT] && viewer->flying))
            vb_navigation_look(vb_viewer_steer(viewer), yaw / 2, pitch / 2);
        else if (dragging[VB_UI_LEFT])
            vb_navigation_orbit(vb_viewer_steer(viewer), yaw, pitch);
    }
    if (frame->wheel != 0)
        (viewer->flying ? vb_navigation_hasten : vb_navigation_zoom)(vb_viewer_steer(viewer),
                                                                     pow(FACTOR_A_NOTCH, frame->wheel));
    if (frame->clicked)
        viewer->pick = (vb_click){true, frame->control, frame->mouse[0], frame->mouse[1]};
}

static void apply_movement(vb_viewer *viewer, bool faster, double seconds) {
    double direction[3] = {vb_ui_key_held('D') - vb_ui_key_held('A'), vb_ui_key_held('E') - vb_ui_key_held('Q'),
                           vb_ui_key_held('W') - vb_ui_key_held('S')};
    if (direction[0] != 0 || direction[1] != 0 || direction[2] != 0)
        vb_navigation_move(vb_viewer_steer(viewer), direction,
                           fmin(seconds, LONGEST_STEP) * (faster ? SHIFT_FACTOR : 1));
}

static void apply_keys(vb_viewer *viewer) {
    vb_settings *settings = &viewer->settings;
    viewer->flying ^= vb_ui_key_pressed('C');
    viewer->playback.playing ^= vb_ui_key_pressed(' ');
    viewer->panel_hidden ^= vb_ui_key_pressed('\t');
    viewer->wants_screenshot |= vb_ui_key_pressed('P');
    settings->freeze_culling ^= vb_ui_key_pressed('F');
    settings->time_passes ^= vb_ui_key_pressed('T');
    if (vb_ui_key_pressed('R'))
        vb_viewer_reset_camera(viewer);
    if (vb_ui_key_pressed('G') && vb_scene_flight(viewer->stage.scene, NULL))
        vb_viewer_follow(viewer, viewer->playback.guide == VB_GUIDE_FLIGHT ? VB_GUIDE_NONE : VB_GUIDE_FLIGHT, 0);
    if (vb_ui_key_pressed('V'))
        vb_viewer_show(viewer, settings->debug == VB_DEBUG_VALIDATE ? VB_DEBUG_NONE : VB_DEBUG_VALIDATE);
    for (int digit = 0; digit <= 9; digit++)
        if (vb_ui_key_pressed((char)('0' + digit)))
            vb_viewer_show(viewer, (vb_debug_view)digit);
    uint32_t cameras = vb_ui_key_pressed('N') ? vb_scene_get_info(viewer->stage.scene).cameras : 0;
    if (cameras)
        vb_viewer_follow(viewer, VB_GUIDE_CAMERA,
                         (viewer->playback.camera + (viewer->playback.guide == VB_GUIDE_CAMERA)) % cameras);
}

static void apply_selection_keys(vb_viewer *viewer, bool shift) {
    if (vb_ui_key_pressed('Z'))
        vb_viewer_frame_selection(viewer);
    if (vb_ui_key_pressed('H') && shift)
        vb_viewer_show_all(viewer);
    else if (vb_ui_key_pressed('H'))
        vb_viewer_toggle(viewer, VB_TRAIT_VISIBLE);
    if (vb_ui_key_pressed(VB_UI_DELETE))
        vb_viewer_remove_selection(viewer);
    if (vb_ui_key_pressed(VB_UI_ESCAPE)) {
        vb_viewer_select(viewer, VB_NONE);
        viewer->notice.message[0] = '\0';
    }
}

void vb_input_apply(vb_viewer *viewer, const vb_ui_frame *frame, double seconds) {
    apply_mouse(viewer, frame);
    apply_movement(viewer, frame->shift, seconds);
    apply_keys(viewer);
    apply_selection_keys(viewer, frame->shift);
}
