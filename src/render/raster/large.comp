// Triangles too large for a thread. Each lane sets one up, clipping it if need be. The subgroup then draws them one
// after another, or cuts those larger than a tile into work for tiles.comp.
#version 460
#include "render/raster/clip.glsl"
#include "render/raster/patches.glsl"
#include "render/raster/sizes.glsl"

shared Piece pieces[GROUP_SUBGROUPS][SUBGROUP_SIZE];
shared Mask masks[GROUP_SUBGROUPS][MASKED ? SUBGROUP_SIZE : 1];

// Tests each edge at the corner of the tile that is furthest inside it.
bool may_touch(Edges edges, ivec2 tile, ivec2 end) {
    ivec2 lower = first_cell_center(tile), upper = first_cell_center(tile + TILE_SIDE) - 2 * HALF_CELL;
    i64vec3 values = wide_values(edges, mix(lower.xxx, upper.xxx, greaterThan(edges.normal_x, ivec3(0))),
                                 mix(lower.yyy, upper.yyy, greaterThan(edges.normal_y, ivec3(0))));
    return all(lessThan(tile, end)) && (values.x | values.y | values.z) >= 0;
}

// The arguments are the same in every lane. Tiles that do not fit in the queue are drawn here.
void queue_tiles(ScreenTriangle t, uint view, uint id) {
    ivec2 begin, end;
    patch_box(t, begin, end);
    Edges edges = edges_of(t);
    Grid tiles = grid_over(end - begin, ivec2(TILE_SIDE));
    // A lane remembers its verdicts on 32 tiles, so one atomic serves a thousand or so.
    for (int first = 0; first < tiles.count; first += 32 * int(SUBGROUP_SIZE)) {
        uint touched = 0;
        for (int i = 0; i < 32 && first + i * SUBGROUP_SIZE < tiles.count; i++)
            touched |= uint(may_touch(edges, begin + offset_of(tiles, first + int(i * SUBGROUP_SIZE + LANE)), end)) << i;
        uint at = reserve(QUEUE_TILES(phase, LIST), subgroupAdd(bitCount(touched))) + subgroupExclusiveAdd(bitCount(touched));
        uint capacity = frame.raster.tile_capacity;
        while (subgroupAny(touched != 0)) {
            bool exists = touched != 0;
            ivec2 tile = begin + offset_of(tiles, first + int(take_bit(touched) * SUBGROUP_SIZE + LANE));
            if (exists && at < capacity)
                WRITABLE(TileTriangle, frame.raster.tiles).at[LIST * capacity + at] =
                    TileTriangle(uvec2[](t.a, t.b, t.c), t.depths, id, view, pack_halves(tile));
            uvec2 lanes = ballot(exists && at >= capacity);
            if (any_left(lanes)) do {
                draw_tile(t, subgroupBroadcast(tile, take_lane(lanes)), view, id);
            } while (any_left(lanes));
            at++;
        }
    }
}

void draw_together(bool exists, ScreenTriangle t, uint view, uint id) {
    ivec2 begin, end;
    patch_box(t, begin, end);
    exists = exists && all(lessThan(next_cell(lower_corner(t)), next_cell(upper_corner(t))));
    bool huge = (end.x - begin.x) * (end.y - begin.y) > TILE_SIDE * TILE_SIDE ||
                any(greaterThan(upper_corner(t) - lower_corner(t), ivec2(PIECE_EXTENT)));
    if (exists && !huge) {
        pieces[subgroup_in_group()][LANE] = piece_of(t, begin, end, view, id);
        if (MASKED)
            masks[subgroup_in_group()][LANE] = mask_of(load_triangle(id), begin);
    }
    uvec2 lanes = ballot(exists && huge);
    if (any_left(lanes)) do {
        uint lane = take_lane(lanes);
        queue_tiles(ScreenTriangle(subgroupBroadcast(t.a, lane), subgroupBroadcast(t.b, lane), subgroupBroadcast(t.c, lane),
                                   subgroupBroadcast(t.depths, lane)),
                    subgroupBroadcast(view, lane), subgroupBroadcast(id, lane));
    } while (any_left(lanes));
    subgroup_sync();
    lanes = ballot(exists && !huge);
    if (any_left(lanes)) do {
        uint lane = take_lane(lanes);
        draw_piece(pieces[subgroup_in_group()][lane], masks[subgroup_in_group()][MASKED ? lane : 0]);
    } while (any_left(lanes));
    subgroup_sync();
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
        clipped = needs_clipping(triangle);
        if (set_up(triangle, t) == LARGE)
            corner_count = clipped ? clip_triangle(triangle, polygon) : 3;
    }
    for (uint fan = 2; subgroupAny(fan < corner_count); fan++) {
        bool exists = fan < corner_count;
        if (clipped && exists) {
            t = screen_triangle(snap_clipped(polygon[0]), snap_clipped(polygon[fan - 1]), snap_clipped(polygon[fan]));
            exists = orient(t, flags);
        }
        draw_together(exists, t, view, id);
    }
}

void main() {
    Work work = work_of_size(LARGE);
    // Neighbours in the queue are alike in size, so they go to different subgroups.
    uint stride = subgroups_in_dispatch();
    for (uint first = subgroup_in_dispatch(); first < work.count; first += stride * SUBGROUP_SIZE)
        draw_triangles(id_in(work, first + LANE * stride));
}
