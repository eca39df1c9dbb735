// Combines a pixel's samples.
#ifndef POST_AVERAGE_GLSL
#define POST_AVERAGE_GLSL

#include "render/environment/radiance.glsl"
#include "render/rate/roles.glsl"

// Samples are weighted by 1 / (1 + luminance), so that one bright sample cannot undo an edge's antialiasing.
struct Average {
    vec3 sum;
    float weight, samples;
};

const Average NO_SAMPLES = Average(vec3(0), 0, 0);

void include(inout Average average, vec3 radiance, float samples) {
    float weight = samples / (1 + luminance(radiance));
    average = Average(average.sum + radiance * weight, average.weight + weight, average.samples + samples);
}

// Radiance, and the share of the pixel that has it.
vec4 mean_of(Average average) {
    return vec4(average.weight > 0 ? average.sum / average.weight : vec3(0), average.samples / SAMPLES);
}

vec3 environment_behind(uint view, uvec2 pixel) {
    return background_radiance(unit(point_at(view, vec2(pixel) + 0.5, 2) - point_at(view, vec2(pixel) + 0.5, 1)));
}

// Only the environment is a background that samples are averaged with.
Average opaque_average(uint view, uvec2 pixel, bool with_environment) {
    Average average = NO_SAMPLES;
    vec3 one_radiance;
    if (shared_radiance(view, pixel, one_radiance))
        return Average(one_radiance * SAMPLES / (1 + luminance(one_radiance)), SAMPLES / (1 + luminance(one_radiance)),
                       SAMPLES);
    uint leaders = load_leaders(view, pixel);
    vec4 first = load_radiance(view, pixel, 0); // nearly always wanted, so it does not wait for the leaders
    first = mix(vec4(0), first, bvec4((leaders & 1) != 0));
    include(average, first.rgb, first.w);
    [[unroll]] for (uint i = 1; i < SAMPLES; i++) {
        if ((leaders & 1u << i) != 0) {
            vec4 radiance_and_count = load_radiance(view, pixel, i);
            include(average, radiance_and_count.rgb, radiance_and_count.w);
        }
    }
    if (with_environment && average.samples < SAMPLES)
        include(average, environment_behind(view, pixel), SAMPLES - average.samples);
    return average;
}

// Radiance and coverage, with transparent surfaces too.
vec4 finished_pixel(uint view, uvec2 pixel) {
    if (!TRANSPARENCY)
        return mean_of(opaque_average(view, pixel, frame.post.background == BACKGROUND_ENVIRONMENT));
    Composite composite = frame.transparent.composites.at[pixel_index(view, pixel)];
    return vec4(unpack_radiance(composite.radiance).rgb, composite.coverage);
}

#endif
