// Both rasterisers fill the visibility buffer through this.
#ifndef RASTER_WRITE_GLSL
#define RASTER_WRITE_GLSL

#include "render/target/pixels.glsl"

// The nearest depth wins, and then the greatest ID. `at` counts samples.
void write_sample(uint at, float depth, uint id) {
    if (X(0) && depth < 2) return;
    if (IDS)
        atomicMax(WRITABLE(uint64_t, frame.raster.samples).at[at], packUint2x32(uvec2(id, floatBitsToUint(depth))));
    else
        atomicMax(WRITABLE(uint, frame.raster.samples).at[at], floatBitsToUint(depth));
}

#endif
