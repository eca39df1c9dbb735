// The queues of triangles, sorted by size so that the lanes of a subgroup have about the same work.
#ifndef RASTER_SIZES_GLSL
#define RASTER_SIZES_GLSL

#include "render/raster/triangle.glsl"

const uint LARGE = SIZE_CLASSES - 1, COVERS_NOTHING = SIZE_CLASSES;
// The most pixels in the box of a triangle that one thread draws. A mask test waits for a texture in each.
const int SMALL_PIXELS = MASKED ? 16 : MSAA ? 32 : 64;

// Takes the box as cells from next_cell(lower) to next_cell(upper), less any whole number of pixels.
uint size_class(ivec2 begin, ivec2 end) {
    ivec2 size = (end - 1 >> CELLS_PER_PIXEL_BITS) - (begin >> CELLS_PER_PIXEL_BITS) + 1;
    int pixels = size.x * size.y;
    return pixels > SMALL_PIXELS ? LARGE : findMSB(pixels - 1 | 3) - 1;
}

// Snaps and orients a triangle, unless it needs clipping, which makes it large.
uint set_up(Triangle triangle, out ScreenTriangle t) {
    t = screen_triangle(snap(triangle.clip[0]), snap(triangle.clip[1]), snap(triangle.clip[2]));
    if (needs_clipping(triangle))
        return LARGE;
    ivec2 lower = lower_corner(t), upper = upper_corner(t);
    if (!orient(t, PLACEMENT(triangle.placement).flags) || any(equal(next_cell(lower), next_cell(upper))))
        return COVERS_NOTHING;
    return size_class(unclamped_next_cell(lower), unclamped_next_cell(upper));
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
    return Work(size, filled ? COUNTERS.queues[QUEUE_CLUSTERS(phase, LIST)].count * CLUSTER_TRIANGLES : count, filled);
}

// 0 for none. If the queue filled, the triangle can be of any size.
uint id_in(Work work, uint number) {
    if (number >= work.count)
        return 0;
    if (!work.filled)
        return frame.raster.triangles.at[SIZE_QUEUE(work.size).first + number];
    uint last = visible_cluster(number / CLUSTER_TRIANGLES).id, triangle = number % CLUSTER_TRIANGLES;
    return triangle <= (last & TRIANGLE_MASK) ? last & ~TRIANGLE_MASK | triangle : 0;
}

#endif
