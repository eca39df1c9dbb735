// Clears half of each shadow map that is not idle.
#version 460
#include "render/shared/compute.glsl"

layout(push_constant) uniform Arguments {
    uint which_half;
};

void main() {
    uint view = gl_WorkGroupID.z, count = frame.target.view_pixels / 8, across = frame.target.row_pixels / 4;
    if (is_idle(view))
        return;
    uvec2 border = VIEW(view).border;
    for (uint i = which_half * count + thread_in_dispatch(); i < (which_half + 1) * count;
         i += gl_NumWorkGroups.x * GROUP_SIZE)
        if (!is_in_border(border, frame.target.size, uvec2(i % across * 4, i / across)))
            WRITABLE(uvec4, frame.raster.samples).at[2 * view * count + i] = uvec4(0);
}
