// Bands of gold that drift up a mesh. It takes no derivatives, so it shades packed: a pixel a lane.
#version 460
#include <visbuf/surface.glsl>

// parameters[0] is the count of bands in a unit of height.
void vb_shade(vb_fragment fragment, inout vb_surface surface) {
    float phase = (fragment.mesh_position.y + 0.3 * fragment.mesh_position.x) * fragment.parameters[0] - fragment.time;
    float gold = smoothstep(-0.15, 0.15, sin(6.2831853 * phase));
    surface.base_color = mix(surface.base_color, vec3(1, 0.77, 0.34), gold);
    surface.metallic = gold;
    surface.roughness = mix(surface.roughness, 0.3, gold);
}
