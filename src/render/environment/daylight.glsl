// The built-in environment: a clear sky over plain ground, as a formula that needs no texture.
#ifndef ENVIRONMENT_DAYLIGHT_GLSL
#define ENVIRONMENT_DAYLIGHT_GLSL

#include "render/shared/common.glsl"

#define SKY(view, member) (WORLD_LIGHTS ? frame.environment.by_view.at[view].member : frame.environment.sky.member)

float height_of(uint view, vec3 direction) {
    return dot(direction, SKY(view, world_from_map)[1]);
}

// Without the sun's disc. `blur` runs from 0, for the sky itself, to 1, for its mean under a cosine lobe. Each term
// widens between those two and keeps its energy.
vec3 daylight(uint view, vec3 direction, float blur) {
    const vec3 ZENITH = vec3(0.27, 0.42, 0.72), HAZE = vec3(0.82, 0.86, 0.9), GROUND = vec3(0.28, 0.265, 0.245);
    const vec3 GLOW = vec3(0.05, 0.042, 0.028); // its mean over the sphere
    float up = height_of(view, direction), low = 1 - max(up, 0);
    vec3 sky = mix(ZENITH, HAZE, mix(low * low * low, 0.34 - 0.22 * up, blur));
    float above = up * inversesqrt(mix(up * up + 2e-4, 1, blur * blur));

    // 1 / (width + 1 - cosine)^2 has a mean of 1 / (width (width + 2)).
    float width = mix(0.12, 1.1, blur * blur), away = width + 1 - dot(direction, SKY(view, to_sun));
    return mix(GROUND, sky, 0.5 + 0.5 * above) + GLOW * (width * (width + 2) / (away * away));
}

// From 1 inside the sun to 0 outside, with a soft edge.
float sun_disc(uint view, vec3 direction) {
    vec3 offset = (direction - SKY(view, to_sun)) / SKY(view, sun_radius);
    return clamp(1.5 - dot(offset, offset), 0, 1);
}

#endif
