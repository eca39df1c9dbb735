// A subgroup for each compact cluster. It drops the triangles that face away or lie between samples, which in a dense
// mesh is nearly all, and queues the rest by size.
#version 460
#include "render/raster/outbox.glsl"

#define OWN subgroup_in_group()

// The low 16 bits of each coordinate, which is enough to compare the vertices of a compact cluster. They are shifted so
// that the bits above CELL_BITS are next_cell.
shared uint positions[GROUP_SUBGROUPS][CLUSTER_VERTICES];

uvec3 positions_of(uint triangle) {
    return uvec3(positions[OWN][corner_of(triangle, 0)], positions[OWN][corner_of(triangle, 1)],
                 positions[OWN][corner_of(triangle, 2)]);
}

// Points that all come before the same row, or the same column, of samples have none between them.
bool straddle_a_sample(uint differing_bits) {
    const uint CELLS = 0xFFFFu >> CELL_BITS << CELL_BITS;
    return (differing_bits & CELLS) != 0 && (differing_bits & CELLS << 16) != 0;
}

ivec2 difference(uint to, uint from) {
    return ivec2(to - from << 16, to - from + 0x8000u) >> 16;
}

uint size_of(uvec3 corners, uint flags) {
    ivec2 a = ivec2(unpack_halves(corners.x)), u = difference(corners.y, corners.x), v = difference(corners.z, corners.x);
    int area = u.x * v.y - u.y * v.x;
    uint size = size_class(pixels_spanned(a + min(min(u, v), 0) >> CELL_BITS, a + max(max(u, v), 0) >> CELL_BITS));
    return area != 0 && is_drawn(area < 0, flags) ? size : COVERS_NOTHING;
}

void filter_cluster(CompactCluster cluster) {
    uint placement = cluster.placement & PLACEMENT_MASK, flags = PLACEMENT(placement).flags;
    uint last_vertex = byte_of(cluster.placement, 3), last = cluster.id & TRIANGLE_MASK;
    mat4 clip_from_object = PLACEMENT(placement).clip_from_object;
    POINTER(ClusterVertex) vertices = OFFSET(ClusterVertex, frame.scene.vertices, cluster.first_vertex, 16);
    POINTER(uint) triangles = OFFSET(uint, frame.scene.triangles, cluster.first_triangle, 4);

    // A GPU does best with all of a cluster's loads in flight at once, and a CPU with short loops.
    const uint TOGETHER = CPU ? 1 : CLUSTER_TRIANGLES / SUBGROUP_SIZE;
    uint first = 0;
    do {
        [[unroll]] for (uint i = 0; i < TOGETHER; i++) {
            uint number = first + i * SUBGROUP_SIZE + LANE;
            if (i == 0 || i + 1 < TOGETHER || number <= last_vertex) {
                vec4 clip = clip_position(clip_from_object, vertices.at[min(number, last_vertex)].position);
                uvec2 low_bits = snap(clip).position + HALF_CELL - 1;
                positions[OWN][number] = bitfieldInsert(low_bits.x, low_bits.y, 16, 16);
            }
        }
    } while (CPU && (first += SUBGROUP_SIZE) <= last_vertex);
    subgroup_sync();

    uint survivors = 0; // bit i: this lane's triangle in round i
    first = 0;
    do {
        [[unroll]] for (uint i = 0; i < TOGETHER; i++) {
            uint number = first + i * SUBGROUP_SIZE + LANE;
            uvec3 corners = positions_of(number <= last ? triangles.at[number] : 0);
            survivors |= uint(straddle_a_sample(corners.x ^ corners.y | corners.x ^ corners.z)) << first / SUBGROUP_SIZE + i;
        }
    } while (CPU && (first += SUBGROUP_SIZE) <= last);

    if (subgroupAny(survivors != 0)) do {
        uint size = COVERS_NOTHING, number;
        if (survivors != 0) {
            number = take_bit(survivors) * SUBGROUP_SIZE + LANE;
            size = size_of(positions_of(triangles.at[number]), flags);
        }
        queue_triangle(size, cluster.id & ~TRIANGLE_MASK | number);
    } while (subgroupAny(survivors != 0));
    subgroup_sync();
}

void main() {
    uint count = COUNTERS.queues[QUEUE_COMPACT(phase, LIST)].count, i = subgroup_in_dispatch();
    if (i >= count)
        return;
    open_outbox();
    do {
        filter_cluster(frame.cull.compact.at[cluster_entry(i)]);
    } while ((i += subgroups_in_dispatch()) < count);
    close_outbox();
}
