// Writes a mesh's indices, a cluster a subgroup. With a VARIANT of 1 they tell triangles apart: see DrawCommand.
#version 460
#include "render/shared/compute.glsl"
#include "render/shared/heap.glsl"

layout(push_constant, scalar) uniform Arguments {
    IndexArguments arguments;
};

void write_cluster(Cluster cluster) {
    for (uint i = LANE; i < byte_of(cluster.counts, 1); i += SUBGROUP_SIZE) {
        uint corners = triangles_at(cluster.first_triangle).at[i];
        corners = VARIANT == 1 ? bitfieldInsert(corners, CLUSTER_VERTICES + i, 0, 8) : corners;
        uint first = (cluster.first_triangle + arguments.job.shift + i) * 6;
        [[unroll]] for (uint byte = 0; byte < 6; byte++) // 16-bit stores would be one more feature to ask for
            WRITABLE(uint8_t, arguments.indices).at[first + byte] =
                uint8_t(byte_of(corners, byte % 2 == 0 ? byte / 2 : 3));
    }
}

void main() {
    uint i = subgroup_in_dispatch();
    if (i < arguments.job.cluster_count)
        do {
            write_cluster(load_cluster(cluster_handle(arguments.job.clusters, i)));
        } while ((i += subgroups_in_dispatch()) < arguments.job.cluster_count);
}
