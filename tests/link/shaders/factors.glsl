// Takes the factors of a standard material from the parameters.
#version 460
#include <visbuf/surface.glsl>

void vb_shade(vb_fragment fragment, inout vb_surface surface) {
    float p[16] = fragment.parameters;
    surface.base_color *= vec3(p[0], p[1], p[2]);
    surface.alpha *= p[3];
    surface.metallic = p[4];
    surface.roughness = p[5];
    surface.emissive += vec3(p[13], p[14], p[15]);
}
