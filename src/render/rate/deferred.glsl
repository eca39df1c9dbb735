// Lighting from the G-buffer, in which a coarse quad shares some terms and each pixel finds the rest.
#ifndef RATE_DEFERRED_GLSL
#define RATE_DEFERRED_GLSL

#define WITHOUT_LAYERS
const bool ONE_MATERIAL_AT_A_TIME = false;
#include "render/shading/gbuffer.glsl"
#include "render/shared/roles.glsl"

// Exposed.
vec3 light_terms(Surface surface, uint view, uvec2 pixel, uint leader, float distance, uint terms) {
    ShadingPoint point = ShadingPoint(point_at(view, vec2(pixel) + 0.5, distance), surface.normal, view, pixel, leader);
    return radiance_terms(surface, point, terms) * SKY(point.view, exposure);
}

// Where pixels have materials of their own, shared light is divided by about what the surface reflects, and multiplied
// again in each pixel. So textures stay sharp.
vec3 reflectance_to_share(Surface surface) {
    return is_coarse(COARSE_MATERIAL) ? vec3(1) : surface.base_color + DIELECTRIC_F0 * (1 - 0.7 * surface.roughness);
}

#endif
