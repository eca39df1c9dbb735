// A subgroup for each cluster. It drops the triangles that face away or lie between samples, which in a dense mesh is
// nearly all, and queues the rest by size.
#version 460
#include "render/raster/sizes.glsl"

#define OWN subgroup_in_group()

// IDs wait here until a subgroup's worth can go to their queue with one atomic.
shared uint waiting[GROUP_SUBGROUPS][SIZE_CLASSES][2 * SUBGROUP_SIZE];
shared uint waiting_counts[GROUP_SUBGROUPS][SIZE_CLASSES];

// The low 16 bits of each coordinate, which is enough to compare the vertices of a compact cluster. They are shifted so
// that the bits above CELL_BITS are next_cell.
shared uint positions[GROUP_SUBGROUPS][CLUSTER_VERTICES];

uint reserve_triangles(uint size, uint count) {
    uint first = atomicAdd(WRITABLE_COUNTERS.queues[QUEUE_TRIANGLES(phase, LIST, size)].count, count);
    // The small sizes share a dispatch, with a lane a triangle.
    uint shift = size == LARGE ? 0 : findMSB(SUBGROUP_SIZE);
    grow_dispatch(QUEUE_TRIANGLES(phase, LIST, size == LARGE ? LARGE : 0), first >> shift, (first + count - 1 >> shift) + 1);
    return first;
}

void send(uint size, uint first, uint count) {
    if (LANE < count && first + LANE < SIZE_QUEUE(size).capacity)
        WRITABLE(uint, frame.raster.triangles).at[SIZE_QUEUE(size).first + first + LANE] = waiting[OWN][size][LANE];
}

void queue_triangle(uint size, uint id) {
    uint place = 0;
    if (size != COVERS_NOTHING) {
        place = atomicAdd(waiting_counts[OWN][size], 1);
        waiting[OWN][size][place] = id;
    }
    uvec2 lanes = ballot(place == SUBGROUP_SIZE - 1);
    if (any_left(lanes)) do {
        subgroup_sync();
        uint full = subgroupBroadcast(size, take_lane(lanes)), first;
        if (subgroupElect()) {
            first = reserve_triangles(full, SUBGROUP_SIZE);
            waiting_counts[OWN][full] -= SUBGROUP_SIZE;
        }
        send(full, subgroupBroadcastFirst(first), SUBGROUP_SIZE);
        waiting[OWN][full][LANE] = waiting[OWN][full][SUBGROUP_SIZE + LANE];
        subgroup_sync();
    } while (any_left(lanes));
}

void send_the_rest() {
    subgroup_sync();
    for (uint base = 0; base < SIZE_CLASSES; base += SUBGROUP_SIZE) {
        uint count = base + LANE < SIZE_CLASSES ? waiting_counts[OWN][base + LANE] : 0, first;
        if (count != 0)
            first = reserve_triangles(base + LANE, count);
        for (uvec2 lanes = ballot(count != 0); any_left(lanes);) {
            uint lane = take_lane(lanes);
            send(base + lane, subgroupBroadcast(first, lane), subgroupBroadcast(count, lane));
        }
    }
}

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
    uint size = size_class(a + min(min(u, v), 0) >> CELL_BITS, a + max(max(u, v), 0) >> CELL_BITS);
    return area != 0 && is_drawn(area < 0, flags) ? size : COVERS_NOTHING;
}

void filter_compact(VisibleCluster cluster) {
    uint placement = cluster.placement & PLACEMENT_MASK, flags = PLACEMENT(placement).flags;
    uint last_vertex = cluster.placement >> PLACEMENT_BITS & CLUSTER_VERTICES - 1, last = cluster.id & TRIANGLE_MASK;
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

void filter_any(VisibleCluster cluster) {
    Slot slot = Slot(0, cluster.first_vertex, cluster.first_triangle, 0);
    uint first = cluster.id & ~TRIANGLE_MASK;
    do {
        uint id = min(first + LANE, cluster.id);
        ScreenTriangle t;
        uint size = set_up(load_triangle(id, slot, cluster.placement & PLACEMENT_MASK), t);
        queue_triangle(id == first + LANE ? size : COVERS_NOTHING, id);
    } while ((first += SUBGROUP_SIZE) - 1 < cluster.id);
}

void main() {
    for (uint size = LANE; size < SIZE_CLASSES; size += SUBGROUP_SIZE)
        waiting_counts[OWN][size] = 0;
    subgroup_sync();
    uint count = COUNTERS.queues[QUEUE_CLUSTERS(phase, LIST)].count;
    uint i = subgroup_in_dispatch();
    if (i >= count)
        return;
    do {
        VisibleCluster cluster = visible_cluster(i);
        if ((cluster.placement & CLUSTER_IS_COMPACT) != 0)
            filter_compact(cluster);
        else
            filter_any(cluster);
    } while ((i += subgroups_in_dispatch()) < count);
    send_the_rest();
}
