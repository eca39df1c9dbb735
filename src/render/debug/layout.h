#ifndef VB_RENDER_DEBUG_LAYOUT_H
#define VB_RENDER_DEBUG_LAYOUT_H

#include "render/target/layout.h"

// In the order of vb_debug_view.
#define DEBUG_MATERIAL 1
#define DEBUG_TRIANGLE 2
#define DEBUG_CLUSTER 3
#define DEBUG_DRAW 4
#define DEBUG_INSTANCE 5
#define DEBUG_LOD 6
#define DEBUG_RASTER 7
#define DEBUG_NORMALS 8
#define DEBUG_QUADS 9

// A fragment is one triangle in one pixel.
SHARED_STRUCT(Tallies) {
    uint covered_pixels, fragments;
    uint helper_lanes;                     // beside the fragments that are shaded in quads
    uint forward_helper_lanes;             // if all were
    uint forward_fragments, forward_lanes; // that the hardware shaded, and those with their helpers
    uint resolve_rounds;                   // each is one subgroup's run through a shader
    uint different_colors, different_triangles, largest_step;
};

DECLARE_POINTER(Tallies, 4);

SHARED_STRUCT(DebugData) {
    POINTER(Tallies) tallies;
    POINTER(uint) instances;            // of each draw
    POINTER(uvec2) reference_triangles; // of each sample
    POINTER(uint) reference_colors;     // of each pixel, in 8-bit sRGB
    uint view, padding;
};

#endif
