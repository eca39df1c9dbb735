#ifndef VB_RENDER_RESOLVE_LAYOUT_H
#define VB_RENDER_RESOLVE_LAYOUT_H

#include "render/target/layout.h"

#define RESOLVE_SCREEN 0
#define RESOLVE_LISTS 1
#define RESOLVE_TILES 2

#define RESOLVE_TILE_WIDTH 16u
#define RESOLVE_TILE_HEIGHT 8u

// The G-buffer's record of one triangle in one pixel, at the pixel's centre.
SHARED_STRUCT(GBufferTexel) {
    uint albedo;    // sRGB in bytes 0 to 2
    uint normal;    // octahedral
    uint material;  // bytes: occlusion, roughness, metallic, and whether it is left to be lit
    float distance; // along the view axis
    uvec2 emissive; // packed as radiance is
    vec2 velocity;
};

DECLARE_POINTER(GBufferTexel, 16);

// Each triangle in a pixel is shaded once. The result goes in the plane of its first sample, which leads the others.
// Most pixels have one triangle, so most of planes 1 to 3 is never touched.
SHARED_STRUCT(ResolveData) {
    POINTER(uint8_t) leaders; // for each pixel, a mask
    POINTER(uvec2) radiance;  // packed, with the count of samples that it stands for
    POINTER(GBufferTexel) gbuffer;
    uint plane_pixels, padding;
};

#endif
