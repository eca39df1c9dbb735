// Takes its colour from the instance's parameters.
#version 460
#include <visbuf/surface.glsl>

void vb_shade(vb_fragment fragment, inout vb_surface surface) {
    surface.base_color = vb_instance_parameters().wzy;
}
