// The resolve by tiles. A subgroup lists what its tile has to shade in shared memory, and shades whenever it has an
// entry for each lane. So its lanes stay full under MSAA and at any rate, with no pass to classify the picture.
#version 460
#include "render/compute.glsl"

const bool ONE_MATERIAL_AT_A_TIME = false;
#include "render/rate/roles.glsl"
#include "render/resolve/fragment.glsl"
#include "render/shading/triangle.glsl"

#define TILE_VIEW gl_WorkGroupID.z

const uint ROUNDS = RESOLVE_TILE_SIDE * RESOLVE_TILE_SIDE / SUBGROUP_SIZE, RING = (MSAA ? 8 : 2) * SUBGROUP_SIZE;

shared uvec2 entries[GROUP_SUBGROUPS][RING]; // the ID; then the pixel's number in the tile, above its samples

uvec2 pixel_of(uint number) {
    uvec2 bits = uvec2(number, number >> 1);
    return uvec2(subgroup_in_dispatch(), gl_WorkGroupID.y) * RESOLVE_TILE_SIDE + (bits & 1 | bits >> 1 & 2 | bits >> 2 & 4 | bits >> 3 & 8);
}

// Returns how many entries it added.
uint list_pixels(uint number, uint end) {
    uvec2 pixel = pixel_of(number);
    uvec4 ids = uvec4(0);
    uint leaders = 0;
    if (in_picture(pixel)) {
        uint role = material_role(TILE_VIEW, pixel);
        if (role == ROLE_FULL || role == ROLE_PRIMARY)
            ids = ids_to_shade(load_ids(TILE_VIEW, pixel), role);
        leaders = leaders_of(ids);
        store_leaders(TILE_VIEW, pixel, leaders);
    }
    [[unroll]] for (uint i = 0; i < SAMPLES && FORWARD_ROUTE; i++)
        if ((leaders & 1u << i) != 0 && !is_resolved(ids[i]))
            leaders ^= 1u << i;

    uvec2 lanes = ballot(leaders != 0);
    uint at = end + (MSAA ? subgroupExclusiveAdd(bitCount(leaders)) : lanes_before(lanes));
    [[unroll]] for (uint i = 0; i < SAMPLES; i++)
        if ((leaders & 1u << i) != 0)
            entries[subgroup_in_group()][at++ % RING] = uvec2(ids[i], number << 4 | samples_showing(ids, ids[i]));
    return MSAA ? subgroupBroadcast(at, SUBGROUP_SIZE - 1) - end : lane_count(lanes);
}

void main() {
    uint round = 0, begin = 0, end = 0;
    [[dont_unroll]] do {
        if (round < ROUNDS && end - begin < SUBGROUP_SIZE) [[dont_unroll]] do {
            end += list_pixels(round++ * SUBGROUP_SIZE + LANE, end);
        } while (round < ROUNDS && end - begin < SUBGROUP_SIZE);
        subgroup_sync();
        uvec2 entry = entries[subgroup_in_group()][(begin + LANE) % RING];
        subgroup_sync();
        if (begin + LANE < end) {
            Fragment fragment = interpolate(load_triangle(entry.x), pixel_of(entry.y >> 4));
            store_shaded(evaluate_material(fragment), fragment, entry.y & 0xFu);
        }
        begin = min(begin + SUBGROUP_SIZE, end);
    } while (round < ROUNDS || begin < end);
}
