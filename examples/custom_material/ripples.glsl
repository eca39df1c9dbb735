// Waves that run down a mesh: a vertex offset. parameters[2] is their height, which offset_reach must allow for.
#version 460
#include <visbuf/offset.glsl>

void vb_move(inout vb_vertex vertex) {
    const float WAVE_NUMBER = 14;
    float phase = WAVE_NUMBER * vertex.position.y + 3 * vertex.time, height = vertex.parameters[2];
    vec3 uphill = vec3(0, height * WAVE_NUMBER * cos(phase), 0);
    vertex.position += vertex.normal * height * sin(phase);
    vertex.normal -= uphill - vertex.normal * dot(vertex.normal, uphill);
}
