#ifndef VB_RENDER_STATS_H
#define VB_RENDER_STATS_H

#include "render/frame.h"

// Names what a finished frame counted. The names of bins are kept in the frame.
void vb_stats_count(vb_stat_list *counts, const vb_frame_report *report, vb_frame *frame);

#endif
