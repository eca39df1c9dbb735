// Finds a sample's froxel, and walks the lights in it.
#ifndef LIGHT_LOCAL_FROXELS_GLSL
#define LIGHT_LOCAL_FROXELS_GLSL

#include "render/light/maps.glsl"
#include "render/shared/samples.glsl"

// `index` counts the lights of the view's world.
Light load_light(uint view, uint index) {
    return frame.light.local.lights.at[WORLD_LIGHTS ? LIGHTING(view, first_light) + index : index];
}

// Relative to the eye.
vec3 light_position(Light light, uint view) {
    precise vec3 position = (light.position_high - VIEW(view).eye_high) + (light.position_low - VIEW(view).eye_low);
    return position;
}

uint slice_at(uint view, float distance) {
    Slicing slicing = LIGHT_VIEW(view).slicing;
    float octaves = log2(1 + max(distance - slicing.start, 0) * slicing.inverse_scale);
    return min(uint(min(octaves * slicing.slices_per_octave, FROXEL_SLICES)), FROXEL_SLICES - 1); // even for NaN
}

struct Froxel {
    uint view, tile, slice;
};

Froxel froxel_at(uint view, uvec2 pixel, float depth) {
    uint tile = pixel.y / FROXEL_SIDE * frame.light.local.tiles_wide + pixel.x / FROXEL_SIDE;
    return Froxel(view, tile, depth > 0 ? slice_at(view, distance_at_depth(view, depth)) : FROXEL_SLICES - 1);
}

uint froxel_index(Froxel froxel) {
    return (froxel.view * frame.light.local.tile_count + froxel.tile) * FROXEL_SLICES + froxel.slice;
}

uint groups_in(Froxel froxel) {
    return frame.light.local.groups.at[froxel_index(froxel)];
}

// `mask` counts a view's tiles and then its slices.
uint first_word(uint view, uint mask) {
    return (view * (frame.light.local.tile_count + FROXEL_SLICES) + mask) * frame.light.local.mask_words;
}

struct FroxelCursor {
    uvec2 masks;
    uint groups, word, bits;
};

const FroxelCursor NO_FROXEL = FroxelCursor(uvec2(0), 0, ~0u, 0);

FroxelCursor open_froxel(Froxel froxel) {
    uint slice_mask = frame.light.local.tile_count + froxel.slice;
    uvec2 masks = uvec2(first_word(froxel.view, froxel.tile), first_word(froxel.view, slice_mask));
    return FroxelCursor(masks, groups_in(froxel), ~0u, 0);
}

bool next_in_froxel(inout FroxelCursor cursor, out uint light) {
    uint shift = frame.light.local.group_shift, within = (1u << shift) - 1;
    while (cursor.bits == 0 && (cursor.groups != 0 || (cursor.word & within) != within)) {
        cursor.word = (cursor.word & within) == within ? take_bit(cursor.groups) << shift : cursor.word + 1;
        uvec2 at = cursor.masks + cursor.word;
        cursor.bits = frame.light.local.masks.at[at.x] & frame.light.local.masks.at[at.y];
    }
    bool found = cursor.bits != 0;
    light = found ? 32 * cursor.word + take_bit(cursor.bits) : 0;
    return found;
}

#endif
