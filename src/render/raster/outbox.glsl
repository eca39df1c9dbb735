// Gathers triangles in registers, and sends a subgroup's to their queues together. Atomics on one address take about a
// nanosecond each, in turn, so there is time for one a batch and no more.
#ifndef RASTER_OUTBOX_GLSL
#define RASTER_OUTBOX_GLSL

#include "render/raster/sizes.glsl"

const uint OUTBOX_DEPTH = 4;

// A tag is a triangle's rank among the outbox's of its size, above that size.
const uint NO_TAG = 7;
uvec4 outbox_ids = uvec4(0), outbox_tags = uvec4(NO_TAG);

shared uint outbox_counts[GROUP_SUBGROUPS][SIZE_CLASSES];
#define OUTBOX_COUNT(size) outbox_counts[subgroup_in_group()][size]

// These four are for all lanes together.
void empty_outbox() {
    outbox_tags = uvec4(NO_TAG);
    if (LANE < SIZE_CLASSES)
        OUTBOX_COUNT(LANE) = 0;
    if (FEW_LANES && SUBGROUP_SIZE + LANE < SIZE_CLASSES)
        OUTBOX_COUNT(SUBGROUP_SIZE + LANE) = 0;
    subgroup_sync();
}

// Lane s looks after size `least` + s.
void send_sizes(uint least) {
    uint own_size = min(least + LANE, LARGE), count = least + LANE < SIZE_CLASSES ? OUTBOX_COUNT(own_size) : 0, first = 0;
    if (count != 0)
        first = atomicAdd(WRITABLE_COUNTERS.queues[QUEUE_TRIANGLES(phase, LIST, own_size)].count, count);
    TriangleQueue queue = SIZE_QUEUE(own_size);
    uvec2 start_and_room = uvec2(queue.first + first, count != 0 ? queue.capacity - min(first, queue.capacity) : 0);

    [[unroll]] for (uint i = 0; i < OUTBOX_DEPTH; i++) {
        uint size = outbox_tags[i] % 8, rank = outbox_tags[i] / 8;
        uvec2 run = subgroupShuffle(start_and_room, size % SUBGROUP_SIZE);
        if (rank < run.y && (!FEW_LANES || size - least < SUBGROUP_SIZE))
            WRITABLE(uint, frame.raster.triangles).at[run.x + rank] = outbox_ids[i];
    }
}

void send_outbox() {
    subgroup_sync();
    send_sizes(0);
    if (FEW_LANES)
        send_sizes(SUBGROUP_SIZE);
    empty_outbox();
}

// A size past LARGE queues nothing.
void queue_triangle(uint size, uint id) {
    if (size <= LARGE) {
        outbox_ids = uvec4(id, outbox_ids.xyz);
        outbox_tags = uvec4(8 * atomicAdd(OUTBOX_COUNT(size), 1) + size, outbox_tags.xyz);
    }
    if (subgroupAny(outbox_tags[OUTBOX_DEPTH - 1] != NO_TAG))
        send_outbox();
}

#endif
