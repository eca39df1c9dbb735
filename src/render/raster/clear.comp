// Clears part of the visibility buffer. Unlike a transfer, a dispatch can run beside the culling passes.
#version 460
#include "render/compute.glsl"

layout(push_constant) uniform Arguments {
    uint begin, end; // in 16 bytes
};

void main() {
    for (uint i = begin + thread_in_dispatch(); i < end; i += gl_NumWorkGroups.x * GROUP_SIZE)
        WRITABLE(uvec4, frame.raster.samples).at[i] = uvec4(0);
}
