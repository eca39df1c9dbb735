// Counts the times that a subgroup ran through a shader, to shade the pixel lists. VARIANT is the RESOLVE_ mode.
#version 460
#include "render/compute.glsl"

#include "render/debug/ids.glsl"

// For the entries from `first` on, which one subgroup shades. Scalarised, it goes round once for each draw.
uint rounds_for(PixelList list, uint first) {
    if (VARIANT != RESOLVE_SCALARIZED)
        return 1;
    // Lanes past the end repeat the last entry.
    uint placement = placement_of(slot_of(frame.classify.entries.at[list.first + min(first + LANE, list.count - 1)].x));
    uint rounds = 0;
    do {
        placement = placement == subgroupMin(placement) ? ~0u : placement;
        rounds++;
    } while (subgroupAny(placement != ~0u));
    return rounds;
}

void main() {
    uint rounds = 0, index = 0;
    do {
        PixelList list = frame.classify.lists.at[0].lists[index];
        uint first = subgroup_in_dispatch() * SUBGROUP_SIZE;
        if (first < list.count) do {
            rounds += rounds_for(list, first);
            first += subgroups_in_dispatch() * SUBGROUP_SIZE;
        } while (first < list.count);
    } while (++index < MAX_LISTS);
    if (subgroupElect())
        atomicAdd(TALLIES.resolve_rounds, rounds);
}
