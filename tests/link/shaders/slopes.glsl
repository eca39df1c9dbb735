// Emits derivatives of a function of the position and the pixel, which a test can work out.
#version 460
#include <visbuf/surface.glsl>

void vb_shade(vb_fragment f, inout vb_surface surface) {
    vec2 pixel = f.pixel;
    float value = f.position.x * f.position.y + 0.01 * pixel.x * pixel.y;
    surface.emissive = vec3(dFdx(value), dFdy(value), fwidth(value)) + 1;
}
