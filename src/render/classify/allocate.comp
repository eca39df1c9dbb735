// Gives each placement its part of its shader's list. The last subgroup to finish lays the lists end to end.
#version 460
#include "render/compute.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer CoherentLists {
    PixelLists all;
};

#define LISTS CoherentLists(frame.classify.lists).all

void allocate(uint placement, bool exists) {
    uint count = exists ? WRITABLE(uint, frame.classify.cursors).at[placement] : 0;
    uint shader = count != 0 ? byte_of(PLACEMENT(placement).flags, 3) : ~0u;
    for (uvec2 pending = ballot(count != 0); any_left(pending);) {
        uvec2 rest = pending;
        uint leader = take_lane(rest), start;
        bool same = shader == subgroupBroadcast(shader, leader);
        uint before = subgroupExclusiveAdd(same ? count : 0), total = subgroupAdd(same ? count : 0);
        if (LANE == leader)
            start = atomicAdd(LISTS.lists[shader].count, total);
        start = subgroupBroadcast(start, leader);
        if (same)
            WRITABLE(uint, frame.classify.cursors).at[placement] = start + before;
        pending &= ~ballot(same);
    }
}

void lay_out_lists() {
    uint first = 0;
    for (uint shader = LANE; shader - LANE < MAX_SHADERS; shader += SUBGROUP_SIZE) {
        uint count = shader < MAX_SHADERS ? LISTS.lists[shader].count : 0;
        // A dispatch is sure of only 65535 workgroups in a row.
        uint groups = divide_up(count, RESOLVE_GROUP_SIZE), rows = max(divide_up(groups, 65535), 1);
        PixelList list = PixelList(uint[](divide_up(groups, rows), rows, 1), count, first + subgroupExclusiveAdd(count));
        if (shader < MAX_SHADERS)
            LISTS.lists[shader] = list;
        first += subgroupAdd(count);
    }
}

void main() {
    uint count = min(COUNTERS.placements, frame.cull.placement_capacity);
    uint working = clamp(divide_up(count, SUBGROUP_SIZE), 1, subgroups_in_dispatch());
    if (subgroup_in_dispatch() >= working)
        return;
    for (uint first = subgroup_in_dispatch() * SUBGROUP_SIZE; first < count; first += working * SUBGROUP_SIZE)
        allocate(first + LANE, first + LANE < count);

    memoryBarrierBuffer();
    subgroupBarrier();
    bool is_last = subgroupElect() && atomicAdd(LISTS.finished_groups, 1) == working - 1;
    if (subgroupAny(is_last)) {
        memoryBarrierBuffer();
        lay_out_lists();
    }
}
