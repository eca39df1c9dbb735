// The queues of triangles, sorted by size so that the lanes of a subgroup have about the same work.
#ifndef RASTER_SIZES_GLSL
#define RASTER_SIZES_GLSL

#include "render/raster/triangle.glsl"

const uint LARGE = SIZE_CLASSES - 1, HUGE = LARGE + 1, COVERS_NOTHING = HUGE + 1;
// The most pixels in the box of a triangle of size 0, and of any that one thread draws.
const int TINY_PIXELS = 4, SMALL_PIXELS = MSAA ? 32 : 64;

// Of a triangle no wider than a compact cluster.
uint size_class(PixelBox box) {
    return pixels_in(box) > SMALL_PIXELS ? LARGE : findMSB(pixels_in(box) - 1 | TINY_PIXELS - 1) - 1;
}

ScreenTriangle snap(Triangle triangle) {
    return screen_triangle(snap(triangle.clip[0]), snap(triangle.clip[1]), snap(triangle.clip[2]));
}

// One that needs clipping is huge. The size depends on the triangle alone, so two copies of it are drawn the same way
// and tie in depth.
uint size_of(Triangle triangle) {
    if (needs_clipping(triangle))
        return HUGE;
    ScreenTriangle t = snap(triangle);
    PixelBox box = pixel_box(t);
    ivec2 extent = upper_corner(t) - lower_corner(t);
    int side = max(extent.x, extent.y) / SUBPIXELS;
    if (!orient(t, PLACEMENT(triangle.placement).flags) || !box.has_samples)
        return COVERS_NOTHING;
    return pixels_in(box) > LARGE_PIXELS || side > LARGE_SIDE ? HUGE : side > COMPACT_SIDE ? LARGE : size_class(box);
}

// For a triangle that a filter kept.
ScreenTriangle snap_and_orient(Triangle triangle) {
    ScreenTriangle t = snap(triangle);
    orient(t, FLAG_TWO_SIDED);
    return t;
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

// 0 for none.
uint id_in(Work work, uint number) {
    if (number >= work.count)
        return 0;
    if (!work.filled)
        return frame.raster.triangles.at[SIZE_QUEUE(work.size).first + number];
    uint cluster = number / CLUSTER_TRIANGLES, triangle = number % CLUSTER_TRIANGLES;
    uint compact_count = COUNTERS.queues[QUEUE_COMPACT(phase, LIST)].count;
    uint last = cluster < compact_count ? frame.cull.compact.at[cluster_entry(cluster)].id
                                        : wide_cluster(cluster - compact_count);
    uint id = last & ~TRIANGLE_MASK | min(triangle, last & TRIANGLE_MASK);
    return id % CLUSTER_TRIANGLES == triangle && size_of(load_triangle(id)) == work.size ? id : 0;
}

#endif
