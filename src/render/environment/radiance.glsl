// The ambient light: a gradient from ground to zenith.
#ifndef ENVIRONMENT_RADIANCE_GLSL
#define ENVIRONMENT_RADIANCE_GLSL

#include "render/common.glsl"

vec3 sky_radiance(vec3 direction, float roughness) {
    const vec3 ZENITH = vec3(0.25, 0.42, 0.8), HORIZON = vec3(0.75, 0.8, 0.85), GROUND = vec3(0.25, 0.23, 0.2);
    float blur = 0.03 + roughness * roughness;
    vec3 sky = mix(HORIZON, ZENITH, mix(sqrt(max(direction.y, 0)), 0.6, roughness));
    return mix(GROUND, sky, smoothstep(-blur, blur, direction.y));
}

// Exposed.
vec3 background_radiance(vec3 direction) {
    return sky_radiance(direction, 0) * frame.environment.exposure;
}

#endif
