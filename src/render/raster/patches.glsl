// Draws part of one triangle with a whole subgroup. A patch is a rectangle with a sample for each lane: the lanes first
// test a patch each, and then draw together those that the triangle may touch.
#ifndef RASTER_PATCHES_GLSL
#define RASTER_PATCHES_GLSL

#include "render/raster/triangle.glsl"

const uint PATCH_PIXELS = SUBGROUP_SIZE / SAMPLES;
const int PATCH_WIDTH = PATCH_PIXELS >= 32 ? 8 : PATCH_PIXELS >= 8 ? 4 : PATCH_PIXELS >= 2 ? 2 : 1;
const int PATCH_HEIGHT = int(PATCH_PIXELS) / PATCH_WIDTH;
const int TILE_SIDE = MSAA ? 32 : 64; // in pixels

// Edge functions in 64 bits, which hold anything inside the guard band.
struct WideEdges {
    ivec3 normal_x, normal_y;
    i64vec3 constant;
};

i64vec3 evaluate(WideEdges edges, ivec3 x, ivec3 y) {
    return edges.constant + i64vec3(edges.normal_x) * i64vec3(x) + i64vec3(edges.normal_y) * i64vec3(y);
}

WideEdges wide_edges_of(ScreenTriangle t) {
    Edges edges = edges_of(t);
    WideEdges wide = WideEdges(edges.normal_x, edges.normal_y, i64vec3(edges.bias));
    wide.constant = evaluate(wide, -edges.origin_x, -edges.origin_y);
    return wide;
}

bool all_inside(i64vec3 values) {
    return (values.x | values.y | values.z) >= 0;
}

// Tests each edge at the corner of the rectangle that is furthest inside it.
bool may_touch(WideEdges edges, ivec2 pixel, ivec2 size) {
    ivec2 lower = pixel * SUBPIXELS + HALF_CELL, upper = (pixel + size) * SUBPIXELS - HALF_CELL;
    return all_inside(evaluate(edges, mix(ivec3(lower.x), ivec3(upper.x), greaterThan(edges.normal_x, ivec3(0))),
                               mix(ivec3(lower.y), ivec3(upper.y), greaterThan(edges.normal_y, ivec3(0)))));
}

// The pixels that hold the samples in the triangle's box, from a multiple of the patch size. False if there are none.
bool pixel_box(ScreenTriangle t, out ivec2 begin, out ivec2 end) {
    ivec2 first_cell = next_cell(lower_corner(t)), end_cell = next_cell(upper_corner(t));
    begin = first_cell >> CELLS_PER_PIXEL_BITS & -ivec2(PATCH_WIDTH, PATCH_HEIGHT);
    end = (end_cell - 1 >> CELLS_PER_PIXEL_BITS) + 1;
    return all(lessThan(first_cell, end_cell));
}

// Numbers the rectangles of one size that cover a box. Rows are padded to a power of two, which saves a division.
struct Grid {
    ivec2 begin, size;
    int row_bits, count;
};

Grid grid_over(ivec2 begin, ivec2 end, ivec2 size) {
    ivec2 last = ivec2(uvec2(end - begin - 1) / uvec2(size));
    int row_bits = findMSB(last.x) + 1;
    return Grid(begin, size, row_bits, last.y + 1 << row_bits);
}

ivec2 first_pixel(Grid grid, int number) {
    return grid.begin + ivec2(number & (1 << grid.row_bits) - 1, number >> grid.row_bits) * grid.size;
}

// The arguments are the same in every lane.
void draw_patches(ScreenTriangle t, ivec2 begin, ivec2 end, uint view, uint id) {
    Triangle source;
    if (MASKED)
        source = load_triangle(id);
    WideEdges edges = wide_edges_of(t);
    DepthPlane plane = depth_plane(t, float(twice_area(t)));
    uint index = LANE % SAMPLES;
    ivec2 own_pixel = ivec2(LANE / SAMPLES % PATCH_WIDTH, LANE / SAMPLES / PATCH_WIDTH);

    Grid patches = grid_over(begin, end, ivec2(PATCH_WIDTH, PATCH_HEIGHT));
    for (int first = 0; first < patches.count; first += int(SUBGROUP_SIZE)) {
        ivec2 tested = first_pixel(patches, first + int(LANE));
        uvec2 lanes = ballot(all(lessThan(tested, end)) && may_touch(edges, tested, patches.size));
        while (any_left(lanes)) {
            ivec2 pixel = first_pixel(patches, first + int(take_lane(lanes))) + own_pixel;
            ivec2 subpixel = pixel * SUBPIXELS + sample_offset(index);
            if (all_inside(evaluate(edges, subpixel.xxx, subpixel.yyy)) && all(lessThan(pixel, end)))
                draw_sample(view, pixel, index, depth_at(plane, subpixel), id, source);
        }
    }
}

#endif
