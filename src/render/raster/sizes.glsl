// The queues of triangles, sorted by size so that the lanes of a subgroup have about the same work.
#ifndef RASTER_SIZES_GLSL
#define RASTER_SIZES_GLSL

#include "render/raster/triangle.glsl"

const uint LARGE = SIZE_CLASSES - 1, HUGE = LARGE + 1, COVERS_NOTHING = HUGE + 1;
// The most pixels in the box of a triangle that one thread draws. A mask test waits for a texture in each.
const int SMALL_PIXELS = MSAA || MASKED ? 32 : 64;

// The size in pixels of the triangle's box, even where that is outside the picture.
ivec2 span_of(ScreenTriangle t) {
    ivec2 begin = unclamped_next_cell(lower_corner(t)), end = unclamped_next_cell(upper_corner(t));
    return (end - 1 >> CELLS_PER_PIXEL_BITS) - (begin >> CELLS_PER_PIXEL_BITS) + 1;
}

// Of a triangle that is not huge.
uint size_class(ivec2 span) {
    int pixels = span.x * span.y;
    return pixels > SMALL_PIXELS ? LARGE : findMSB(pixels - 1 | 3) - 1;
}

// Snaps and orients a triangle, unless it needs clipping, which makes it huge. Its size depends on it alone, so two
// copies of a triangle are drawn the same way and tie in depth.
uint set_up(Triangle triangle, out ScreenTriangle t) {
    t = screen_triangle(snap(triangle.clip[0]), snap(triangle.clip[1]), snap(triangle.clip[2]));
    if (needs_clipping(triangle))
        return HUGE;
    if (!orient(t, PLACEMENT(triangle.placement).flags) || !has_samples_in_box(t))
        return COVERS_NOTHING;
    ivec2 span = span_of(t);
    return span.x * span.y > LARGE_PIXELS || max(span.x, span.y) > LARGE_SIDE ? HUGE : size_class(span);
}

#define SIZE_QUEUE(size) frame.raster.queues[LIST * SIZE_CLASSES + (size)]

// A queue that filled is replaced by every triangle of every cluster: slower, but nothing is lost.
struct Work {
    uint size, count;
    bool filled;
};

Work work_of_size(uint size) {
    uint count = COUNTERS.queues[QUEUE_TRIANGLES(phase, LIST, size)].count;
    bool filled = count > SIZE_QUEUE(size).capacity;
    uint clusters = COUNTERS.queues[QUEUE_COMPACT(phase, LIST)].count + COUNTERS.queues[QUEUE_WIDE(phase, LIST)].count;
    return Work(size, filled ? clusters * CLUSTER_TRIANGLES : count, filled);
}

// 0 for none. If the queue filled, the triangle can be of any size.
uint id_in(Work work, uint number) {
    if (number >= work.count)
        return 0;
    if (!work.filled)
        return frame.raster.triangles.at[SIZE_QUEUE(work.size).first + number];
    uint cluster = number / CLUSTER_TRIANGLES, triangle = number % CLUSTER_TRIANGLES;
    uint compact_count = COUNTERS.queues[QUEUE_COMPACT(phase, LIST)].count;
    uint last = cluster < compact_count ? frame.cull.compact.at[cluster_entry(cluster)].id
                                        : frame.cull.wide.at[cluster_entry(cluster - compact_count)];
    return triangle <= (last & TRIANGLE_MASK) ? last & ~TRIANGLE_MASK | triangle : 0;
}

#endif
