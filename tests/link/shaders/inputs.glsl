// Emits the input that parameters[0] chooses, plus 8 so that it is positive.
#version 460
#include <visbuf/surface.glsl>

void vb_shade(vb_fragment f, inout vb_surface surface) {
    vec3 inputs[] = {f.position,
                     f.mesh_position,
                     f.to_eye,
                     f.normal,
                     f.tangent.xyz,
                     cross(f.normal, f.tangent.xyz) * f.tangent.w,
                     vec3(f.uv[0], f.time),
                     vec3(f.uv[1], f.front_facing),
                     vec3(f.uv_dx[0].x, f.uv_dy[0].y, f.uv_dx[1].x) * 100,
                     f.color.rgb,
                     vec3(f.pixel, f.draw)};
    surface.emissive = inputs[int(f.parameters[0])] + 8;
}
