// Blending and glass. The rasteriser lists the transparent triangles in each pixel, and one pass sorts and shades them.
#ifndef VB_RENDER_TRANSPARENT_TRANSPARENT_H
#define VB_RENDER_TRANSPARENT_TRANSPARENT_H

#include "render/resident/resident.h"

enum { VB_BACKDROP_LEVELS = 9 };

typedef struct vb_transparent {
    vb_buffer heads, layers, composites, plain_means, gbuffer;
    vb_gpu_image backdrop;
    uint32_t backdrop_levels[VB_BACKDROP_LEVELS]; // storage bindings
    TransparentData data;
} vb_transparent;

bool vb_transparent_prepare(vb_transparent *transparent, vb_gpu *gpu, const vb_target *target,
                            const vb_geometry *geometry, vb_error *error);
// Sizes the layers for what a finished frame wanted. Sets `filled` if that frame lost some.
bool vb_transparent_review(vb_transparent *transparent, const Counters *counters, bool *filled, vb_error *error);

// A barrier comes next.
void vb_transparent_clear(vb_commands *commands, const vb_transparent *transparent);
// After the opaque samples are shaded and the layers are drawn. Glass can show any part of the picture, so a tile keeps
// the backdrop of the overview, which is drawn before it.
void vb_transparent_composite(vb_commands *commands, const vb_transparent *transparent, const vb_target *target,
                              const vb_geometry *geometry);

#endif
