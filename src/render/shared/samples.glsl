// Reads what was drawn, from the visibility buffer or from the forward path's attachments.
#ifndef SHARED_SAMPLES_GLSL
#define SHARED_SAMPLES_GLSL

#include "render/shared/pixels.glsl"

layout(set = 1, binding = 0) uniform sampler2DArray float_layers[];
layout(set = 1, binding = 0) uniform sampler2DMSArray float_sample_layers[];
layout(set = 1, binding = 0) uniform usampler2DArray uint_layers[];
layout(set = 1, binding = 0) uniform usampler2DMSArray uint_sample_layers[];

vec4 fetch_floats(uint binding, uint view, uvec2 pixel, uint index) {
    if (MSAA)
        return texelFetch(float_sample_layers[binding], ivec3(pixel, view), int(index));
    return texelFetch(float_layers[binding], ivec3(pixel, view), 0);
}

uvec2 fetch_words(uint binding, uint view, uvec2 pixel, uint index) {
    uvec4 halves;
    if (MSAA)
        halves = texelFetch(uint_sample_layers[binding], ivec3(pixel, view), int(index));
    else
        halves = texelFetch(uint_layers[binding], ivec3(pixel, view), 0);
    return uvec2(pack_halves(halves.xy), pack_halves(halves.zw));
}

// `at` counts the visibility buffer's samples.
float depth_in(uint at) {
    return POINTER(float)(frame.raster.samples).at[IDS ? 2 * at + 1 : at];
}

// 0 for background.
float load_depth(uint view, uvec2 pixel, uint index) {
    if (FORWARD)
        return fetch_floats(frame.forward.depth, view, pixel, index).x;
    return depth_in(pixel_index(view, pixel) * SAMPLES + index);
}

// 0 for background.
uint load_id(uint view, uvec2 pixel, uint index) {
    if (FORWARD)
        return fetch_words(frame.forward.colors[ATTACHMENT_ID], view, pixel, index).x;
    return POINTER(uint)(frame.raster.samples).at[2 * (pixel_index(view, pixel) * SAMPLES + index)];
}

// Four samples of the visibility buffer, from that pixel's first, as two 16-byte loads.
void load_four(uint view, uvec2 pixel, out uvec4 ids, out vec4 depths) {
    POINTER(uvec4) pairs = POINTER(uvec4)(frame.raster.samples);
    uint at = WITHIN_BUFFER(pixel_index(view, pixel) * SAMPLES / 2, 16);
    uvec4 first = pairs.at[at], second = pairs.at[at + 1];
    ids = uvec4(first.xz, second.xz);
    depths = uintBitsToFloat(uvec4(first.yw, second.yw));
}

// Samples that the pixel does not have are 0, here and below.
uvec4 load_ids(uint view, uvec2 pixel) {
    uvec4 ids = uvec4(0);
    vec4 depths;
    if (MSAA && !FORWARD)
        load_four(view, pixel, ids, depths);
    else [[unroll]]
        for (uint i = 0; i < SAMPLES; i++)
            ids[i] = load_id(view, pixel, i);
    return ids;
}

vec4 load_depths(uint view, uvec2 pixel) {
    uvec4 ids;
    vec4 depths = vec4(0);
    if (MSAA && !FORWARD)
        load_four(view, pixel, ids, depths);
    else [[unroll]]
        for (uint i = 0; i < SAMPLES; i++)
            depths[i] = load_depth(view, pixel, i);
    return depths;
}

// False for a triangle that the forward route shades, which so costs the resolve nothing.
bool is_resolved(uint id) {
    return !FORWARD_ROUTE || (frame.cull.slots.at[id >> TRIANGLE_BITS].detail & SLOT_FORWARD_ROUTE) == 0;
}

uint mask_of(bvec4 bits) {
    return uint(bits.x) | uint(bits.y) << 1 | uint(bits.z) << 2 | uint(bits.w) << 3;
}

uint samples_showing(uvec4 ids, uint id) {
    return mask_of(equal(ids, uvec4(id)));
}

// The first sample of each triangle in a pixel.
uint leaders_of(uvec4 ids) {
    return mask_of(bvec4(ids.x != 0, ids.y != 0 && ids.y != ids.x, ids.z != 0 && ids.z != ids.x && ids.z != ids.y,
                         ids.w != 0 && ids.w != ids.x && ids.w != ids.y && ids.w != ids.z));
}

uint take_bit(inout uint mask) {
    uint bit = findLSB(mask);
    mask &= mask - 1;
    return bit;
}

#endif
