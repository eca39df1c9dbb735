// How the rasteriser keeps a transparent triangle.
#ifndef RASTER_LAYERS_GLSL
#define RASTER_LAYERS_GLSL

#include "render/shared/compute.glsl"
#include "render/shared/pixels.glsl"

// For any lanes, together or not. `samples` may be 0.
void add_layer(uint view, uvec2 pixel, uint samples, float depth, uint id) {
    uvec2 lanes = ballot(samples != 0);
    uint at;
    if (any_left(lanes) && subgroupElect())
        at = reserve(QUEUE_LAYERS, lane_count(lanes));
    at = 1 + subgroupBroadcastFirst(at) + lanes_before(lanes);
    if (samples != 0 && at < frame.transparent.layer_capacity) {
        uint next = atomicExchange(WRITABLE(uint, frame.transparent.heads).at[pixel_index(view, pixel)], at);
        WRITABLE(Layer, frame.transparent.layers).at[at] = Layer(id, depth, samples, next);
    }
    // The count could wrap before the frame ends.
    if (samples != 0 && at > MAX_FRAME_LAYERS)
        WRITABLE_COUNTERS.too_many_layers = 1;
}

#endif
