// The light from all around. Directions are in the world, and of unit length. Only the background shows the sun:
// surfaces get it as a directional light.
#ifndef ENVIRONMENT_RADIANCE_GLSL
#define ENVIRONMENT_RADIANCE_GLSL

#include "render/environment/daylight.glsl"
#include "render/environment/panorama.glsl"
#include "render/shared/packing.glsl"

bool has_map() {
    return frame.environment.panorama != 0;
}

vec3 in_map(vec3 direction) {
    return direction * frame.environment.world_from_map;
}

bool is_environment_sun(vec3 direction) {
    return frame.environment.has_sun != 0 && dot(direction, frame.environment.to_sun) > 0.999999;
}

// Whether a light from there is the sun that the background has.
bool background_shows(vec3 direction) {
    return frame.post.background != BACKGROUND_COLOR && frame.environment.sun_radiance != vec3(0) &&
           (has_map() || height_of(direction) > 0) && dot(direction, frame.environment.to_sun) > 0.999999;
}

// The mean under a GGX lobe.
vec3 environment_radiance(vec3 direction, float roughness) {
    if (!has_map())
        return daylight(direction, min(1.5 * roughness * roughness, 1)) * frame.environment.intensity;
    const float MIRROR_ROUGHNESS = 0.06; // its lobe is as wide as a texel of the last mirror level
    float level = frame.environment.last_mirror_level * min(roughness / MIRROR_ROUGHNESS, 1) +
                  ROUGH_LEVELS * roughness * (1 + ROUGHNESS_CURVE - ROUGHNESS_CURVE * roughness);
    return textureLod(cubes[frame.environment.reflections], in_map(direction), level).rgb * frame.environment.intensity;
}

// The mean under a cosine lobe: irradiance over pi.
vec3 diffuse_radiance(vec3 normal) {
    if (!has_map())
        return daylight(normal, 1) * frame.environment.intensity;
    return textureLod(cubes[frame.environment.diffuse], in_map(normal), 0).rgb * frame.environment.intensity;
}

// Exposed.
vec3 background_radiance(vec3 direction) {
    vec4 sky_and_sun;
    if (has_map())
        sky_and_sun = sample_panorama(frame.environment.panorama, in_map(direction));
    else
        sky_and_sun = vec4(daylight(direction, 0), height_of(direction) > 0 ? sun_disc(direction) : 0);
    vec3 radiance = sky_and_sun.rgb * frame.environment.intensity + sky_and_sun.a * frame.environment.sun_radiance;
    return sanitized(radiance * frame.environment.exposure);
}

#endif
