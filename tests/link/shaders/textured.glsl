// Takes its colour from a slot that the material does not use. parameters[0], unless 0, scales the UVs.
#version 460
#include <visbuf/surface.glsl>

void vb_shade(vb_fragment f, inout vb_surface surface) {
    float scale = f.parameters[0];
#ifdef IMPLICIT
    vec4 texel = vb_sample(VB_TEXTURE_SHEEN_COLOR, f.uv[0] * scale);
#else
    vec4 texel = scale == 0
                     ? vb_sample(VB_TEXTURE_SHEEN_COLOR)
                     : vb_sample(VB_TEXTURE_SHEEN_COLOR, f.uv[0] * scale, f.uv_dx[0] * scale, f.uv_dy[0] * scale);
#endif
    surface.base_color *= texel.rgb * vb_sample(VB_TEXTURE_THICKNESS).rgb; // which is empty
}
