// Writes one output to an image of the host's. VARIANT has EXPORT_ bits.
#version 460
#extension GL_EXT_shader_image_load_formatted : require
#include "render/shared/screen.glsl"
#include "render/transparent/nearest.glsl"

layout(set = 1, binding = 1) uniform image2D images[];
layout(set = 1, binding = 1) writeonly uniform uimage2D integer_images[];

layout(push_constant, scalar) uniform Arguments {
    ExportArguments arguments;
};

const uint CHANNELS = VARIANT & EXPORT_CHANNELS;
const bool BYTES = (VARIANT & EXPORT_BYTES) != 0;

uvec4 load_channels(uint pixel) {
    uvec4 channels = uvec4(0);
    [[unroll]] for (uint i = 0; i < CHANNELS; i++) {
        if (BYTES && CHANNELS == 4)
            channels[i] = byte_of(arguments.pixels.at[pixel], i);
        else if (BYTES)
            channels[i] = uint(POINTER(uint8_t)(arguments.pixels).at[pixel * CHANNELS + i]);
        else
            channels[i] = arguments.pixels.at[pixel * CHANNELS + i];
    }
    return channels;
}

// Colour in bytes is sRGB-encoded, and has to be mixed as light.
vec4 over(vec4 ours, vec4 theirs) {
    if (!BYTES)
        return mix(theirs, vec4(ours.rgb, 1), ours.a);
    vec4 mixed = mix(vec4(linear_from_srgb(theirs.rgb), theirs.a), vec4(linear_from_srgb(ours.rgb), 1), ours.a);
    return vec4(srgb_from_linear(mixed.rgb), mixed.a);
}

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel) || ((VARIANT & EXPORT_WHERE_DRAWN) != 0 && nearest_id(0, pixel) == 0))
        return;
    uvec4 channels = load_channels(pixel.y * frame.target.size.x + pixel.x);
    if ((VARIANT & EXPORT_INTEGERS) != 0) {
        imageStore(integer_images[arguments.image], ivec2(pixel), channels);
        return;
    }
    vec4 value = BYTES ? vec4(channels) / 255 : uintBitsToFloat(channels);
    if (CHANNELS < 4)
        value.a = 1;
    if ((VARIANT & EXPORT_OVER) != 0 && value.a < 1) {
        if (value.a == 0)
            return;
        value = over(value, imageLoad(images[arguments.image], ivec2(pixel)));
    }
    imageStore(images[arguments.image], ivec2(pixel), value);
}
