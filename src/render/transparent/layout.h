#ifndef VB_RENDER_TRANSPARENT_LAYOUT_H
#define VB_RENDER_TRANSPARENT_LAYOUT_H

#include "render/resolve/layout.h"

#define MAX_FRAME_LAYERS (1u << 27)

// One transparent triangle in one pixel. Each pixel has a linked list of them, in no order until it is composited.
// Index 0 ends it.
SHARED_STRUCT(Layer) {
    uint id;
    float depth; // at the pixel's centre
    uint samples, next;
};

// A finished pixel, transparent and opaque surfaces together.
SHARED_STRUCT(Composite) {
    uvec2 radiance;
    float coverage;
    uint nearest_id; // of a transparent surface in sample 0, or 0
};

DECLARE_POINTER(Layer, 16);
DECLARE_POINTER(Composite, 16);

SHARED_STRUCT(TransparentData) {
    POINTER(uint) heads; // for each pixel
    POINTER(Layer) layers;
    POINTER(Composite) composites;
    POINTER(uvec2) plain_means;    // of their radiance, where those differ and linear output wants them
    POINTER(GBufferTexel) gbuffer; // of each pixel's nearest_id
    uint layer_capacity;
    uint backdrop;        // a binding: the opaque picture and its mips, for glass to bend and blur; or 0
    vec2 backdrop_origin; // where the target is in the backdrop, which shows the whole picture even behind a tile
    float backdrop_share; // and how much of each side it takes
    uint padding;
};

#endif
