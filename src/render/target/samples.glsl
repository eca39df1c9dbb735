// Reads what was drawn, from the visibility buffer or from the forward path's attachments.
#ifndef TARGET_SAMPLES_GLSL
#define TARGET_SAMPLES_GLSL

#include "render/target/pixels.glsl"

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

// Samples that the pixel does not have are 0.
uvec4 load_ids(uint view, uvec2 pixel) {
    uvec4 ids = uvec4(load_id(view, pixel, 0), 0, 0, 0);
    if (MSAA)
        ids.yzw = uvec3(load_id(view, pixel, 1), load_id(view, pixel, 2), load_id(view, pixel, 3));
    return ids;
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
