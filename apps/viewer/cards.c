#include "interface.h"

#include <math.h>

enum { TEXT_BYTES = 48 };

void vb_figures_show(const vb_stat_list *list, double unit, const char *suffix) {
    for (uint32_t i = 0; i < list->count; i++) {
        char text[TEXT_BYTES];
        double value = list->items[i].value / unit;
        snprintf(text, sizeof text, "%.*f%s", unit == 1 && !*suffix && value == floor(value) ? 0 : 2, value, suffix);
        vb_ui_fact(list->items[i].name, text);
    }
}

static void show_count(const vb_stats *stats, const char *label, const char *name) {
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "%.0f", vb_stat_value(&stats->counts, name));
    vb_ui_fact(label, text);
}

static void show_passes(const vb_stat_list *passes) {
    double longest = 0;
    for (uint32_t i = 0; i < passes->count; i++)
        longest = fmax(longest, passes->items[i].value);
    if (longest > 0)
        vb_ui_rule();
    for (uint32_t i = 0; i < passes->count && longest > 0; i++) {
        char text[TEXT_BYTES];
        snprintf(text, sizeof text, "%.3f ms", passes->items[i].value);
        vb_ui_bar(passes->items[i].name, text, passes->items[i].value / longest);
    }
}

static void show_frame(const vb_viewer *viewer, const vb_stats *times) {
    const vb_stats *stats = vb_renderer_stats(viewer->stage.renderer);
    const vb_settings *settings = &viewer->stage.settings;
    vb_ui_begin_place(VB_UI_TOP_CARD);
    vb_figures_show(&times->spans, 1, " ms");
    show_count(stats, "triangles drawn", "triangles");
    if (settings->freeze_culling)
        vb_ui_text(VB_UI_STRONG, "Culling is frozen");
    if (settings->debug == VB_DEBUG_VALIDATE) {
        vb_ui_text(VB_UI_STRONG, "Difference from forward");
        show_count(stats, "colour (yellow, red)", "disagreements");
        show_count(stats, "triangle (blue, red)", "disagreements_triangle");
    }
    show_passes(&times->passes);
    vb_ui_end_place();
}

void vb_cards_show(const vb_viewer *viewer, const vb_stats *times) {
    if (!viewer->panel_hidden || viewer->settings.time_passes)
        show_frame(viewer, times);
    if (!viewer->selection.found && !*viewer->notice.message)
        return;
    vb_ui_begin_place(VB_UI_BOTTOM_CARD);
    for (int i = 0; viewer->selection.found && i < VB_SELECTION_FACTS; i++)
        vb_ui_fact(viewer->selection.facts[i].name, viewer->selection.facts[i].text);
    if (*viewer->notice.message)
        vb_ui_text(viewer->alarming ? VB_UI_ALARM : VB_UI_STRONG, viewer->notice.message);
    vb_ui_end_place();
}
