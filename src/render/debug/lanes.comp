// Counts fragments, and the helper lanes of their quads. VARIANT is the resolve's mode, whose rounds are counted here
// unless it has lists. For tiles, a workgroup is one.
#version 460
#include "render/shared/screen.glsl"

#include "render/debug/ids.glsl"

// Returns how many fragments the resolve shades.
uint count_pixel(uvec2 pixel) {
    Quad quad = load_quad(SCREEN_VIEW, pixel, false);
    uvec4 ids = load_ids(SCREEN_VIEW, pixel);
    uint leaders = leaders_of(ids), fragments = bitCount(leaders), resolved = 0;
    uint helpers = 0, forward_helpers = 0, forward_lanes = 0;
    if (leaders != 0) [[dont_unroll]]
        do {
            uint id = pick(ids, take_bit(leaders)), pixels = pixels_showing(quad, id);
            uint idle = leads_quad(pixels, pixel) ? 4 - bitCount(pixels) : 0;
            forward_helpers += idle;
            helpers += is_shaded_in_quads(id) ? idle : 0;
            forward_lanes += is_shaded_forward(id) ? 1 + idle : 0;
            resolved += uint(!is_shaded_forward(id));
        } while (MSAA && leaders != 0);

    uvec3 covered = subgroupAdd(uvec3(fragments != 0, fragments, fragments - resolved));
    uvec3 lanes = subgroupAdd(uvec3(helpers, forward_helpers, forward_lanes));
    uint rounds = VARIANT == RESOLVE_SCREEN ? subgroupMax(resolved) : 0;
    if (subgroupElect() && covered.x != 0) {
        atomicAdd(TALLIES.covered_pixels, covered.x);
        atomicAdd(TALLIES.fragments, covered.y);
        atomicAdd(TALLIES.forward_fragments, covered.z);
        atomicAdd(TALLIES.helper_lanes, lanes.x);
        atomicAdd(TALLIES.forward_helper_lanes, lanes.y);
        atomicAdd(TALLIES.forward_lanes, lanes.z);
        atomicAdd(TALLIES.resolve_rounds, rounds);
    }
    return resolved;
}

shared uint tile_entries;

void main() {
    uint resolved = in_picture(screen_pixel()) ? count_pixel(screen_pixel()) : 0;
    if (VARIANT != RESOLVE_TILES)
        return;
    if (thread_in_group() == 0)
        tile_entries = 0;
    barrier();
    atomicAdd(tile_entries, resolved);
    barrier();
    if (thread_in_group() == 0 && tile_entries != 0)
        atomicAdd(TALLIES.resolve_rounds, divide_up(tile_entries, SUBGROUP_SIZE));
}
