// Moves culling's records as 16-byte words. Left to itself, a compiler makes a load or a store for each member.
#ifndef CULL_RECORDS_GLSL
#define CULL_RECORDS_GLSL

#include "render/shared/heap.glsl"

Placement load_placement(uint index) {
    uvec4 words[8];
    [[unroll]] for (uint i = 0; i < 8; i++)
        words[i] = POINTER(uvec4)(frame.cull.placements).at[WITHIN_BUFFER(8 * index, 16) + i];
    return Placement(mat4(uintBitsToFloat(words[0]), uintBitsToFloat(words[1]), uintBitsToFloat(words[2]),
                          uintBitsToFloat(words[3])),
                     words[4].x, words[4].y, words[4].z, words[4].w, words[5].x, words[5].y, words[5].z,
                     uintBitsToFloat(words[5].w), uintBitsToFloat(words[6]), words[7].x, words[7].y, words[7].z,
                     words[7].w);
}

void store_placement(uint index, Placement p) {
    uvec4 words[8] = {floatBitsToUint(p.clip_from_object[0]),
                      floatBitsToUint(p.clip_from_object[1]),
                      floatBitsToUint(p.clip_from_object[2]),
                      floatBitsToUint(p.clip_from_object[3]),
                      uvec4(p.draw, p.view, p.flags, p.material),
                      uvec4(p.attributes, p.slot_group, p.slot_offset, floatBitsToUint(p.lod_scale)),
                      floatBitsToUint(p.eye),
                      uvec4(p.clusters, p.nodes, p.begin, p.end)};
    [[unroll]] for (uint i = 0; i < 8; i++)
        WRITABLE(uvec4, frame.cull.placements).at[8 * index + i] = words[i];
}

#endif
