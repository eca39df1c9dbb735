// Gathers triangles in registers, and sends a subgroup's to their queues together. Atomics on one address take about a
// nanosecond each, in turn, so there is time for one a batch and no more.
#ifndef RASTER_OUTBOX_GLSL
#define RASTER_OUTBOX_GLSL

#include "render/raster/sizes.glsl"

const uint OUTBOX_DEPTH = 4;

uvec4 outbox_ids = uvec4(0);
uint outbox_sizes = 0; // four bits each: the size plus one

// A count for each size, three to a word.
const int COUNT_BITS = 10;

uvec2 one_of_size(uint size) {
    return size < 3 ? uvec2(1u << COUNT_BITS * size, 0) : uvec2(0, 1u << COUNT_BITS * (size - 3));
}

uint count_of_size(uvec2 counts, uint size) {
    return (size < 3 ? counts.x >> COUNT_BITS * size : counts.y >> COUNT_BITS * (size - 3)) & (1u << COUNT_BITS) - 1;
}

// For all lanes together.
void send_outbox() {
    uvec2 own = uvec2(0);
    [[unroll]] for (uint i = 0; i < OUTBOX_DEPTH; i++)
        if ((outbox_sizes >> 4 * i & 15) != 0)
            own += one_of_size((outbox_sizes >> 4 * i & 15) - 1);
    uvec2 before = subgroupExclusiveAdd(own), totals = subgroupBroadcast(before + own, SUBGROUP_SIZE - 1);
    // Lane s looks after size s.
    uint first, count = LANE < SIZE_CLASSES ? count_of_size(totals, LANE) : 0;
    if (count != 0)
        first = atomicAdd(WRITABLE_COUNTERS.queues[QUEUE_TRIANGLES(phase, LIST, LANE)].count, count);

    [[unroll]] for (uint i = 0; i < OUTBOX_DEPTH; i++) {
        uint tag = outbox_sizes >> 4 * i & 15, size = max(tag, 1) - 1;
        uint place = subgroupShuffle(first, size) + count_of_size(before, size);
        if (tag != 0 && place < SIZE_QUEUE(size).capacity)
            WRITABLE(uint, frame.raster.triangles).at[SIZE_QUEUE(size).first + place] = outbox_ids[i];
        before += tag != 0 ? one_of_size(size) : uvec2(0);
    }
    outbox_sizes = 0;
}

// For all lanes together. A size past LARGE queues nothing.
void queue_triangle(uint size, uint id) {
    if (size <= LARGE) {
        outbox_ids = uvec4(id, outbox_ids.xyz);
        outbox_sizes = outbox_sizes << 4 | size + 1;
    }
    if (subgroupAny(outbox_sizes >> 4 * (OUTBOX_DEPTH - 1) != 0))
        send_outbox();
}

#endif
