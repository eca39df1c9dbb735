// What the user sees beside the picture, and what the keys and the mouse do.
#ifndef VB_VIEW_INTERFACE_H
#define VB_VIEW_INTERFACE_H

#include "ui.h"
#include "viewer.h"

void vb_input_apply(vb_viewer *viewer, const vb_ui_frame *frame, double seconds);
void vb_input_show_help(void);

void vb_panel_show(vb_viewer *viewer);
// A control for each setting that the command line has an option for, and then for the viewer's own.
void vb_switches_show(vb_viewer *viewer);

// The cards over the picture. `times` may be a few frames old, so that they can be read.
void vb_cards_show(const vb_viewer *viewer, const vb_stats *times);
void vb_figures_show(const vb_stat_list *list, double unit, const char *suffix);

#endif
