// Combines each pixel's samples with the background, and tone-maps it.
#version 460
#include "render/antialias/temporal.glsl"
#include "render/post/outputs.glsl"
#include "render/post/tonemap.glsl"
#include "render/resolve/average.glsl"

// A background colour is laid under the finished pixel, so that it comes out as it was given.
vec4 over_background(vec3 color, float coverage) {
    if (frame.post.background == BACKGROUND_COLOR)
        return vec4(mix(frame.post.background_color, color, coverage), 1);
    return vec4(color, coverage);
}

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    vec4 plain, mean = TAA ? (plain = accumulate(SCREEN_VIEW, pixel)) : finished_pixel(SCREEN_VIEW, pixel, plain);
    write_floats(OUTPUT_LINEAR, 4, over_background(plain.rgb, plain.a));
    vec4 display = over_background(tonemap(mean.rgb), mean.a);
    write_words(OUTPUT_COLOR, 1, uvec4(packUnorm4x8(vec4(srgb_from_linear(display.rgb), display.a))));
}
