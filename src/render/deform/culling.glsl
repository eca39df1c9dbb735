// What culling needs to know of deformed draws.
#ifndef DEFORM_CULLING_GLSL
#define DEFORM_CULLING_GLSL

#include "render/compute.glsl"

// Holds the box's vertices wherever they have moved to. All of the placement is set but its slots and its LOD levels.
Bounds deformed_bounds(Bounds bounds, Placement placement) {
    return bounds;
}

// For all lanes together. Gives each drawn cluster the first_vertex of its slot. False if there is no room to draw it.
bool reserve_deformed(bool drawn, uint phase, uint placement, uint slot, inout Cluster cluster) {
    return drawn;
}

#endif
