// Classification: lists each triangle in each pixel, by shader and within that by draw.
#ifndef VB_RENDER_CLASSIFY_CLASSIFY_H
#define VB_RENDER_CLASSIFY_CLASSIFY_H

#include "render/cull/cull.h"

typedef struct vb_classify {
    vb_buffer lists, cursors, entries;
    ClassifyData data;
} vb_classify;

bool vb_classify_prepare(vb_classify *classify, vb_gpu *gpu, const vb_target *target, const vb_cull *cull, bool wanted,
                         vb_error *error);
// Goes anywhere before the barrier that precedes vb_classify_samples.
void vb_classify_clear(vb_commands *commands, const vb_classify *classify);
void vb_classify_samples(vb_commands *commands, const vb_classify *classify, const vb_target *target, bool by_light);

#endif
