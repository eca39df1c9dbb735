// The resolve: shades what the visibility buffer shows, into radiance or into a G-buffer that is then lit.
#ifndef VB_RENDER_RESOLVE_RESOLVE_H
#define VB_RENDER_RESOLVE_RESOLVE_H

#include "render/classify/classify.h"

typedef struct vb_resolve_stage {
    vb_buffer leaders, radiance, gbuffer;
    ResolveData data;
} vb_resolve_stage;

// `wanted` is false if no output needs shading.
bool vb_resolve_prepare(vb_resolve_stage *resolve, vb_gpu *gpu, const vb_target *target, bool wanted, vb_error *error);
// One dispatch, whose shader has the features of every material.
void vb_resolve_screen(vb_commands *commands, const vb_target *target, const vb_geometry *geometry);
// A dispatch for each shader. `mode` is RESOLVE_LISTS or RESOLVE_SCALARIZED.
void vb_resolve_lists(vb_commands *commands, const vb_target *target, const vb_geometry *geometry,
                      const vb_classify *classify, uint32_t mode);
void vb_resolve_light_gbuffer(vb_commands *commands, const vb_target *target);

#endif
