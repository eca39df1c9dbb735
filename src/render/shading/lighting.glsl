// The lighting function: the radiance that a surface sends to the eye. glTF specification, appendix B.
#ifndef SHADING_LIGHTING_GLSL
#define SHADING_LIGHTING_GLSL

#include "render/environment/radiance.glsl"
#include "render/light/incident.glsl"
#include "render/shading/material.glsl"

vec3 to_eye(ShadingPoint point) {
    return VIEW(point.view).orthographic != 0 ? -VIEW(point.view).forward : -unit(point.position);
}

vec3 fresnel(vec3 f0, float cosine) {
    float m = 1 - cosine, m2 = m * m;
    return mix(f0, vec3(1), m2 * m2 * m);
}

// GGX with height-correlated Smith visibility.
float specular_lobe(float alpha, float n_h, float n_l, float n_v) {
    float a2 = alpha * alpha, d = n_h * n_h * (a2 - 1) + 1;
    float visibility = 0.5 / (n_l * sqrt(mix(n_v * n_v, 1, a2)) + n_v * sqrt(mix(n_l * n_l, 1, a2)));
    return a2 / (PI * d * d) * visibility;
}

// Exposed.
vec3 light_surface(Surface surface, ShadingPoint point) {
    if (!surface.lit)
        return surface.emissive * frame.environment.exposure;
    vec3 n = surface.normal, v = to_eye(point);
    float n_v = clamp(dot(n, v), 1e-4, 1);
    float roughness = max(surface.roughness, 0.045); // a sharper highlight is beyond a float's precision
    vec3 diffuse = surface.base_color * (1 - surface.metallic), f0 = mix(vec3(0.04), surface.base_color, surface.metallic);

    vec3 direct = vec3(0);
    Incident light;
    for (LightCursor lights = lights_at(point); next_light(lights, point, light);) {
        vec3 h = unit(light.direction + v), f = fresnel(f0, clamp(dot(v, h), 0, 1));
        float n_l = clamp(dot(n, light.direction), 0, 1);
        direct += ((1 - f) * diffuse / PI + f * specular_lobe(roughness * roughness, clamp(dot(n, h), 0, 1), n_l, n_v)) * n_l * light.illuminance;
    }
    vec3 reflectance = mix(fresnel(f0, n_v), f0, roughness);
    Ambient open = ambient_at(point);
    vec3 ambient = (1 - reflectance) * diffuse * sky_radiance(open.direction, 1) + reflectance * sky_radiance(reflect(-v, n), roughness);
    return (direct + ambient * surface.occlusion * open.visibility + surface.emissive) * frame.environment.exposure;
}

#endif
