// A workgroup tests every light against one tile or one slice of the view that its z names, and writes its mask.
// The rows of workgroups past the picture's tiles take the slices.
#version 460
#include "render/light/local/froxels.glsl"
#include "render/shared/compute.glsl"

#define OWN_VIEW gl_WorkGroupID.z

// Stands for an unlimited range, and has a finite square.
const float UNLIMITED = 1e18;

shared uint slice_groups[FROXEL_SLICES];
shared uint words[GROUP_SIZE / 32];

// The part of a ball that a light's cone covers.
struct Sector {
    vec3 apex, axis;
    float radius, cosine, sine;
};

Sector sector_of(Light light) {
    vec3 apex = light_position(light, OWN_VIEW);
    float cosine = light.cone_scale > 0 ? -light.cone_offset / light.cone_scale - 1e-5 : -1;
    float radius = 1 / max(light.inverse_range, 1 / UNLIMITED);
    return Sector(apex, light.direction, radius, cosine, sqrt(max(1 - cosine * cosine, 0)));
}

// The farthest that it goes along a unit vector, with a margin for rounding.
float reach_along(Sector sector, vec3 way) {
    float cosine = dot(way, sector.axis), sine = sqrt(max(1 - cosine * cosine, 0));
    float share = cosine >= sector.cosine ? 1 : max(cosine * sector.cosine + sine * sector.sine + 1e-3, 0);
    return dot(way, sector.apex) + sector.radius * share + 1e-4 * sum3(abs(sector.apex));
}

// The least and the greatest, along the view axis.
vec2 distances_of(Sector sector) {
    return vec2(-reach_along(sector, -VIEW(OWN_VIEW).forward), reach_along(sector, VIEW(OWN_VIEW).forward));
}

struct Tile {
    vec4 planes[4]; // inside where dot(xyz, point) + w >= 0
    vec3 origin, axis;
    float radius, spread; // of a cone around its axis
};

Tile tile_at(uvec2 tile) {
    vec2 lower = vec2(tile * FROXEL_SIDE), upper = lower + FROXEL_SIDE, middle = (lower + upper) / 2;
    mat4 rows = transpose(VIEW(OWN_VIEW).clip_from_world);
    vec4 ndc = vec4(ndc_of(lower), ndc_of(upper));
    Tile t;
    t.planes = vec4[](rows[0] - ndc.x * rows[3], rows[1] - ndc.y * rows[3], ndc.z * rows[3] - rows[0],
                      ndc.w * rows[3] - rows[1]);
    [[unroll]] for (int i = 0; i < 4; i++)
        t.planes[i] /= length(t.planes[i].xyz);

    bool orthographic = VIEW(OWN_VIEW).orthographic != 0;
    float half_diagonal = pixel_size_at(OWN_VIEW, 1) * (0.71 * FROXEL_SIDE);
    t.origin = point_at(OWN_VIEW, middle, 0);
    t.axis = orthographic ? VIEW(OWN_VIEW).forward : normalize(point_at(OWN_VIEW, middle, 1));
    t.radius = orthographic ? half_diagonal : 0;
    t.spread = orthographic ? 0 : half_diagonal;
    return t;
}

// Narrows the distances to those at which the light's ball meets the tile. False if it does not.
bool meets(Tile tile, Sector sector, inout vec2 distances) {
    bool inside = distances.y >= 0;
    [[unroll]] for (int i = 0; i < 4; i++)
        inside = inside && reach_along(sector, tile.planes[i].xyz) + tile.planes[i].w >= 0;

    vec3 center = sector.apex - tile.origin;
    float along = dot(center, tile.axis);
    float radius = tile.radius + tile.spread * distances.y + 1e-4 * (abs(along) + sector.radius);
    float miss = max(length(center - along * tile.axis) - radius, 0);
    float half_chord = sqrt(max(sector.radius * sector.radius - miss * miss, 0));
    vec2 chord = (along + vec2(-half_chord, half_chord)) * dot(tile.axis, VIEW(OWN_VIEW).forward);
    distances = vec2(max(distances.x, chord.x - radius), min(distances.y, chord.y + radius));
    return inside && miss < sector.radius && distances.x <= distances.y;
}

void main() {
    uint thread = thread_in_group(), mask = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint own_slice = mask - frame.light.local.tile_count, count = LIGHTING(OWN_VIEW, light_count);
    bool is_tile = mask < frame.light.local.tile_count;
    if (!is_tile && own_slice >= FROXEL_SLICES)
        return;
    Tile tile = tile_at(gl_WorkGroupID.xy);
    if (thread < FROXEL_SLICES)
        slice_groups[thread] = 0;

    for (uint first = 0; first < frame.light.local.mask_words; first += GROUP_SIZE / 32) {
        if (thread < GROUP_SIZE / 32)
            words[thread] = 0;
        barrier();
        uint index = 32 * first + thread;
        Sector sector = sector_of(load_light(OWN_VIEW, index < count ? index : 0));
        vec2 distances = distances_of(sector);
        bool touches = index < count && (!is_tile || meets(tile, sector, distances));
        uint nearest = slice_at(OWN_VIEW, distances.x), farthest = slice_at(OWN_VIEW, distances.y);
        if (touches && (is_tile || own_slice >= nearest && own_slice <= farthest))
            atomicOr(words[thread / 32], 1u << thread % 32);
        for (uint slice = nearest; touches && is_tile && slice <= farthest; slice++)
            atomicOr(slice_groups[slice], 1u << (index / 32 >> frame.light.local.group_shift));
        barrier();
        if (thread < GROUP_SIZE / 32 && first + thread < frame.light.local.mask_words)
            WRITABLE(uint, frame.light.local.masks).at[first_word(OWN_VIEW, mask) + first + thread] = words[thread];
    }
    if (is_tile && thread < FROXEL_SLICES)
        WRITABLE(uint, frame.light.local.groups).at[froxel_index(Froxel(OWN_VIEW, mask, thread))] =
            slice_groups[thread];
}
