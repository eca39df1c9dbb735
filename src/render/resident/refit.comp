// Finds the box of each cluster of a part whose positions are updated, a cluster a subgroup.
#version 460
#include "render/shared/compute.glsl"
#include "render/shared/heap.glsl"

layout(push_constant, scalar) uniform Arguments {
    RefitArguments arguments;
};

#define PART frame.scene.parts.at[arguments.part]

void refit(uint number) {
    Cluster cluster = load_cluster(cluster_handle(PART.clusters, number));
    uint stride = STRIDE_OF(PART.flags), last = stored_vertex(byte_of(cluster.counts, 0) - 1, PART.flags), first = 0;
    vec3 lower = vec3(3e38), upper = -lower;
    do {
        uint index = vectors_at(cluster.first_vertex).at[min(first + LANE, last)].w;
        vec3 position = vec3_at(arguments.positions, 3 * words_at(PART.attributes).at[index * stride + stride - 1]);
        lower = min(lower, position);
        upper = max(upper, position);
    } while ((first += SUBGROUP_SIZE) <= last);
    lower = subgroupMin(lower);
    upper = subgroupMax(upper);
    if (subgroupElect())
        WRITABLE(ClusterBox, PART.boxes).at[number] = ClusterBox((upper + lower) / 2, (upper - lower) / 2);
}

void main() {
    uint i = subgroup_in_dispatch();
    if (i < PART.cluster_count)
        do {
            refit(i);
        } while ((i += subgroups_in_dispatch()) < PART.cluster_count);
}
