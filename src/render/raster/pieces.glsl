// For a subgroup that draws one triangle together. A patch is a rectangle with a sample for each lane.
#ifndef RASTER_PIECES_GLSL
#define RASTER_PIECES_GLSL

#define A_TRIANGLE_A_SUBGROUP
#include "render/raster/triangle.glsl"

const int PATCH_PIXELS = int(SUBGROUP_SIZE / SAMPLES);
const int PATCH_WIDTH = PATCH_PIXELS >= 64   ? 16
                        : PATCH_PIXELS >= 32 ? 8
                        : PATCH_PIXELS >= 8  ? 4
                        : PATCH_PIXELS >= 2  ? 2
                                             : 1;
const int PATCH_HEIGHT = PATCH_PIXELS / PATCH_WIDTH;

ivec2 own_pixel() {
    return ivec2(LANE / SAMPLES % PATCH_WIDTH, LANE / SAMPLES / PATCH_WIDTH);
}

// This lane's sample in the patch that starts at `pixel`.
ivec2 own_cell(ivec2 pixel) {
    return (pixel + own_pixel() << CELLS_PER_PIXEL_BITS) + sample_cell(LANE % SAMPLES);
}

uint own_sample(uint view, ivec2 pixel) {
    return pixel_index(view, pixel + own_pixel()) * SAMPLES + LANE % SAMPLES;
}

// The triangles that a subgroup sets up at once. More would take shared memory that other subgroups could have had.
const uint BATCH = SUBGROUP_SIZE < 16 ? SUBGROUP_SIZE : MASKED ? 8 : 16;

// A triangle over a box of pixels, with edge values that count cells and fit in 32 bits.
struct Piece {
    ivec3 normal_x, normal_y, inside; // at the box's first cell
    DepthPlane plane;
    ivec2 begin, end;
    uint view, id;
};

shared Mask masks[GROUP_SUBGROUPS][MASKED ? BATCH : 1];

#define MASK(lane) masks[subgroup_in_group()][MASKED ? (lane) : 0]

// The box is a tile, or the triangle is not huge. Either way no edge value changes by 2^30 from the box's centre, so
// one that is larger there can be clamped and keep its sign.
Piece piece_of(ScreenTriangle t, ivec2 begin, ivec2 end, uint view, uint id) {
    Edges edges = edges_of(t);
    ivec2 to_center = (end - begin << CELLS_PER_PIXEL_BITS) / 2,
          center = first_cell_center(begin) + (to_center << CELL_BITS);
    i64vec3 wide = i64vec3(edges.normal_x) * i64vec3(center.x - edges.origin_x) +
                   i64vec3(edges.normal_y) * i64vec3(center.y - edges.origin_y) + edges.bias;
    ivec3 inside = ivec3(clamp(wide >> CELL_BITS, -(1 << 30) + 1, (1 << 30) - 1));
    inside -= edges.normal_x * to_center.x + edges.normal_y * to_center.y;
    return Piece(edges.normal_x, edges.normal_y, inside, depth_plane(t, float(twice_area(t))), begin, end, view, id);
}

// For all lanes together: the lanes of a pixel's samples add one layer. `depth` is at this lane's sample.
void add_own_layer(Piece piece, ivec2 pixel, bool covered, float depth) {
    uvec2 lanes = ballot(covered);
    uint index = LANE % SAMPLES, samples = (LANE < 32 ? lanes.x : lanes.y) >> (LANE - index) % 32 & (1u << SAMPLES) - 1;
    add_layer(piece.view, pixel, findLSB(samples) == index && in_picture(pixel) ? samples : 0,
              center_depth(piece.plane, depth, sample_cell(index)), piece.id);
}

ivec3 change_over(Piece piece, ivec2 cells) {
    return piece.normal_x * cells.x + piece.normal_y * cells.y;
}

// From a rectangle's first cell to the one that is furthest inside each edge.
ivec3 greatest_change(Piece piece, ivec2 pixels) {
    ivec2 last_cell = (pixels << CELLS_PER_PIXEL_BITS) - 1;
    return max(piece.normal_x, 0) * last_cell.x + max(piece.normal_y, 0) * last_cell.y;
}

#endif
