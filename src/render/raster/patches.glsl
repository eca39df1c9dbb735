// Draws a piece of one triangle with a whole subgroup. A patch is a rectangle with two samples for each lane: the lanes
// first test a patch each, and then draw together those that the triangle may touch.
#ifndef RASTER_PATCHES_GLSL
#define RASTER_PATCHES_GLSL

#include "render/raster/triangle.glsl"

const uint HALF_PATCH = SUBGROUP_SIZE / SAMPLES; // in pixels
const int PATCH_WIDTH = HALF_PATCH >= 64 ? 16 : HALF_PATCH >= 32 ? 8 : HALF_PATCH >= 8 ? 4 : HALF_PATCH >= 2 ? 2 : 1;
const int PATCH_HEIGHT = 2 * int(HALF_PATCH) / PATCH_WIDTH;
const int TILE_SIDE = (MSAA ? 32 : 64) / (MASKED && !CPU ? 2 : 1); // in pixels

// In 64 bits, which hold anything inside the guard band.
i64vec3 wide_values(Edges edges, ivec3 x, ivec3 y) {
    return i64vec3(edges.normal_x) * i64vec3(x - edges.origin_x) + i64vec3(edges.normal_y) * i64vec3(y - edges.origin_y) + edges.bias;
}

// A triangle over a box of pixels, with edge values that count cells and fit in 32 bits.
struct Piece {
    ivec3 normal_x, normal_y, inside; // at the box's first cell
    DepthPlane plane;
    ivec2 begin, end;
    uint view, id;
};

// The box is a tile, or the triangle is at most this many subpixels across.
const int PIECE_EXTENT = 1000 * SUBPIXELS;

Piece piece_of(ScreenTriangle t, ivec2 begin, ivec2 end, uint view, uint id) {
    Edges edges = edges_of(t);
    // From the box's centre, no value changes by 2^30. So one that is larger can be clamped, and keeps its sign.
    ivec2 to_center = (end - begin << CELLS_PER_PIXEL_BITS) / 2, center = first_cell_center(begin) + (to_center << CELL_BITS);
    ivec3 inside = ivec3(clamp(wide_values(edges, center.xxx, center.yyy) >> CELL_BITS, -(1 << 30) + 1, (1 << 30) - 1));
    inside -= edges.normal_x * to_center.x + edges.normal_y * to_center.y;
    return Piece(edges.normal_x, edges.normal_y, inside, depth_plane(t, float(twice_area(t))), begin, end, view, id);
}

// The box of the triangle's samples, in whole patches. Rows and views are padded to whole patches too.
void patch_box(ScreenTriangle t, out ivec2 begin, out ivec2 end) {
    const ivec2 SIZE = ivec2(PATCH_WIDTH, PATCH_HEIGHT);
    pixel_box(t, begin, end);
    begin &= -SIZE;
    end = end + SIZE - 1 & -SIZE;
}

// Numbers the rectangles of one size that cover a box. Rows are padded to a power of two, which saves a division.
struct Grid {
    ivec2 size;
    int row_bits, count;
};

Grid grid_over(ivec2 box, ivec2 size) {
    ivec2 last = ivec2(uvec2(box - 1) / uvec2(size));
    int row_bits = findMSB(last.x) + 1;
    return Grid(size, row_bits, last.y + 1 << row_bits);
}

ivec2 offset_of(Grid grid, int number) {
    return ivec2(number & (1 << grid.row_bits) - 1, number >> grid.row_bits) * grid.size;
}

ivec3 change_over(Piece piece, ivec2 cells) {
    return piece.normal_x * cells.x + piece.normal_y * cells.y;
}

// The arguments are the same in every lane.
void draw_piece(Piece piece, Mask mask) {
    const ivec2 LOWER_HALF = ivec2(0, PATCH_HEIGHT / 2), LAST_CELL = (ivec2(PATCH_WIDTH, PATCH_HEIGHT) << CELLS_PER_PIXEL_BITS) - 1;
    ivec2 own_pixel = ivec2(LANE / SAMPLES % PATCH_WIDTH, LANE / SAMPLES / PATCH_WIDTH);
    ivec2 own_cell = (own_pixel << CELLS_PER_PIXEL_BITS) + sample_cell(LANE % SAMPLES);
    ivec2 cells[2] = {own_cell, own_cell + (LOWER_HALF << CELLS_PER_PIXEL_BITS)};
    ivec3 changes[2] = {change_over(piece, cells[0]), change_over(piece, cells[1])};
    float rises[2] = {sample_rise(piece.plane, cells[0]), sample_rise(piece.plane, cells[1])};
    uint own_at = pixel_index(piece.view, own_pixel) * SAMPLES + LANE % SAMPLES;
    ivec3 to_innermost_cell = max(piece.normal_x, 0) * LAST_CELL.x + max(piece.normal_y, 0) * LAST_CELL.y;

    Grid patches = grid_over(piece.end - piece.begin, ivec2(PATCH_WIDTH, PATCH_HEIGHT));
    int first = 0;
    do {
        ivec2 offset = offset_of(patches, first + int(LANE)), tested = piece.begin + offset;
        ivec3 tested_inside = piece.inside + change_over(piece, offset << CELLS_PER_PIXEL_BITS);
        float tested_depth = unclamped_depth(piece.plane, tested);
        uint tested_at = pixel_index(0, tested) * SAMPLES;
        uvec2 lanes = ballot(all(lessThan(tested, piece.end)) && all_inside(tested_inside + to_innermost_cell));
        if (any_left(lanes)) do {
            uint lane = take_lane(lanes), patch_at = subgroupBroadcast(tested_at, lane) + own_at;
            ivec3 inside = subgroupBroadcast(tested_inside, lane);
            float patch_depth = subgroupBroadcast(tested_depth, lane);
            [[unroll]] for (int i = 0; i < 2; i++) {
                uint at = patch_at + pixel_index(0, LOWER_HALF * i) * SAMPLES;
                float depth = clamp_depth(piece.plane, patch_depth + rises[i]);
                ivec2 pixel = piece.begin + offset_of(patches, first + int(lane)) + own_pixel + LOWER_HALF * i;
                if (all_inside(inside + changes[i]) && (!MASKED || depth >= depth_in(at) && passes(mask, pixel)))
                    write_sample(at, depth, piece.id);
            }
        } while (any_left(lanes));
    } while ((first += int(SUBGROUP_SIZE)) < patches.count);
}

void draw_tile(ScreenTriangle t, ivec2 tile, uint view, uint id) {
    ivec2 begin, end;
    patch_box(t, begin, end);
    Mask mask;
    if (MASKED)
        mask = mask_of(load_triangle(id), tile);
    draw_piece(piece_of(t, tile, min(tile + TILE_SIDE, end), view, id), mask);
}

#endif
