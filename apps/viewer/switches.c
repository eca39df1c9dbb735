// A control for each of the library's settings, so a new one is live here with no more code.
#include "interface.h"

#include <math.h>
#include <string.h>

static bool show_choice(vb_ui_label label, const vb_setting *setting, double *value) {
    uint32_t chosen = (uint32_t)*value;
    bool changed = vb_ui_choice(label, setting->choices, setting->choice_count, &chosen);
    *value = chosen;
    return changed;
}

static bool show_flag(vb_ui_label label, double *value) {
    bool on = *value != 0, changed = vb_ui_check(label, &on);
    *value = on;
    return changed;
}

static bool show_color(vb_ui_label label, double *value) {
    uint32_t packed = (uint32_t)*value;
    uint8_t rgb[3] = {(uint8_t)(packed >> 16), (uint8_t)(packed >> 8), (uint8_t)packed};
    bool changed = vb_ui_color(label, rgb);
    *value = rgb[0] << 16 | rgb[1] << 8 | rgb[2];
    return changed;
}

static bool show_value(vb_ui_label label, const vb_setting *setting, double *value) {
    double least = setting->least, most = setting->most, share = fabs(*value) / 200;
    switch (setting->kind) {
    case VB_SETTING_FLAG:
        return show_flag(label, value);
    case VB_SETTING_COLOR:
        return show_color(label, value);
    case VB_SETTING_NUMBER:
        return vb_ui_number(label, value, least, most, fmin((most - least) / 200, fmax(0.02, share)), "%.2f");
    case VB_SETTING_WHOLE: {
        bool changed = vb_ui_number(label, value, least, most, fmax(0.05, share), "%.0f");
        *value = round(*value);
        return changed;
    }
    default:
        return show_choice(label, setting, value);
    }
}

static bool is_called(const vb_setting *setting, const char *name) {
    return strcmp(setting->name, name) == 0;
}

// While the exposure is automatic, its control shows what the scene gets.
static double show_auto_exposure(vb_viewer *viewer) {
    vb_settings *settings = &viewer->settings;
    bool automatic = settings->auto_exposure != VB_OFF;
    double stops = automatic ? vb_scene_exposure(viewer->stage.scene) : settings->exposure;
    if (vb_ui_check((vb_ui_label){"auto exposure", "stop down for lamps that would burn the picture out"},
                    &automatic)) {
        settings->auto_exposure = automatic ? VB_AUTO : VB_OFF;
        settings->exposure = automatic ? 0 : (float)stops;
    }
    return stops;
}

static void show_setting(vb_viewer *viewer, const vb_setting *setting) {
    if (is_called(setting, "background_color") && viewer->settings.background != VB_BACKGROUND_COLOR)
        return;
    char name[64];
    snprintf(name, sizeof name, "%s", setting->name);
    for (char *gap = name; (gap = strchr(gap, '_'));)
        *gap = ' ';
    double value =
        is_called(setting, "exposure") ? show_auto_exposure(viewer) : vb_settings_get(&viewer->settings, setting);
    vb_error error;
    if (show_value((vb_ui_label){name, setting->help}, setting, &value) &&
        !vb_settings_set(&viewer->settings, setting, value, &error))
        vb_viewer_complain(viewer, &error);
}

void vb_switches_show(vb_viewer *viewer, vb_setting_group group) {
    const vb_setting *setting;
    for (uint32_t i = 0; (setting = vb_setting_at(i)); i++)
        if (setting->group == group)
            show_setting(viewer, setting);
}

void vb_switches_show_environment(vb_viewer *viewer) {
    vb_stage *stage = &viewer->stage;
    double intensity = stage->intensity, rotation = stage->rotation;
    bool changed = vb_ui_number((vb_ui_label){"env intensity", "multiplies the environment's light"}, &intensity, 0,
                                1e9, 0.01 * fmax(intensity, 0.5), "%.2f");
    changed |= vb_ui_number((vb_ui_label){"env rotation", "turns the environment counter-clockwise about up"},
                            &rotation, -360, 360, 0.5, "%.0f°");
    if (!changed)
        return;
    stage->intensity = (float)intensity;
    stage->rotation = (float)rotation;
    vb_error error;
    vb_viewer_edited(viewer, vb_stage_adjust_environment(stage, &error), &error);
}

void vb_switches_show_inspection(vb_viewer *viewer) {
    bool difference = viewer->settings.debug == VB_DEBUG_VALIDATE;
    if (vb_ui_check((vb_ui_label){"difference", "(V) mark where the picture is not that of a forward frame"},
                    &difference))
        vb_viewer_show(viewer, difference ? VB_DEBUG_VALIDATE : VB_DEBUG_NONE);
    vb_switches_show(viewer, VB_GROUP_INSPECTION);
    vb_ui_check((vb_ui_label){"keep drawing", "draw even when nothing changes, for steady timings"},
                &viewer->continuous);
}
