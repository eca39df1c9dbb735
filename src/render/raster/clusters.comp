// A subgroup for each cluster. It transforms each vertex once, drops the triangles that lie between samples, and gives
// each of the rest a thread. That draws it if it is tiny, and otherwise queues it for large.comp.
#version 460
#include "render/raster/triangle.glsl"

// The most samples that a tiny triangle's box holds.
const int TINY_SAMPLES = 128;
// In subpixels. Keeps a tiny triangle's edge functions within 32 bits, however much of it is outside the picture.
const int TINY_EXTENT = 1 << 14;
// In place of the depth of a vertex that cannot be snapped.
const float CLIPPED = -1;

shared uint cells[GROUP_SUBGROUPS][CLUSTER_VERTICES];
shared ivec2 positions[GROUP_SUBGROUPS][CLUSTER_VERTICES];
shared float depths[GROUP_SUBGROUPS][CLUSTER_VERTICES];
shared uint survivors[GROUP_SUBGROUPS][CLUSTER_TRIANGLES]; // triangles, with their number in byte 3

#define OWN subgroup_in_group()

// True if any vertex needs clipping.
bool transform_vertices(VisibleCluster cluster) {
    mat4 clip_from_object = PLACEMENT(cluster.placement & PLACEMENT_MASK).clip_from_object;
    bool any_clipped = false;
    for (uint i = LANE; i < byte_of(cluster.placement, 3); i += SUBGROUP_SIZE) {
        vec4 clip = clip_position(clip_from_object, frame.scene.vertices.at[cluster.first_vertex + i].position);
        ScreenVertex vertex = snap(clip);
        bool clipped = needs_clipping(clip);
        cells[OWN][i] = pack_halves(next_cell(vertex.position));
        positions[OWN][i] = vertex.position;
        depths[OWN][i] = clipped ? CLIPPED : vertex.depth;
        any_clipped = any_clipped || clipped;
    }
    return subgroupAny(any_clipped);
}

// A triangle whose corners all come before the same row, or the same column, of samples covers none.
bool straddles_a_sample(uint triangle) {
    uint a = cells[OWN][corner_of(triangle, 0)];
    uint differences = a ^ cells[OWN][corner_of(triangle, 1)] | a ^ cells[OWN][corner_of(triangle, 2)];
    return (differences & 0xFFFFu) != 0 && differences > 0xFFFFu;
}

uint gather_survivors(VisibleCluster cluster, bool keep_all) {
    uint count = 0, last = cluster.id & TRIANGLE_MASK;
    for (uint first = 0; first <= last; first += SUBGROUP_SIZE) {
        uint number = first + LANE, triangle = frame.scene.triangles.at[cluster.first_triangle + min(number, last)];
        bool survives = (straddles_a_sample(triangle) || keep_all) && number <= last;
        uvec2 lanes = ballot(survives);
        if (survives)
            survivors[OWN][count + lanes_before(lanes)] = triangle | number << 24;
        count += lane_count(lanes);
    }
    return count;
}

ScreenVertex corner(uint triangle, uint index) {
    return ScreenVertex(positions[OWN][corner_of(triangle, index)], depths[OWN][corner_of(triangle, index)]);
}

// Walks rows of samples as one loop, so that lanes with boxes of different shapes stay together.
void draw_tiny(ScreenTriangle t, ivec2 begin, ivec2 end, uint view, uint id) {
    Triangle source;
    if (MASKED)
        source = load_triangle(id);
    Edges edges = edges_of(t);
    // Products may wrap, since the sums that they end in do not.
    ivec3 constant = edges.bias - edges.normal_x * edges.origin_x - edges.normal_y * edges.origin_y;
    DepthPlane plane = depth_plane(t, float(int(twice_area(t))));
    for (ivec2 at = begin; at.y < end.y;) {
        uint index = at.y % SAMPLES;
        ivec2 subpixel = ivec2((at.x << SUBPIXEL_BITS) + sample_offset(index).x, (at.y << CELL_BITS) + HALF_CELL);
        ivec3 inside = edges.normal_x * subpixel.x + edges.normal_y * subpixel.y + constant;
        if ((inside.x | inside.y | inside.z) >= 0)
            draw_sample(view, uvec2(at.x, at.y >> CELLS_PER_PIXEL_BITS), index, depth_at(plane, subpixel), id, source);
        at = at.x + 1 < end.x ? ivec2(at.x + 1, at.y) : ivec2(begin.x, at.y + 1);
    }
}

// False if the triangle is left for large.comp.
bool draw_if_tiny(uint triangle, uint placement, uint id) {
    ScreenTriangle t = screen_triangle(corner(triangle, 0), corner(triangle, 1), corner(triangle, 2));
    if (min3(t.depths) == CLIPPED)
        return false;
    if (!orient(t, PLACEMENT(placement).flags))
        return true;
    ivec2 lower = lower_corner(t), upper = upper_corner(t), begin = next_cell(lower), end = next_cell(upper);
    if (any(equal(begin, end)))
        return true;
    // From here on, x counts pixels and y rows of samples.
    begin.x >>= CELLS_PER_PIXEL_BITS;
    end.x = (end.x - 1 >> CELLS_PER_PIXEL_BITS) + 1;
    if ((end.x - begin.x) * (end.y - begin.y) > TINY_SAMPLES || any(greaterThan(upper - lower, ivec2(TINY_EXTENT))))
        return false;
    draw_tiny(t, begin, end, PLACEMENT(placement).view, id);
    return true;
}

void draw_cluster(VisibleCluster cluster) {
    bool any_clipped = transform_vertices(cluster);
    subgroup_sync();
    uint count = gather_survivors(cluster, any_clipped);
    subgroup_sync();
    for (uint first = 0; first < count; first += SUBGROUP_SIZE) {
        uint id;
        bool large = false;
        if (first + LANE < count) {
            uint triangle = survivors[OWN][first + LANE];
            id = cluster.id & ~TRIANGLE_MASK | byte_of(triangle, 3);
            large = !draw_if_tiny(triangle, cluster.placement & PLACEMENT_MASK, id);
        }
        if (subgroupAny(large)) {
            uint at = append(QUEUE_LARGE(phase, LIST), large);
            if (large && at < frame.raster.large_capacity)
                WRITABLE(uint, frame.raster.large).at[LIST * frame.raster.large_capacity + at] = id;
        }
    }
    subgroup_sync();
}

void main() {
    uint count = COUNTERS.queues[QUEUE_CLUSTERS(phase, LIST)].count;
    for (uint i = subgroup_in_dispatch(); i < count; i += subgroups_in_dispatch())
        draw_cluster(visible_cluster(i));
}
