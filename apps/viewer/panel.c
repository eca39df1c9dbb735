#include "interface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// With commas, like 59,643,366.
static const char *spell_count(uint64_t count, char text[32]) {
    char *start = text + 31;
    *start = '\0';
    for (int digits = 0; count || !digits; digits++, count /= 10) {
        if (digits && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + count % 10);
    }
    return start;
}

static void show_summary(const vb_viewer *viewer, const vb_scene_info *info) {
    char counts[96], triangles[32], draws[32];
    snprintf(counts, sizeof counts, "%s triangles, %s draws", spell_count(info->triangles, triangles),
             spell_count(info->draws, draws));
    vb_ui_text(VB_UI_STRONG, viewer->stage.name);
    vb_ui_text(VB_UI_FAINT, counts);
}

bool vb_list_show(vb_ui_label label, const vb_scene *scene, vb_kind kind, vb_namer *name, uint32_t *chosen) {
    char text[VB_TREE_TEXT_BYTES];
    name(scene, *chosen, text, sizeof text);
    if (!vb_ui_begin_list(label, text))
        return false;
    uint32_t count = vb_scene_list(scene, kind, NULL, 0), *numbers = calloc(count + 1, sizeof *numbers);
    count = numbers ? vb_scene_list(scene, kind, numbers, count) : 0;
    bool pressed = false;
    for (uint32_t i = 0; i < count; i++) {
        name(scene, numbers[i], text, sizeof text);
        if (vb_ui_item(text, numbers[i] == *chosen)) {
            *chosen = numbers[i];
            pressed = true;
        }
    }
    free(numbers);
    vb_ui_end_list();
    return pressed;
}

static void name_camera(const vb_scene *scene, uint32_t number, char *name, size_t size) {
    const char *own = "your own";
    vb_scene_get_camera(scene, number, &own, NULL, NULL);
    if (*own)
        snprintf(name, size, "%s", own);
    else
        snprintf(name, size, "camera %u", number);
}

static void show_guides(vb_viewer *viewer, const vb_scene_info *info) {
    vb_guide guide = viewer->playback.guide;
    uint32_t camera = guide == VB_GUIDE_CAMERA ? viewer->playback.camera : VB_NONE;
    if (info->cameras && vb_list_show((vb_ui_label){"camera", "(N) follow one of the scene's, until you steer"},
                                      viewer->stage.scene, VB_KIND_CAMERA, name_camera, &camera))
        vb_viewer_follow(viewer, VB_GUIDE_CAMERA, camera);
    bool flies = guide == VB_GUIDE_FLIGHT;
    if (vb_scene_flight(viewer->stage.scene, NULL) &&
        vb_ui_check((vb_ui_label){"flight", "(G) follow the generated scene's flight, until you steer"}, &flies))
        vb_viewer_follow(viewer, flies ? VB_GUIDE_FLIGHT : VB_GUIDE_NONE, 0);
}

