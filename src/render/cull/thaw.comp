// While culling is frozen, it works with the old views. This turns its placements to the real ones.
#version 460
#include "render/shared/compute.glsl"
#include "render/shared/vertex.glsl"

void main() {
    uint count = min(COUNTERS.queues[QUEUE_PLACEMENTS].count, frame.cull.placement_capacity);
    for (uint i = thread_in_dispatch(); i < count; i += gl_NumWorkGroups.x * GROUP_SIZE) {
        uint view = PLACEMENT(i).view;
        Draw draw = frame.scene.draws.at[PLACEMENT(i).draw];
        mat4 world_from_object = mat4(mat4x3(draw.linear[0], draw.linear[1], draw.linear[2], origin_of(draw, view)));
        WRITABLE(Placement, frame.cull.placements).at[i].clip_from_object =
            VIEW(view).clip_from_world * world_from_object;
    }
}
