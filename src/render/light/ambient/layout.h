#ifndef VB_RENDER_LIGHT_AMBIENT_LAYOUT_H
#define VB_RENDER_LIGHT_AMBIENT_LAYOUT_H

#include "render/light/maps_layout.h"

// Occlusion is found for texels of a few pixels. Each tests a few rays, and any square of texels tests them all.
#define PATTERN_SIDE 4
#define TEXEL_RAYS 4
#define AMBIENT_RAYS (PATTERN_SIDE * PATTERN_SIDE * TEXEL_RAYS)

// A line through a point. It stands for whichever of its two directions is on the surface's outer side.
SHARED_STRUCT(AmbientRay) {
    vec3 direction;
    uint map; // this one and the next see the scene from the two ends of a line that is nearly the same
};

// Sums over a texel's rays, each weighted by its cosine.
SHARED_STRUCT(AmbientTrace) {
    float distance;
    uint normal;    // from pack_bytes
    uint direction; // of the open rays, over TEXEL_RAYS, likewise
    uint weights;   // of the open rays and of all, in halves
};

DECLARE_POINTER(AmbientRay, 16);
DECLARE_POINTER(AmbientTrace, 16);

SHARED_STRUCT(AmbientData) {
    DepthMaps maps;
    POINTER(AmbientRay) rays;
    POINTER(float) distances;
    POINTER(uint) normals;
    POINTER(AmbientTrace) traces;
    POINTER(uvec2) results;    // a distance, then the bend of the normal and the visibility
    uvec2 size;                // in texels; 0 if it is off
    uint texel_shift, padding; // a texel has 1 << texel_shift pixels a side
    float map_texel;           // the width of the largest
    float fill;                // the light of a ray that the maps block, as a share of an open one's
};

#endif
