// Lays the host's depth into the visibility buffer. A sample with a depth and an ID of 0 is the host's.
#version 460
#include "render/raster/write.glsl"
#include "render/shared/screen.glsl"

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    float depth = texelFetch(textures[frame.host.depth_in], ivec2(pixel), 0).x;
    if (!(depth > 0))
        return;
    uint64_t value = sample_value(min(depth, 1), 0);
    [[unroll]] for (uint i = 0; i < SAMPLES; i++) {
        uint at = pixel_index(0, pixel) * SAMPLES + i;
        if (value > read_sample(at))
            overwrite_sample(at, value);
    }
}
