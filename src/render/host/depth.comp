// Each pixel's nearest opaque sample, as a depth buffer would hold it.
#version 460
#include "render/shared/samples.glsl"
#include "render/shared/screen.glsl"

layout(set = 1, binding = 1) writeonly uniform image2D images[];

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    float depth = 0;
    [[unroll]] for (uint i = 0; i < SAMPLES; i++)
        depth = max(depth, min(load_depth(0, pixel, i), 1));
    if ((VARIANT & DEPTH_TO_IMAGE) != 0)
        imageStore(images[frame.host.depth_out], ivec2(pixel), vec4(depth));
    if ((VARIANT & DEPTH_TO_BUFFER) != 0)
        WRITABLE(float, frame.host.depths).at[pixel.y * frame.target.size.x + pixel.x] = depth;
}
