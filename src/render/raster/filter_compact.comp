// A subgroup for each compact cluster. It transforms each vertex once, and drops the triangles that lie between samples,
// which in a dense mesh is nearly all, and then those that face away. The rest wait until there is one for each lane.
// Then they are queued by size or, if most are tiny, drawn here.
#version 460
#include "render/raster/outbox.glsl"
#include "render/raster/small.glsl"

// At 4x the buffer is not yet clear, and the few tiny triangles of a batch would keep the other lanes waiting.
const bool DRAWS_TINY = !MASKED && !MSAA;

// A position is 16 bits of each coordinate, from a pixel that is 128 before its cluster's first vertex. It is shifted so
// that the bits above CELL_BITS are next_cell.
shared uint vertex_positions[GROUP_SUBGROUPS][CLUSTER_VERTICES], vertex_depths[GROUP_SUBGROUPS][CLUSTER_VERTICES];

shared uvec4 waiting_positions[GROUP_SUBGROUPS][2 * SUBGROUP_SIZE]; // then the ID
shared uvec4 waiting_depths[GROUP_SUBGROUPS][2 * SUBGROUP_SIZE];    // then that pixel, in 16 bits each
shared uint waiting_views[GROUP_SUBGROUPS][2 * SUBGROUP_SIZE];
uint waiting_count = 0;

#define OWN subgroup_in_group()

// The subpixel of position 0.
ivec2 start_of(ivec2 pixel) {
    return pixel * SUBPIXELS - (HALF_CELL - 1);
}

// Takes up to one for each lane.
void sort_waiting() {
    subgroup_sync();
    uint first = waiting_count - min(waiting_count, SUBGROUP_SIZE), at = min(first + LANE, waiting_count - 1);
    uvec4 positions = waiting_positions[OWN][at], depths = waiting_depths[OWN][at];
    uint view = waiting_views[OWN][at];
    subgroup_sync();

    ivec2 start = start_of(ivec2(bitfieldExtract(int(depths.w), 0, 16), int(depths.w) >> 16));
    ScreenTriangle t = ScreenTriangle(start + ivec2(unpack_halves(positions.x)), start + ivec2(unpack_halves(positions.y)),
                                      start + ivec2(unpack_halves(positions.z)), uintBitsToFloat(depths.xyz));
    PixelBox box = pixel_box(t);
    bool exists = all(bvec2(box.has_samples, LANE < waiting_count)), tiny = all(bvec2(exists, pixels_in(box) <= TINY_PIXELS));
    waiting_count = first;
    if (DRAWS_TINY && lane_count(ballot(tiny)) >= min(SUBGROUP_SIZE / 4, lane_count(ballot(exists))) && tiny) {
        Triangle unmasked;
        draw_small(t, box, view, positions.w, unmasked);
        exists = false;
    }
    if (subgroupAny(exists))
        queue_triangle(exists ? size_class(box) : COVERS_NOTHING, positions.w);
}

// Wide subgroups do best with all of a cluster's loads in flight at once, and narrow ones with loops.
const bool LOOPS = SUBGROUP_SIZE < 32;
const uint TOGETHER = LOOPS ? 1 : CLUSTER_VERTICES / SUBGROUP_SIZE;

// Returns the pixel that their positions count from.
uint transform_vertices(CompactCluster cluster) {
    mat4 clip_from_object = PLACEMENT(cluster.placement & PLACEMENT_MASK).clip_from_object;
    ClusterVertices vertices = vertices_of(cluster.first_vertex);
    uint last = byte_of(cluster.placement, 3), first = 0;
    ivec2 pixel;
    do {
        [[unroll]] for (uint i = 0; i < TOGETHER; i++) {
            uint number = first + i * SUBGROUP_SIZE + LANE;
            if (i == 0 || i + 1 < TOGETHER || number <= last) {
                vec3 position = cluster_vertex(vertices, min(number, last)).position;
                ScreenVertex vertex = snap(clip_position(clip_from_object, position));
                if (i == 0 && first == 0)
                    pixel = (subgroupBroadcast(vertex.position, 0) >> SUBPIXEL_BITS) - 128;
                uvec2 shifted = vertex.position - start_of(pixel);
                vertex_positions[OWN][number] = bitfieldInsert(shifted.x, shifted.y, 16, 16);
                vertex_depths[OWN][number] = floatBitsToUint(vertex.depth);
            }
        }
    } while (LOOPS && (first += SUBGROUP_SIZE) <= last);
    return bitfieldInsert(pixel.x, pixel.y, 16, 16);
}

