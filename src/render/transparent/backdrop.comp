// One level of the backdrop: level 0 is the opaque picture, and each other is a tent filter of the one before.
#version 460
#include "render/shared/screen.glsl"

#include "render/transparent/behind.glsl"

layout(set = 1, binding = 1) writeonly uniform image2DArray levels[];

layout(push_constant) uniform Arguments {
    uint level, binding;
};

void main() {
    uvec2 texel = screen_pixel(), size = max(frame.target.size >> level, 1);
    if (any(greaterThanEqual(texel, size)))
        return;
    vec3 radiance = vec3(0);
    if (level == 0) {
        Average average = opaque_average(SCREEN_VIEW, texel, false);
        include(average, seen_through_glass(SCREEN_VIEW, texel), SAMPLES - average.samples);
        radiance = plain_mean(average).rgb;
    } else {
        radiance = blurred_backdrop(SCREEN_VIEW, (texel + 0.5) / size, level - 1, 0.75);
    }
    imageStore(levels[binding], ivec3(texel, SCREEN_VIEW), vec4(min(radiance, 65504), 1));
}
