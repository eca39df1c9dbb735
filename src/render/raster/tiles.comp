// A subgroup for each tile of a huge triangle.
#version 460
#include "render/raster/patches.glsl"

void main() {
    uint capacity = frame.raster.tile_capacity, count = min(COUNTERS.queues[QUEUE_TILES(phase, LIST)].count, capacity);
    for (uint i = subgroup_in_dispatch(); i < count; i += subgroups_in_dispatch()) {
        TileTriangle work = frame.raster.tiles.at[LIST * capacity + i];
        ScreenTriangle t = ScreenTriangle(ivec2(work.corners[0]), ivec2(work.corners[1]), ivec2(work.corners[2]), work.depths);
        ivec2 begin, end, tile = ivec2(unpack_halves(work.tile));
        pixel_box(t, begin, end);
        draw_patches(t, tile, min(tile + TILE_SIDE, end), work.view, work.id);
    }
}
