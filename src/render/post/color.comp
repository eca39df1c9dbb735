// Combines each pixel's samples with the background, and tone-maps it.
#version 460
#include "render/environment/radiance.glsl"
#include "render/post/outputs.glsl"
#include "render/post/tonemap.glsl"
#include "render/resolve/results.glsl"

// Samples are weighted by 1 / (1 + luminance), so that one bright sample cannot undo an edge's antialiasing.
struct Average {
    vec3 sum;
    float weight, samples;
};

void include(inout Average average, vec4 radiance_and_count) {
    float weight = radiance_and_count.w / (1 + luminance(radiance_and_count.rgb));
    average = Average(average.sum + radiance_and_count.rgb * weight, average.weight + weight,
                      average.samples + radiance_and_count.w);
}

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
    Average average = Average(vec3(0), 0, 0);
    uint leaders = load_leaders(SCREEN_VIEW, pixel);
    [[unroll]] for (uint i = 0; i < SAMPLES; i++)
        if ((leaders & 1u << i) != 0)
            include(average, load_radiance(SCREEN_VIEW, pixel, i));
    if (frame.post.background == BACKGROUND_ENVIRONMENT && average.samples < SAMPLES) {
        vec3 direction = unit(point_at(SCREEN_VIEW, vec2(pixel) + 0.5, 2) - point_at(SCREEN_VIEW, vec2(pixel) + 0.5, 1));
        include(average, vec4(background_radiance(direction), SAMPLES - average.samples));
    }

    vec3 radiance = average.samples != 0 ? average.sum / average.weight : vec3(0);
    float coverage = average.samples / SAMPLES;
    write_floats(OUTPUT_LINEAR, 4, over_background(radiance, coverage));
    vec4 display = over_background(tonemap(radiance), coverage);
    write_words(OUTPUT_COLOR, 1, uvec4(packUnorm4x8(vec4(srgb_from_linear(display.rgb), display.a))));
}
