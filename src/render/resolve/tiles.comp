// The resolve by tiles. A workgroup lists what its tile has to shade in shared memory, then shades the list. So lanes
// stay full under MSAA and at any rate, with no pass to classify the picture.
#version 460
#include "render/target/screen.glsl"

const bool ONE_MATERIAL_AT_A_TIME = false;
#include "render/rate/roles.glsl"
#include "render/resolve/fragment.glsl"
#include "render/shading/triangle.glsl"

const uint TILE_PIXELS = RESOLVE_TILE_SIDE * RESOLVE_TILE_SIDE;

shared uvec2 entries[TILE_PIXELS * (MSAA ? 4 : 1)]; // the ID; then the pixel's number in the tile, above its samples
shared uint entry_count;

uvec2 pixel_of(uint number) {
    return gl_WorkGroupID.xy * RESOLVE_TILE_SIDE + morton_pixel(number);
}

void list_pixel(uint number) {
    uvec2 pixel = pixel_of(number);
    uvec4 ids = uvec4(0);
    uint leaders = 0;
    if (in_picture(pixel)) {
        uint role = material_role(SCREEN_VIEW, pixel);
        if (role == ROLE_FULL || role == ROLE_PRIMARY)
            ids = ids_to_shade(load_ids(SCREEN_VIEW, pixel), role);
        leaders = leaders_of(ids);
        store_leaders(SCREEN_VIEW, pixel, leaders);
    }
    [[unroll]] for (uint i = 0; i < SAMPLES && FORWARD_ROUTE; i++)
        if ((leaders & 1u << i) != 0 && !is_resolved(ids[i]))
            leaders ^= 1u << i;

    uint count = bitCount(leaders), first = 0;
    uint before = MSAA ? subgroupExclusiveAdd(count) : lanes_before(ballot(count != 0));
    if (LANE == SUBGROUP_SIZE - 1)
        first = atomicAdd(entry_count, before + count);
    uint at = subgroupBroadcast(first, SUBGROUP_SIZE - 1) + before;
    [[unroll]] for (uint i = 0; i < SAMPLES; i++)
        if ((leaders & 1u << i) != 0)
            entries[at++] = uvec2(ids[i], number << 4 | samples_showing(ids, ids[i]));
}

void main() {
    entry_count = 0;
    barrier();
    uint number = thread_in_group();
    do {
        list_pixel(number);
    } while ((number += GROUP_SIZE) < TILE_PIXELS);
    barrier();

    uint count = entry_count, at = thread_in_group();
    if (at < count) [[dont_unroll]] do {
        uvec2 entry = entries[at];
        Fragment fragment = interpolate(load_triangle(entry.x), pixel_of(entry.y >> 4));
        Surface surface = evaluate_material(fragment);
        store_shaded(surface, fragment, entry.y & 0xFu);
    } while ((at += GROUP_SIZE) < count);
}
