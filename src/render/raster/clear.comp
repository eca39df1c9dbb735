// Clears half of each shadow map that is not idle.
#version 460
#include "render/shared/compute.glsl"

layout(push_constant) uniform Arguments {
    uint which_half;
};

void main() {
    uint view = gl_WorkGroupID.z, count = frame.target.view_pixels / 8;
    if (is_idle(view))
        return;
    for (uint i = thread_in_dispatch(); i < count; i += gl_NumWorkGroups.x * GROUP_SIZE)
        WRITABLE(uvec4, frame.raster.samples).at[(2 * view + which_half) * count + i] = uvec4(0);
}
