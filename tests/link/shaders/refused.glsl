// Each build does one thing that a custom shader may not.
#version 460
#include <visbuf/surface.glsl>

layout(binding = 1) uniform Block {
    float in_block;
};
layout(binding = 2) uniform sampler2DArray own_texture;

void vb_shade(vb_fragment fragment, inout vb_surface surface) {
#if defined(UNIFORM)
    surface.alpha = in_block;
#elif defined(TEXTURE)
    surface.alpha = textureGrad(own_texture, fragment.position, vec2(0), vec2(0)).a;
#elif defined(BUILT_IN)
    surface.alpha = gl_GlobalInvocationID.x;
#elif defined(FETCH)
    surface.alpha = texelFetch(vb_textures, ivec3(0), 0).a;
#elif defined(DOUBLE)
    surface.alpha = float(sqrt(double(surface.alpha)));
#elif defined(BARRIER)
    barrier();
#endif
}
