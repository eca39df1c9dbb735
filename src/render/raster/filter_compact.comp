// A subgroup for each compact cluster. It transforms each vertex once, and drops the triangles that lie between samples,
// which in a dense mesh is nearly all. The rest wait until there is one for each lane. Then those that face away are
// dropped too, and the others are queued by size or, if most are tiny, drawn here.
#version 460
#include "render/raster/outbox.glsl"
#include "render/raster/small.glsl"

// At 4x the buffer is not yet clear, and the few tiny triangles of a batch would keep the other lanes waiting.
const bool DRAWS_TINY = !MASKED && !MSAA;

// A position is the low 16 bits of each coordinate, which is enough within a compact cluster. It is shifted so that the
// bits above CELL_BITS are next_cell.
shared uint vertex_positions[GROUP_SUBGROUPS][CLUSTER_VERTICES], vertex_depths[GROUP_SUBGROUPS][CLUSTER_VERTICES];

shared uvec4 waiting_positions[GROUP_SUBGROUPS][SUBGROUP_SIZE]; // then the ID
shared uvec4 waiting_depths[GROUP_SUBGROUPS][SUBGROUP_SIZE];    // then the placement
shared uint waiting_pixels[GROUP_SUBGROUPS][SUBGROUP_SIZE];     // one within the cluster, in 16 bits each
uint waiting_count = 0;

#define OWN subgroup_in_group()

ivec2 signed_halves(uint word) {
    return ivec2(bitfieldExtract(int(word), 0, 16), int(word) >> 16);
}

// `near` is within 128 pixels of the position.
ivec2 whole_position(uint position, ivec2 near) {
    ivec2 offset = ivec2(position, position >> 16) - near - (HALF_CELL - 1);
    return near + bitfieldExtract(offset, 0, 16);
}

void sort_waiting() {
    subgroup_sync();
    uint at = min(LANE, waiting_count - 1);
    uvec4 positions = waiting_positions[OWN][at], depths = waiting_depths[OWN][at];
    ivec2 near = signed_halves(waiting_pixels[OWN][at]) * SUBPIXELS;
    subgroup_sync();

    ScreenTriangle t = ScreenTriangle(whole_position(positions.x, near), whole_position(positions.y, near),
                                      whole_position(positions.z, near), uintBitsToFloat(depths.xyz));
    PixelBox box = pixel_box(t);
    uint flags = PLACEMENT(depths.w).flags, view = PLACEMENT(depths.w).view;
    uint size = all(bvec3(orient(t, flags), box.has_samples, LANE < waiting_count)) ? size_class(box) : COVERS_NOTHING;
    bool mostly_tiny = lane_count(ballot(size == 0)) >= min(SUBGROUP_SIZE / 4, lane_count(ballot(size != COVERS_NOTHING)));
    if (DRAWS_TINY && mostly_tiny && size == 0) {
        Triangle unmasked;
        draw_small(t, box, view, positions.w, unmasked);
        size = COVERS_NOTHING;
    }
    if (subgroupAny(size != COVERS_NOTHING))
        queue_triangle(size, positions.w);
    waiting_count = 0;
}

// Wide subgroups do best with all of a cluster's loads in flight at once, and narrow ones with loops.
const bool LOOPS = SUBGROUP_SIZE < 32;
const uint TOGETHER = LOOPS ? 1 : CLUSTER_VERTICES / SUBGROUP_SIZE;

// Returns a pixel within the cluster.
uint transform_vertices(CompactCluster cluster) {
    mat4 clip_from_object = PLACEMENT(cluster.placement & PLACEMENT_MASK).clip_from_object;
    ClusterVertices vertices = vertices_of(cluster.first_vertex);
    uint last = byte_of(cluster.placement, 3), first = 0;
    ivec2 any_position;
    do {
        [[unroll]] for (uint i = 0; i < TOGETHER; i++) {
            uint number = first + i * SUBGROUP_SIZE + LANE;
            if (i == 0 || i + 1 < TOGETHER || number <= last) {
                vec3 position = cluster_vertex(vertices, min(number, last)).position;
                ScreenVertex vertex = snap(clip_position(clip_from_object, position));
                uvec2 shifted = vertex.position + HALF_CELL - 1;
                vertex_positions[OWN][number] = bitfieldInsert(shifted.x, shifted.y, 16, 16);
                vertex_depths[OWN][number] = floatBitsToUint(vertex.depth);
                any_position = i == 0 ? vertex.position : any_position;
            }
        }
    } while (LOOPS && (first += SUBGROUP_SIZE) <= last);
    return bitfieldInsert(any_position.x >> SUBPIXEL_BITS, any_position.y >> SUBPIXEL_BITS, 16, 16);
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
    uint pixel = transform_vertices(cluster);
    subgroup_sync();

    uint survivors = 0, first = 0; // bit i is this lane's triangle i
    do {
        [[unroll]] for (uint i = 0; i < TOGETHER; i++) {
            uint corners = LOOPS ? load_corners(cluster, first * SUBGROUP_SIZE + LANE) : loaded[i];
            survivors |= uint(straddle_a_sample(corner(corners, 0).x, corner(corners, 1).x, corner(corners, 2).x)) << first + i;
        }
    } while (LOOPS && ++first * SUBGROUP_SIZE <= (cluster.id & TRIANGLE_MASK));

    uvec2 lanes = ballot(survivors != 0);
    if (any_left(lanes)) do {
        if (waiting_count + lane_count(lanes) > SUBGROUP_SIZE)
            sort_waiting();
        if (survivors != 0) {
            uint i = findMSB(survivors), number = i * SUBGROUP_SIZE + LANE, at = waiting_count + lanes_before(lanes);
            uint corners = LOOPS ? load_corners(cluster, number) : pick(loaded, i);
            uvec2 a = corner(corners, 0), b = corner(corners, 1), c = corner(corners, 2);
            waiting_positions[OWN][at] = uvec4(a.x, b.x, c.x, cluster.id & ~TRIANGLE_MASK | number);
            waiting_depths[OWN][at] = uvec4(a.y, b.y, c.y, cluster.placement & PLACEMENT_MASK);
            waiting_pixels[OWN][at] = pixel;
            survivors ^= 1u << i;
        }
        waiting_count += lane_count(lanes);
        lanes = ballot(survivors != 0);
    } while (any_left(lanes));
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
