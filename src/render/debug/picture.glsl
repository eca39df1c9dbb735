// Reads and replaces the colour outputs. Colours here are sRGB.
#ifndef DEBUG_PICTURE_GLSL
#define DEBUG_PICTURE_GLSL

#include "render/post/outputs.glsl"
#include "render/shared/packing.glsl"

// In four bytes.
uint read_picture() {
    if (wants(OUTPUT_COLOR))
        return frame.post.outputs[OUTPUT_COLOR].at[output_pixel()];
    vec4 linear = uintBitsToFloat(POINTER(uvec4)(frame.post.outputs[OUTPUT_LINEAR]).at[output_pixel()]);
    return packUnorm4x8(vec4(srgb_from_linear(linear.rgb), linear.a));
}

void write_picture(vec3 color) {
    write_floats(OUTPUT_LINEAR, 4, vec4(linear_from_srgb(color), 1));
    write_words(OUTPUT_COLOR, 1, uvec4(packUnorm4x8(vec4(color, 1))));
}

#endif
