// Gives each placement its part of its shader's list for each light class. The last subgroup to finish lays the lists
// end to end.
#version 460
#include "render/shared/compute.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer CoherentLists {
    PixelLists all;
};

#define PIXEL_LISTS CoherentLists(frame.classify.lists).all

void allocate(uint key, bool exists) {
    uint count = exists ? WRITABLE(uint, frame.classify.cursors).at[key] : 0;
    uint index = count != 0 ? LIST_OF(byte_of(PLACEMENT(key / LIGHT_CLASSES).flags, 3), key % LIGHT_CLASSES) : ~0u;
    for (uvec2 pending = ballot(count != 0); any_left(pending);) {
        uvec2 rest = pending;
        uint leader = take_lane(rest), start;
        bool same = index == subgroupBroadcast(index, leader);
        uint before = subgroupExclusiveAdd(same ? count : 0), total = subgroupAdd(same ? count : 0);
        if (LANE == leader)
            start = atomicAdd(PIXEL_LISTS.lists[index].count, total);
        start = subgroupBroadcast(start, leader);
        if (same)
            WRITABLE(uint, frame.classify.cursors).at[key] = start + before;
        pending &= ~ballot(same);
    }
}

void lay_out_lists() {
    uint first = 0;
    for (uint index = LANE; index - LANE < MAX_LISTS; index += SUBGROUP_SIZE) {
        uint count = index < MAX_LISTS ? PIXEL_LISTS.lists[index].count : 0;
        // A dispatch is sure of only 65535 workgroups in a row.
        uint groups = divide_up(count, RESOLVE_GROUP_SIZE), rows = max(divide_up(groups, 65535), 1);
        PixelList list =
            PixelList(uint[](divide_up(groups, rows), rows, 1), count, first + subgroupExclusiveAdd(count));
        if (index < MAX_LISTS)
            PIXEL_LISTS.lists[index] = list;
        first += subgroupAdd(count);
    }
}

void main() {
    uint count = min(COUNTERS.queues[QUEUE_PLACEMENTS].count, frame.cull.placement_capacity) * LIGHT_CLASSES;
    uint working = clamp(divide_up(count, SUBGROUP_SIZE), 1, subgroups_in_dispatch());
    if (subgroup_in_dispatch() >= working)
        return;
    for (uint first = subgroup_in_dispatch() * SUBGROUP_SIZE; first < count; first += working * SUBGROUP_SIZE)
        allocate(first + LANE, first + LANE < count);

    memoryBarrierBuffer();
    subgroupBarrier();
    bool is_last = subgroupElect() && atomicAdd(PIXEL_LISTS.finished_groups, 1) == working - 1;
    if (subgroupAny(is_last)) {
        memoryBarrierBuffer();
        lay_out_lists();
    }
}
