// Gathers a subgroup's triangles in shared memory, and sends them to their queues in batches. Atomics on one address
// take about a nanosecond each, in turn, so there is time for one a batch and no more.
#ifndef RASTER_OUTBOX_GLSL
#define RASTER_OUTBOX_GLSL

#include "render/raster/sizes.glsl"

// The smallest size is by far the commonest.
const uint BATCH = CPU ? 64 : SUBGROUP_SIZE, FIRST_BATCH = 8 * BATCH;

shared uint outbox[GROUP_SUBGROUPS][FIRST_BATCH - BATCH + SIZE_CLASSES * (BATCH + SUBGROUP_SIZE)];
shared uint outbox_counts[GROUP_SUBGROUPS][SIZE_CLASSES];

#define OUTBOX(size, index) outbox[subgroup_in_group()][(LARGE - (size)) * (BATCH + SUBGROUP_SIZE) + (index)]
#define OUTBOX_COUNT(size) outbox_counts[subgroup_in_group()][size]

void open_outbox() {
    for (uint size = LANE; size < SIZE_CLASSES; size += SUBGROUP_SIZE)
        OUTBOX_COUNT(size) = 0;
    subgroup_sync();
}

// Each lane may name a different size, or none. Everything that waits for those sizes is sent.
void send(bool names_one, uint size) {
    subgroup_sync();
    uint count = names_one ? OUTBOX_COUNT(size) : 0, first;
    if (count != 0) {
        first = atomicAdd(WRITABLE_COUNTERS.queues[QUEUE_TRIANGLES(phase, LIST, size)].count, count);
        // The small sizes share a dispatch, with a lane a triangle.
        uint per_subgroup = size == LARGE ? 1 : SUBGROUP_SIZE;
        grow_dispatch(QUEUE_TRIANGLES(phase, LIST, size == LARGE ? LARGE : 0), divide_up(first, per_subgroup),
                      divide_up(first + count, per_subgroup));
        OUTBOX_COUNT(size) = 0;
    }
    uvec2 lanes = ballot(count != 0);
    if (any_left(lanes)) do {
        uvec3 batch = subgroupBroadcast(uvec3(size, first, count), take_lane(lanes));
        TriangleQueue queue = SIZE_QUEUE(batch.x);
        for (uint i = LANE; i < batch.z && batch.y + i < queue.capacity; i += SUBGROUP_SIZE)
            WRITABLE(uint, frame.raster.triangles).at[queue.first + batch.y + i] = OUTBOX(batch.x, i);
    } while (any_left(lanes));
    subgroup_sync();
}

// For all lanes together. A size past LARGE queues nothing.
void queue_triangle(uint size, uint id) {
    bool fills = false;
    if (size <= LARGE) {
        uint place = atomicAdd(OUTBOX_COUNT(size), 1);
        OUTBOX(size, place) = id;
        fills = place + 1 == (size == 0 ? FIRST_BATCH : BATCH);
    }
    if (subgroupAny(fills))
        send(fills, size);
}

void close_outbox() {
    [[unroll]] for (uint first = 0; first < SIZE_CLASSES; first += SUBGROUP_SIZE)
        send(first + LANE < SIZE_CLASSES, first + LANE);
}

#endif
