// The resolve by tiles. A subgroup scans its tile until it has a triangle in a pixel for each lane to shade. So lanes
// stay full under MSAA and at any rate, with no pass to classify the picture.
#ifndef RESOLVE_TILES_GLSL
#define RESOLVE_TILES_GLSL

#include "render/shared/roles.glsl"
#include "render/shared/screen.glsl"

const uint TILE_PIXELS = RESOLVE_TILE_WIDTH * RESOLVE_TILE_HEIGHT;

// The ID; then the pixel's number in the tile, above its samples.
shared uvec2 found[GROUP_SUBGROUPS][VARIANT == RESOLVE_TILES ? (SAMPLES + 1) * SUBGROUP_SIZE : 1];
#define FOUND found[subgroup_in_group()]

struct TileScan {
    uint scanned, found;
};

uvec2 pixel_in_tile(uint number) {
    return uvec2(subgroup_in_dispatch() * RESOLVE_TILE_WIDTH, gl_WorkGroupID.y * RESOLVE_TILE_HEIGHT) +
           morton_pixel(number);
}

void scan_pixels(inout TileScan scan) {
    uint number = scan.scanned + LANE, leaders = 0;
    uvec2 pixel = pixel_in_tile(number);
    uvec4 ids = uvec4(0);
    if (in_picture(pixel)) {
        uint role = material_role(SCREEN_VIEW, pixel);
        if (role == ROLE_FULL || role == ROLE_PRIMARY)
            ids = ids_to_shade(load_ids(SCREEN_VIEW, pixel), role);
        leaders = leaders_of(ids);
        store_leaders(SCREEN_VIEW, pixel, leaders);
    }
    [[unroll]] for (uint i = 0; i < SAMPLES; i++) {
        bool wanted = (leaders & 1u << i) != 0 && is_resolved(ids[i]);
        uvec2 lanes = ballot(wanted);
        if (wanted)
            FOUND[scan.found + lanes_before(lanes)] = uvec2(ids[i], number << 4 | samples_showing(ids, ids[i]));
        scan.found += lane_count(lanes);
    }
    scan.scanned += SUBGROUP_SIZE;
}

// For all lanes together. Those that get nothing get an ID of 0.
uvec2 take_from_tile(inout TileScan scan, out bool more) {
    if (scan.found < SUBGROUP_SIZE && scan.scanned < TILE_PIXELS)
        do {
            scan_pixels(scan);
        } while (scan.found < SUBGROUP_SIZE && scan.scanned < TILE_PIXELS);
    subgroup_sync();
    uint count = min(scan.found, SUBGROUP_SIZE);
    scan.found -= count;
    uvec2 entry = LANE < count ? FOUND[scan.found + LANE] : uvec2(0);
    subgroup_sync();
    more = scan.found != 0 || scan.scanned < TILE_PIXELS;
    return entry;
}

#endif
