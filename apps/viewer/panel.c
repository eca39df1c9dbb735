#include "interface.h"

#include <math.h>
#include <string.h>

static void show_summary(const vb_viewer *viewer, const vb_scene_info *info) {
    const vb_stat_list counts = {2, {{"triangles", (double)info->triangles}, {"draws", info->draws}}};
    vb_ui_text(VB_UI_STRONG, viewer->stage.name);
    vb_ui_text(VB_UI_FAINT, vb_device_get_info(viewer->stage.device)->name);
    vb_figures_show(&counts, 1, "");
}

static void show_guides(vb_viewer *viewer, const vb_scene_info *info) {
    const vb_playback *playback = &viewer->playback;
    bool has_flight = vb_scene_flight(viewer->stage.scene, NULL);
    char chosen[sizeof playback->camera + 16], text[32];
    snprintf(chosen, sizeof chosen, "camera %s", playback->camera);
    const char *names[] = {[VB_GUIDE_NONE] = "nothing", [VB_GUIDE_FLIGHT] = "flight", [VB_GUIDE_CAMERA] = chosen};
    vb_ui_label label = {"follow", "(G) a generated scene's flight, or a camera of the file, until you steer"};
    if ((!has_flight && !info->cameras) || !vb_ui_begin_list(label, names[playback->guide]))
        return;
    for (vb_guide guide = VB_GUIDE_NONE; guide <= (has_flight ? VB_GUIDE_FLIGHT : VB_GUIDE_NONE); guide++)
        if (vb_ui_item(names[guide], playback->guide == guide))
            vb_viewer_follow(viewer, guide, 0);
    for (uint32_t i = 0; i < info->cameras; i++) {
        snprintf(text, sizeof text, "camera %u", i);
        if (vb_ui_item(text, strcmp(text, names[playback->guide]) == 0))
            vb_viewer_follow(viewer, VB_GUIDE_CAMERA, i);
    }
    vb_ui_end_list();
}

static void show_camera(vb_viewer *viewer, const vb_scene_info *info) {
    static const char *const modes[] = {"orbit", "fly"};
    if (vb_ui_begin_list((vb_ui_label){"mode", "(C) what dragging and the wheel do"}, modes[viewer->flying])) {
        for (int mode = 0; mode < 2; mode++)
            if (vb_ui_item(modes[mode], mode == viewer->flying))
                viewer->flying = mode;
        vb_ui_end_list();
    }
    show_guides(viewer, info);
    vb_navigation *navigation = &viewer->navigation;
    double fov = vb_navigation_fov(navigation), speed = navigation->speed;
    if (navigation->camera.ortho_height == 0 &&
        vb_ui_number((vb_ui_label){"fov", "the vertical field of view"}, &fov, 1, 150, 0.25, "%.0f°"))
        vb_viewer_steer(viewer)->camera.fov = fov;
    if (viewer->flying && vb_ui_number((vb_ui_label){.name = "speed"}, &speed, 0, 1e30, speed / 100, "%.3g m/s"))
        vb_navigation_hasten(navigation, speed / navigation->speed);
}

static void show_animations(vb_viewer *viewer, uint32_t count) {
    if (!count || !vb_ui_begin_list((vb_ui_label){.name = "animation"}, viewer->playback.animation))
        return;
    for (uint32_t i = 0; i <= count; i++) {
        vb_animation_info info = {.name = "all"};
        bool single = vb_scene_animation_info(viewer->stage.scene, i, &info);
        char number[16];
        snprintf(number, sizeof number, "%u", i);
        const char *name = *info.name ? info.name : number;
        vb_error error;
        if (vb_ui_item(name, strcmp(name, viewer->playback.animation) == 0) &&
            !vb_playback_choose(&viewer->playback, viewer->stage.scene, single ? i : VB_NONE, &error))
            vb_viewer_complain(viewer, &error);
    }
    vb_ui_end_list();
}

static void show_playback(vb_viewer *viewer, const vb_scene_info *info) {
    vb_playback *playback = &viewer->playback;
    show_animations(viewer, info->animations);
    vb_ui_check((vb_ui_label){"play", "(Space) animation, wind and flight"}, &playback->playing);
    double period = vb_playback_period(playback, viewer->stage.scene);
    double time = period > 0 && playback->time > period ? fmod(playback->time, period) : playback->time;
    if (vb_ui_number((vb_ui_label){.name = "time"}, &time, 0, period > 0 ? period : 1e9, period > 0 ? 0 : 0.02,
                     "%.2f s"))
        playback->time = time;
    vb_ui_number((vb_ui_label){.name = "rate"}, &playback->rate, 0.01, 10, 0.01, "%.2f x");
}

void vb_panel_show(vb_viewer *viewer) {
    vb_scene_info info = vb_scene_get_info(viewer->stage.scene);
    vb_ui_begin_place(VB_UI_PANEL);
    show_summary(viewer, &info);
    int button = vb_ui_buttons("Reset camera", "Screenshot");
    if (button == 1)
        vb_viewer_reset_camera(viewer);
    viewer->wants_screenshot |= button == 2;
    if (vb_ui_section("Keys", false))
        vb_input_show_help();
    if (vb_ui_section("Camera", true))
        show_camera(viewer, &info);
    if (vb_ui_section("Time", info.animations))
        show_playback(viewer, &info);
    vb_switches_show(viewer);
    const vb_stats *stats = vb_renderer_stats(viewer->stage.renderer);
    if (vb_ui_section("Counts", false))
        vb_figures_show(&stats->counts, 1, "");
    if (vb_ui_section("Memory", false))
        vb_figures_show(&stats->memory, 1 << 20, " MiB");
    vb_ui_end_place();
}
