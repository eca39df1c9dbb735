// Lies parameters[0] behind its triangles at u = 0, and parameters[1] behind at u = 1.
#version 460
#include <visbuf/surface.glsl>

void vb_shade(vb_fragment fragment, inout vb_surface surface) {
    vb_push_back(mix(fragment.parameters[0], fragment.parameters[1], fragment.uv[0].x));
}