static void show_camera(vb_viewer *viewer, const vb_scene_info *info) {
    static const char *const modes[] = {"orbit", "fly"};
    show_guides(viewer, info);
    uint32_t mode = viewer->flying;
    vb_ui_choice((vb_ui_label){"mode", "(C) what dragging and the wheel do"}, modes, 2, &mode);
    viewer->flying = mode;
    vb_navigation *navigation = &viewer->navigation;
    double fov = vb_navigation_fov(navigation), speed = navigation->speed;
    if (navigation->camera.ortho_height == 0 &&
        vb_ui_number((vb_ui_label){"fov", "the vertical field of view"}, &fov, 1, 150, 0.25, "%.0f°"))
        vb_viewer_steer(viewer)->camera.fov = fov;
    if (viewer->flying && vb_ui_number((vb_ui_label){.name = "speed"}, &speed, 0, 1e30, speed / 100, "%.3g m/s"))
        vb_navigation_hasten(navigation, speed / navigation->speed);
    if (vb_ui_buttons("Keep this view as a camera", NULL, NULL))
        vb_viewer_keep_camera(viewer);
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

static void show_opening(vb_viewer *viewer) {
    char *path = viewer->typed_path.text;
    if (vb_ui_field("drop a file, or type its path", path, sizeof viewer->typed_path.text, true) && *path) {
        vb_viewer_drop(viewer, path, -1, -1);
        *path = '\0';
    }
    static const char *const effects[] = {"joins the scene", "replaces it"};
    uint32_t effect = viewer->drops_replace;
    vb_ui_choice((vb_ui_label){"a new file", "whether dropped on the window or typed here"}, effects, 2, &effect);
    viewer->drops_replace = effect;
}

static void show_scene_tab(vb_viewer *viewer) {
    vb_outliner_show(viewer);
    if (vb_ui_section("Selection", true))
        vb_outliner_show_selection(viewer);
    if (vb_ui_section("Material", true))
        vb_material_editor_show(viewer);
}

static void show_light_tab(vb_viewer *viewer) {
    if (vb_ui_section("Lights", true))
        vb_light_editor_show(viewer);
    if (vb_ui_section("Environment", true)) {
        vb_switches_show_environment(viewer);
        vb_switches_show(viewer, VB_GROUP_BACKGROUND);
    }
    if (vb_ui_section("Shadows", true))
        vb_switches_show(viewer, VB_GROUP_LIGHT);
}

static void show_view_tab(vb_viewer *viewer, const vb_scene_info *info) {
    if (vb_ui_section("Camera", true))
        show_camera(viewer, info);
    if (vb_ui_section("Picture", true))
        vb_switches_show(viewer, VB_GROUP_PICTURE);
    if (vb_ui_section("Time", true))
        show_playback(viewer, info);
}

static void show_technique_tab(vb_viewer *viewer) {
    const vb_stats *stats = vb_renderer_stats(viewer->stage.renderer);
    vb_ui_text(VB_UI_FAINT, vb_device_get_info(viewer->stage.device)->name);
    if (vb_ui_section("Inspect", true))
        vb_switches_show_inspection(viewer);
    if (vb_ui_section("Technique", true))
        vb_switches_show(viewer, VB_GROUP_TECHNIQUE);
    if (vb_ui_section("Shading rate", true))
        vb_switches_show(viewer, VB_GROUP_RATE);
    if (vb_ui_section("Counts", false))
        vb_figures_show(&stats->counts, 1, "");
    if (vb_ui_section("Memory", false))
        vb_figures_show(&stats->memory, 1 << 20, " MiB");
}

static void show_contents(vb_viewer *viewer) {
    enum { SCENE, LIGHT, VIEW, TECHNIQUE, KEYS, TABS };
    static const char *const tabs[TABS] = {"Scene", "Light", "View", "Technique", "Keys"};
    vb_scene_info info = vb_scene_get_info(viewer->stage.scene);
    show_summary(viewer, &info);
    int button = vb_ui_buttons("Reset view", "Screenshot", "Save GLB");
    if (button == 1)
        vb_viewer_reset_camera(viewer);
    viewer->wants_screenshot |= button == 2;
    if (button == 3)
        vb_viewer_export(viewer);
    show_opening(viewer);
    switch (vb_ui_begin_tabs(tabs, TABS)) {
    case SCENE:
        show_scene_tab(viewer);
        break;
    case LIGHT:
        show_light_tab(viewer);
        break;
    case VIEW:
        show_view_tab(viewer, &info);
        break;
    case TECHNIQUE:
        show_technique_tab(viewer);
        break;
    default:
        vb_input_show_help();
    }
    vb_ui_end_tabs();
}

void vb_panel_show(vb_viewer *viewer) {
    vb_ui_begin_place(VB_UI_PANEL);
    if (vb_viewer_is_ready(viewer))
        show_contents(viewer);
    else
        vb_input_show_help();
    vb_ui_end_place();
}
