// A subgroup for each tile of a huge triangle.
#version 460
#include "render/raster/patches.glsl"

void main() {
    uint capacity = frame.raster.tile_capacity, count = min(COUNTERS.queues[QUEUE_TILES(phase, LIST)].count, capacity);
    uint i = subgroup_in_dispatch();
    if (i < count) do {
        TileTriangle work = frame.raster.tiles.at[LIST * capacity + i];
        ScreenTriangle t = ScreenTriangle(ivec2(work.corners[0]), ivec2(work.corners[1]), ivec2(work.corners[2]), work.depths);
        draw_tile(t, ivec2(unpack_halves(work.tile)), work.view, work.id);
    } while ((i += subgroups_in_dispatch()) < count);
}
