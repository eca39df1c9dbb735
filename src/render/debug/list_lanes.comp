// Counts the times that a subgroup ran through a shader, to shade the pixel lists.
#version 460
#include "render/shared/compute.glsl"

#include "render/debug/ids.glsl"

// Each entry that leads a quad takes four lanes.
uint quad_rounds(uvec2 entry, bool exists) {
    uvec2 pixel = uvec2(entry.y >> 4 & 0x3FFFu, entry.y >> 18);
    uint pixels = pixels_showing(load_quad(PLACEMENT_OF_ID(entry.x).view, pixel, false), entry.x);
    return divide_up(4 * lane_count(ballot(exists && leads_quad(pixels, pixel))), SUBGROUP_SIZE);
}

// For the entries from `first` on, which one subgroup shades.
uint rounds_for(PixelList list, uint first) {
    // Lanes past the end repeat the last entry.
    uvec2 entry = frame.classify.entries.at[list.first + min(first + LANE, list.count - 1)];
    return subgroupAny(is_shaded_in_quads(entry.x)) ? quad_rounds(entry, first + LANE < list.count) : 1;
}

void main() {
    uint rounds = 0, index = 0;
    do {
        PixelList list = frame.classify.lists.at[0].lists[index];
        uint first = subgroup_in_dispatch() * SUBGROUP_SIZE;
        if (first < list.count)
            do {
                rounds += rounds_for(list, first);
                first += subgroups_in_dispatch() * SUBGROUP_SIZE;
            } while (first < list.count);
    } while (++index < MAX_LISTS);
    if (subgroupElect())
        atomicAdd(TALLIES.resolve_rounds, rounds);
}
