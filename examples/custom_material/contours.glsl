// Contour lines of one width on the screen. fwidth needs the neighbouring pixels, so this shades in quads.
#version 460
#include <visbuf/surface.glsl>

// parameters[0] is the count of lines in a unit of height, and parameters[1] their width in pixels.
void vb_shade(vb_fragment fragment, inout vb_surface surface) {
    vec3 p = fragment.mesh_position;
    float height = (p.y + 0.15 * sin(4 * p.x) * cos(5 * p.z)) * fragment.parameters[0];
    float pixels_from_line = abs(fract(height) - 0.5) / max(fwidth(height), 1e-6);
    float ink = clamp(0.5 * fragment.parameters[1] + 0.5 - pixels_from_line, 0, 1);
    surface.base_color *= 1 - 0.95 * ink;
}
