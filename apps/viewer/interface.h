// What the user sees beside the picture, and what the keys and the mouse do.
#ifndef VB_VIEW_INTERFACE_H
#define VB_VIEW_INTERFACE_H

#include "ui.h"
#include "viewer.h"

void vb_input_apply(vb_viewer *viewer, const vb_ui_frame *frame, double seconds);
void vb_input_show_help(void);

void vb_panel_show(vb_viewer *viewer);
void vb_outliner_show(vb_viewer *viewer);
void vb_outliner_show_selection(vb_viewer *viewer);
void vb_material_editor_show(vb_viewer *viewer);
void vb_light_editor_show(vb_viewer *viewer);

// A control for each of the library's settings in that group.
void vb_switches_show(vb_viewer *viewer, vb_setting_group group);
void vb_switches_show_environment(vb_viewer *viewer);
void vb_switches_show_inspection(vb_viewer *viewer);

// A list to choose one of the scene's things of that kind from. `name` is also asked about the one now chosen.
typedef void vb_namer(const vb_scene *scene, uint32_t number, char *name, size_t size);
bool vb_list_show(vb_ui_label label, const vb_scene *scene, vb_kind kind, vb_namer *name, uint32_t *chosen);

// The cards over the picture. `times` may be a few frames old, so that they can be read.
void vb_cards_show(vb_viewer *viewer, const vb_stats *times);
void vb_figures_show(const vb_stat_list *list, double unit, const char *suffix);

#endif
