// The nearest surface in a pixel's sample 0, glass included.
#ifndef TRANSPARENT_NEAREST_GLSL
#define TRANSPARENT_NEAREST_GLSL

#include "render/shared/results.glsl"

// 0 if the nearest is opaque, or there is none.
uint transparent_id(uint view, uvec2 pixel) {
    return TRANSPARENCY ? frame.transparent.composites.at[pixel_index(view, pixel)].nearest_id : 0;
}

uint nearest_id(uint view, uvec2 pixel) {
    uint id = transparent_id(view, pixel);
    return id != 0 ? id : load_id(view, pixel, 0);
}

GBufferTexel nearest_gbuffer(uint view, uvec2 pixel) {
    if (transparent_id(view, pixel) != 0)
        return frame.transparent.gbuffer.at[pixel_index(view, pixel)];
    return load_gbuffer(view, pixel, 0);
}

#endif
