// Debug views, and the statistics that take a pass of their own.
#ifndef VB_RENDER_DEBUG_DEBUG_H
#define VB_RENDER_DEBUG_DEBUG_H

#include "render/debug/reference.h"

enum { VB_NAMED_BINS = 20 };

typedef struct vb_bin_name {
    char text[64];
} vb_bin_name;

typedef struct vb_debug_stage {
    vb_debug_view view; // none, if there is no colour output to show it in
    bool count_lanes;
    vb_buffer tallies, instances;
    vb_reference reference;
    vb_bin_name bin_names[VB_NAMED_BINS]; // what the statistics point to
    DebugData data;
} vb_debug_stage;

typedef struct vb_debug_report {
    Tallies tallies;
    Counters reference;
} vb_debug_report;

bool vb_debug_prepare(vb_debug_stage *debug, vb_gpu *gpu, const vb_picture *picture, const vb_resident *resident,
                      const vb_settings *settings, vb_error *error);
// A barrier comes next.
void vb_debug_begin(vb_commands *commands, const vb_debug_stage *debug, const Frame *others);
// After the outputs are written. The picture's uniforms are in use before and after.
void vb_debug_record(vb_commands *commands, const vb_debug_stage *debug, const vb_picture *picture,
                     const vb_resident *resident, const vb_light_stage *light, const vb_post *post);
void vb_debug_read_back(vb_commands *commands, const vb_debug_stage *debug, const vb_buffer *report, size_t offset);
bool vb_debug_review(vb_debug_stage *debug, const vb_debug_report *report, vb_stats *stats, vb_error *error);

#endif
