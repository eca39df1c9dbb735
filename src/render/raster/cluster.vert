// Every hardware pass draws a cluster an instance, numbered by its slot. VARIANT is how much the fragment shader reads.
#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#include "render/shared/vertex.glsl"

#define VARYING out
#include "render/raster/varyings.glsl"

invariant gl_Position;

void main() {
    Slot slot = frame.cull.slots.at[gl_InstanceIndex];
    uint placement = slot.placement & PLACEMENT_MASK, number = gl_VertexIndex, triangle = 0;
    // A triangle's first corner is a vertex of its own, and flat outputs come from there.
    if (number >= CLUSTER_VERTICES) {
        triangle = number - CLUSTER_VERTICES;
        number = corner_of(triangles_at(slot.first_triangle).at[triangle], 0);
    }
    ClusterVertex source = cluster_vertex(vertices_of(slot.first_vertex), number);
    gl_Position = clip_position(PLACEMENT(placement).clip_from_object, source.position);
    if (UNDOES_SNAPPING && VARIANT != READS_NOTHING)
        clip = gl_Position.xyw;
    gl_Layer = FORWARD ? int(PLACEMENT(placement).view) : 0;
    placement_and_id = uvec2(placement, gl_InstanceIndex << TRIANGLE_BITS | triangle);
    if (VARIANT == READS_NOTHING)
        return;

    Vertex vertex = load_vertex(load_placed(placement), source);
    uvs = vertex.uvs;
    color = vertex.color;
    if (VARIANT == READS_MASK)
        return;
    position = vertex.position;
    previous_position = vertex.previous_position;
    normal = vertex.normal;
    tangent = vertex.tangent;
}
