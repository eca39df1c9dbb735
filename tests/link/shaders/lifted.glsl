// Lifts a vertex along its normal, by a slope over u that grows with time, plus what a texture holds; and tilts the
// normal.
#version 460
#include <visbuf/offset.glsl>

void vb_move(inout vb_vertex v) {
    float lift = v.parameters[0] * v.uv[0].x * v.time + v.parameters[1] * vb_sample(VB_TEXTURE_THICKNESS, v.uv[0]).g;
    v.position += v.normal * lift;
    v.position.x += v.parameters[2] * v.time + v.parameters[3] * v.world_from_mesh[3].y;
    v.normal.x += v.parameters[4];
}