// Points that all come before the same row, or the same column, of samples have none between them.
bool straddle_a_sample(uint a, uint b, uint c) {
    const uint CELLS = 0xFFFFu >> CELL_BITS << CELL_BITS;
    uint differences = a ^ b | a ^ c;
    return (differences & CELLS) != 0 && (differences & CELLS << 16) != 0;
}

// Past the cluster's end, a triangle with no area.
uint load_corners(CompactCluster cluster, uint number) {
    return number <= (cluster.id & TRIANGLE_MASK) ? frame.scene.triangles.at[WITHIN_BUFFER(cluster.first_triangle + number, 4)] : 0;
}

uvec2 corner(uint corners, uint index) {
    return uvec2(vertex_positions[OWN][corner_of(corners, index)], vertex_depths[OWN][corner_of(corners, index)]);
}

void filter_cluster(CompactCluster cluster) {
    uvec4 loaded; // without LOOPS, this lane's triangles
    [[unroll]] for (uint i = 0; i < TOGETHER && !LOOPS; i++)
        loaded[i] = load_corners(cluster, i * SUBGROUP_SIZE + LANE);
    uint flags = PLACEMENT(cluster.placement & PLACEMENT_MASK).flags, view = PLACEMENT(cluster.placement & PLACEMENT_MASK).view;
    uint pixel = transform_vertices(cluster);
    subgroup_sync();

    uint survivors = 0, first = 0; // bit i is this lane's triangle i
    do {
        [[unroll]] for (uint i = 0; i < TOGETHER; i++) {
            uint corners = LOOPS ? load_corners(cluster, first * SUBGROUP_SIZE + LANE) : loaded[i];
            survivors |= uint(straddle_a_sample(corner(corners, 0).x, corner(corners, 1).x, corner(corners, 2).x)) << first + i;
        }
    } while (LOOPS && ++first * SUBGROUP_SIZE <= (cluster.id & TRIANGLE_MASK));

    if (subgroupAny(survivors != 0)) do {
        uint i = findMSB(survivors | 1), number = i * SUBGROUP_SIZE + LANE;
        uint corners = LOOPS ? load_corners(cluster, number) : pick(loaded, i);
        uvec2 a = corner(corners, 0), b = corner(corners, 1), c = corner(corners, 2);
        int area = small_twice_area(ivec2(unpack_halves(a.x)), ivec2(unpack_halves(b.x)), ivec2(unpack_halves(c.x)));
        bool kept = all(bvec3(survivors != 0, area != 0, is_drawn(area < 0, flags)));
        uvec2 lanes = ballot(kept);
        if (kept) {
            uint at = waiting_count + lanes_before(lanes);
            uvec4 others = area < 0 ? uvec4(c, b) : uvec4(b, c);
            waiting_positions[OWN][at] = uvec4(a.x, others.xz, cluster.id & ~TRIANGLE_MASK | number);
            waiting_depths[OWN][at] = uvec4(a.y, others.yw, pixel);
            waiting_views[OWN][at] = view;
        }
        survivors &= ~(1u << i);
        waiting_count += lane_count(lanes);
        if (waiting_count >= SUBGROUP_SIZE)
            sort_waiting();
    } while (subgroupAny(survivors != 0));
    subgroup_sync();
}

CompactCluster load_cluster(uint index) {
    uvec4 words = POINTER(uvec4)(frame.cull.compact).at[WITHIN_BUFFER(cluster_entry(index), 16)];
    return CompactCluster(words.x, words.y, words.z, words.w);
}

void main() {
    uint count = COUNTERS.queues[QUEUE_COMPACT(phase, LIST)].count, i = subgroup_in_dispatch();
    if (i >= count)
        return;
    empty_outbox();
    CompactCluster next = load_cluster(i);
    do {
        CompactCluster cluster = next;
        i += subgroups_in_dispatch();
        next = load_cluster(min(i, count - 1));
        filter_cluster(cluster);
    } while (i < count);
    if (waiting_count != 0)
        sort_waiting();
    send_outbox();
}
