// Where the cameras' samples lie in the sun's maps. A caster that is above none of them need not be drawn.
//
// Each map has a pyramid of cells, packed in one square. A cell holds the complement of its lowest receiver's depth, so
// 0 means that it has none.
#ifndef CULL_RECEIVERS_GLSL
#define CULL_RECEIVERS_GLSL

#include "render/shared/common.glsl"

uint receiver_index(uint map, uint level, uvec2 cell) {
    uint side = frame.light.sun.receiver_side;
    uvec2 at = side / 2 + cell >> level;
    return (map * side + at.y) * side + at.x;
}

// Heights are rounded down, so that few of a cell's receivers have anything new to tell.
void mark_receiver(uint map, vec3 at) {
    const float HEIGHT_STEP = 4;
    uvec2 cell = uvec2(clamp(ivec2(at.xy), 0, int(frame.light.sun.maps.side) - 1)) / CASCADE_STEP;
    uint lowest = ~floatBitsToUint(abs(max(floor(at.z / HEIGHT_STEP - 0.5) * HEIGHT_STEP / DEPTH_SPAN, 0)));
    uint index = receiver_index(map, 0, cell), level = 0;
    if (lowest <= WRITABLE(uint, frame.light.sun.receivers).at[index])
        return;
    uvec2 first = subgroupBroadcastFirst(uvec2(index, lowest));
    bool repeats = index == first.x && lowest <= first.y;
    bool speaks = subgroupElect() || !repeats;
    if (!speaks)
        return;
    // Whoever lowers a cell goes on to the one above it.
    bool lowered;
    do {
        lowered =
            atomicMax(WRITABLE(uint, frame.light.sun.receivers).at[receiver_index(map, level, cell)], lowest) < lowest;
    } while (lowered && frame.light.sun.receiver_side >> ++level > 1);
}

// Of a caster over those texels, with that nearest depth. A receiver reads its own cell and the eight around it.
bool is_over_a_receiver(uint map, ivec2 begin, ivec2 end, float depth) {
    uvec2 first = max(begin / CASCADE_STEP - 1, 0);
    uvec2 last = min((end - 1) / CASCADE_STEP + 1, frame.light.sun.receiver_side / 2 - 1);
    uint level = findMSB(max(max(last.x - first.x, last.y - first.y), 2) - 1), lowest = 0; // then 3 x 3 cells hold it
    [[unroll]] for (uint i = 0; i < 9; i++)
        lowest = max(lowest, frame.light.sun.receivers
                                 .at[receiver_index(map, level, min(first + (uvec2(i % 3, i / 3) << level), last))]);
    return floatBitsToUint(depth) >= ~lowest;
}

#endif
