// Triangles too large for a thread. Each lane sets one up, clipping it if need be. The subgroup then draws them one
// after another, or cuts those larger than a tile into work for tiles.comp.
#version 460
#include "render/raster/clip.glsl"
#include "render/raster/patches.glsl"

// Queues the tiles that the triangle may touch. False if the queue is full, when the caller draws it all instead.
bool queue_tiles(ScreenTriangle t, ivec2 begin, ivec2 end, uint view, uint id) {
    WideEdges edges = wide_edges_of(t);
    Grid tiles = grid_over(begin, end, ivec2(TILE_SIDE));
    uint count = 0;
    for (int i = int(LANE); i < tiles.count; i += int(SUBGROUP_SIZE)) {
        ivec2 pixel = first_pixel(tiles, i);
        count += uint(all(lessThan(pixel, end)) && may_touch(edges, pixel, tiles.size));
    }
    uint total = subgroupAdd(count), first = reserve(QUEUE_TILES(phase, LIST), total);
    uint at = first + subgroupExclusiveAdd(count), capacity = frame.raster.tile_capacity;
    for (int i = int(LANE); i < tiles.count && at < capacity; i += int(SUBGROUP_SIZE)) {
        ivec2 pixel = first_pixel(tiles, i);
        if (all(lessThan(pixel, end)) && may_touch(edges, pixel, tiles.size))
            WRITABLE(TileTriangle, frame.raster.tiles).at[LIST * capacity + at++] =
                TileTriangle(uvec2[](t.a, t.b, t.c), t.depths, id, view, pack_halves(pixel));
    }
    return first + total <= capacity;
}

void draw_together(bool exists, ScreenTriangle own, uint own_view, uint own_id) {
    for (uvec2 lanes = ballot(exists); any_left(lanes);) {
        uint lane = take_lane(lanes), view = subgroupBroadcast(own_view, lane), id = subgroupBroadcast(own_id, lane);
        ScreenTriangle t = ScreenTriangle(subgroupBroadcast(own.a, lane), subgroupBroadcast(own.b, lane),
                                          subgroupBroadcast(own.c, lane), subgroupBroadcast(own.depths, lane));
        ivec2 begin, end;
        if (!pixel_box(t, begin, end))
            continue;
        bool huge = (end.x - begin.x) * (end.y - begin.y) > TILE_SIDE * TILE_SIDE / 2;
        if (!huge || !queue_tiles(t, begin, end, view, id))
            draw_patches(t, begin, end, view, id);
    }
}

void draw_triangles(uint id) {
    vec4 polygon[MAX_POLYGON];
    uint corner_count = 0, flags, view;
    bool clipped = false;
    ScreenTriangle t;
    if (id != 0) {
        Triangle triangle = load_triangle(id);
        flags = PLACEMENT(triangle.placement).flags;
        view = PLACEMENT(triangle.placement).view;
        t = screen_triangle(snap(triangle.clip[0]), snap(triangle.clip[1]), snap(triangle.clip[2]));
        clipped = needs_clipping(triangle.clip[0]) || needs_clipping(triangle.clip[1]) || needs_clipping(triangle.clip[2]);
        corner_count = clipped ? clip_triangle(triangle, polygon) : 3;
    }
    for (uint fan = 2; subgroupAny(fan < corner_count); fan++) {
        if (clipped && fan < corner_count)
            t = screen_triangle(snap_clipped(polygon[0]), snap_clipped(polygon[fan - 1]), snap_clipped(polygon[fan]));
        bool exists = fan < corner_count && orient(t, flags);
        draw_together(exists, t, view, id);
    }
}

// Stands in for a queue that filled: every triangle of every cluster. Drawing one twice changes nothing.
uint any_triangle(uint number) {
    uint last = visible_cluster(number / CLUSTER_TRIANGLES).id, triangle = number % CLUSTER_TRIANGLES;
    return triangle <= (last & TRIANGLE_MASK) ? last & ~TRIANGLE_MASK | triangle : 0;
}

void main() {
    uint count = COUNTERS.queues[QUEUE_LARGE(phase, LIST)].count;
    bool filled = count > frame.raster.large_capacity;
    if (filled)
        count = COUNTERS.queues[QUEUE_CLUSTERS(phase, LIST)].count * CLUSTER_TRIANGLES;
    // Neighbours in the queue are alike in size, so they go to different subgroups.
    uint stride = subgroups_in_dispatch();
    for (uint first = subgroup_in_dispatch(); first < count; first += stride * SUBGROUP_SIZE) {
        uint number = first + LANE * stride, id = 0;
        if (number < count)
            id = filled ? any_triangle(number) : frame.raster.large.at[LIST * frame.raster.large_capacity + number];
        draw_triangles(id);
    }
}
