// Lists each run that some sample shows, once, unless its attributes are written already.
#version 460
#include "render/deform/common.glsl"
#include "render/shared/samples.glsl"
#include "render/shared/screen.glsl"

void claim(uint id) {
    uint first_vertex = id != 0 ? frame.cull.slots.at[id >> TRIANGLE_BITS].first_vertex : 0;
    // Neighbours mostly show the same cluster, and one of them can speak for the rest.
    bool repeats = first_vertex == subgroupBroadcastFirst(first_vertex) && LANE != 0;
    bool is_first = first_vertex >= VERTICES_IN_ARENA && !repeats;
    first_vertex = is_first ? first_vertex - VERTICES_IN_ARENA : 1;
    is_first = is_first && RUN(first_vertex).claimed == 0 && atomicExchange(RUN(first_vertex).claimed, 1) == 0;
    uint at = append(QUEUE_DEFORM(SHOWN_RUNS), is_first);
    if (is_first)
        WRITABLE(uint, frame.deform.runs).at[SHOWN_RUNS * frame.deform.run_capacity + at] = first_vertex;
}

void main() {
    uvec2 pixel = screen_pixel();
    uvec4 ids = in_picture(pixel) ? load_ids(SCREEN_VIEW, pixel) : uvec4(0);
    uint leaders = leaders_of(ids >> TRIANGLE_BITS);
    if (subgroupAny(leaders != 0))
        do {
            claim(leaders != 0 ? pick(ids, take_bit(leaders)) : 0);
        } while (MSAA && subgroupAny(leaders != 0));
}
