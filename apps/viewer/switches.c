// The command line's table of options is also the list of switches, so a new option is live here with no more code.
#include "interface.h"

#include "cli/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 64 };

#define SETTING(field, kind) .parse = vb_cli_parse_##kind, .offset = offsetof(vb_options, settings.field)

// Settings that have no option.
static const vb_option own_switches[] = {
    {"--freeze-culling", NULL, "(F) culling and LOD keep this camera, while you look at what they chose",
     SETTING(freeze_culling, flag)},
    {"--time-passes", NULL, "(T) time each pass, which slows a frame a little", SETTING(time_passes, flag)},
    {"--count-lanes", NULL, "add to the counts how full the shaders' subgroups are", SETTING(count_lanes, flag)},
    {"--list-capacity", "N", "the entries that each work list starts with; 0 suits the scene",
     SETTING(list_capacity, count), .most = 1 << 24},
};

static bool word_at(const char *words, uint32_t index, char word[WORD_BYTES]) {
    for (; index && words; index--)
        words = strchr(words, '|') ? strchr(words, '|') + 1 : NULL;
    snprintf(word, WORD_BYTES, "%.*s", words ? (int)strcspn(words, "|") : 0, words ? words : "");
    return words;
}

// The field holds a word's place among the words or, if `numbers`, the number that the word spells.
static void show_choice(vb_ui_label label, const char *words, bool numbers, uint32_t *field) {
    char word[WORD_BYTES];
    if (numbers)
        snprintf(word, sizeof word, "%u", *field);
    else
        word_at(words, *field, word);
    if (!vb_ui_begin_list(label, word))
        return;
    for (uint32_t i = 0; word_at(words, i, word); i++) {
        uint32_t value = numbers ? (uint32_t)strtoul(word, NULL, 10) : i;
        if (vb_ui_item(word, value == *field))
            *field = value;
    }
    vb_ui_end_list();
}

// Zero stands for the default, which the help states.
static void show_float(vb_ui_label label, const vb_option *option, float *field) {
    const char *stated = strstr(option->help, "[default:");
    double value = *field == 0 && stated ? strtod(stated + strlen("[default:"), NULL) : *field;
    double step = fmin((option->most - option->least) / 200, fmax(0.02, fabs(value) / 200));
    if (vb_ui_number(label, &value, option->least, option->most, step, "%.2f"))
        *field = (float)value;
}

static void show_count(vb_ui_label label, const vb_option *option, uint32_t *field) {
    double value = *field;
    if (vb_ui_number(label, &value, option->least, option->most, fmax(0.05, value / 200), "%.0f"))
        *field = (uint32_t)value;
}

static void show_background(vb_ui_label label, vb_settings *settings) {
    show_choice(label, "env|transparent|colour", false, &settings->background);
    if (settings->background == VB_BACKGROUND_COLOR)
        vb_ui_color((vb_ui_label){.name = "colour"}, settings->background_color);
}

static void show_exposure(vb_ui_label label, const vb_option *option, vb_viewer *viewer) {
    vb_settings *settings = &viewer->settings;
    double stops = settings->auto_exposure == VB_OFF ? settings->exposure : vb_scene_exposure(viewer->stage.scene);
    if (!vb_ui_number(label, &stops, option->least, option->most, 0.02, "%.2f"))
        return;
    settings->exposure = (float)stops;
    settings->auto_exposure = VB_OFF;
}

static bool is_switch(const vb_option *option) {
    return (option->commands & VB_CLI_VIEW) && option->parse != vb_cli_parse_size &&
           option->offset - offsetof(vb_options, settings) < sizeof(vb_settings);
}

static void show_switch(const vb_option *option, vb_viewer *viewer) {
    vb_settings *settings = &viewer->settings;
    char name[WORD_BYTES];
    snprintf(name, sizeof name, "%s", option->name + strlen("--"));
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = ' ';
    vb_ui_label label = {name, option->help};
    void *field = (char *)settings + (option->offset - offsetof(vb_options, settings));
    if (option->parse == vb_cli_parse_choice || option->parse == vb_cli_parse_listed_count)
        show_choice(label, option->value, option->parse == vb_cli_parse_listed_count, field);
    else if (option->parse == vb_cli_parse_float)
        show_float(label, option, field);
    else if (option->parse == vb_cli_parse_count)
        show_count(label, option, field);
    else if (option->parse == vb_cli_parse_flag)
        vb_ui_check(label, field);
    else if (option->parse == vb_cli_parse_background)
        show_background(label, settings);
    else if (option->parse == vb_cli_parse_exposure)
        show_exposure(label, option, viewer);
    else
        vb_ui_fact(name, "command line only");
}

static void show_environment(vb_viewer *viewer) {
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
    viewer->changed = true;
    vb_error error;
    if (!vb_stage_adjust_environment(stage, &error))
        vb_viewer_complain(viewer, &error);
}

static void show_inspection(vb_viewer *viewer) {
    if (!vb_ui_section("Inspect", true))
        return;
    bool difference = viewer->settings.debug == VB_DEBUG_VALIDATE;
    if (vb_ui_check((vb_ui_label){"difference", "(V) mark where the picture is not that of a forward frame"},
                    &difference))
        vb_viewer_show(viewer, difference ? VB_DEBUG_VALIDATE : VB_DEBUG_NONE);
    for (size_t i = 0; i < VB_CLI_COUNT(own_switches); i++)
        show_switch(&own_switches[i], viewer);
    vb_ui_check((vb_ui_label){"keep drawing", "draw even when nothing changes, for steady timings"},
                &viewer->continuous);
}

void vb_switches_show(vb_viewer *viewer) {
    show_inspection(viewer);
    char heading[WORD_BYTES] = ""; // held back until there is a switch under it
    bool unfolded = false;
    for (const vb_option *option = vb_option_table; option->help; option++) {
        if (!option->name)
            snprintf(heading, sizeof heading, "%.*s", (int)strcspn(option->help, "("), option->help);
        bool is_environment = option->offset == offsetof(vb_options, environment.file);
        if (!is_switch(option) && !is_environment)
            continue;
        if (*heading)
            unfolded = vb_ui_section(heading, true);
        *heading = '\0';
        if (unfolded && is_environment)
            show_environment(viewer);
        else if (unfolded)
            show_switch(option, viewer);
    }
}
