// Fills part of a buffer with one word.
#version 460
#include "render/shared/compute.glsl"

layout(push_constant, scalar) uniform Arguments {
    POINTER(uvec4) start;
    uint count, word;
};

void main() {
    for (uint i = thread_in_dispatch(); i < count; i += gl_NumWorkGroups.x * GROUP_SIZE)
        WRITABLE(uvec4, start).at[i] = uvec4(word);
}
