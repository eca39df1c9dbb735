#ifndef VB_RENDER_LIGHT_SUN_LAYOUT_H
#define VB_RENDER_LIGHT_SUN_LAYOUT_H

#include "render/light/maps_layout.h"

#define MAX_CASCADES 5

// Places a point, given on the sun's axes and relative to a camera's eye, in a map. All three of its coordinates
// there are in texels, and z is its height towards the sun.
SHARED_STRUCT(Cascade) {
    vec3 offset;
    float scale;
    float depth_span; // the height of a depth of 1
    uint map;
    uint padding[2];
};

// The pyramid holds the least and greatest depth in square cells of a map, and in the eight cells around each.
#define RANGE_LEVELS 2
#define RANGE_CELL(level) (4 << 2 * (level))
// A cascade's cells are fixed in the world, and its outermost are not read.
#define CASCADE_STEP RANGE_CELL(RANGE_LEVELS - 1)

DECLARE_POINTER(vec2, 8);

SHARED_STRUCT(SunData) {
    DepthMaps maps;
    POINTER(vec2) cell_ranges; // by map, then level
    POINTER(vec2) nearby_ranges;
    POINTER(uint8_t) mask;   // a byte a sample; 0 is in full shadow
    POINTER(uint) receivers; // see receivers.glsl
    vec3 right, down, to_sun;
    vec3 illuminance;
    float angular_radius; // as materials see it
    float spread;         // half a penumbra's width, at a unit of distance from its blocker
    uint exists;
    uint map_cells;     // of all levels
    uint receiver_side; // a power of two; 0 if casters are not culled by receivers
    uint padding;
};

#endif
