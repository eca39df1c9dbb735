// How a surface scatters the environment's light: each lobe's albedo times the light prefiltered for it. Karis 2013.
#ifndef SHADING_AMBIENT_GLSL
#define SHADING_AMBIENT_GLSL

#include "render/environment/radiance.glsl"
#include "render/light/incident.glsl"
#include "render/shading/bsdf.glsl"

// A rough lobe leans from the mirror direction to the normal. Lagarde and de Rousiers 2014.
vec3 lobe_direction(vec3 n, vec3 v, float alpha) {
    float smoothness = 1 - min(alpha, 1);
    return unit(mix(n, reflect(-v, n), smoothness * (sqrt(smoothness) + alpha)));
}

// A stretched lobe is a row of round ones, on facets that tilt along the tangent.
vec3 anisotropic_radiance(Surface surface, Bsdf bsdf) {
    const float FACETS = 8;
    float spread = sqrt(max(bsdf.alpha.x * bsdf.alpha.x - bsdf.alpha.y * bsdf.alpha.y, 0));
    float roughness = sqrt(max(bsdf.alpha.y, spread / FACETS));
    vec4 sum = vec4(0);
    [[dont_unroll]] for (float i = 0; i < FACETS; i++) {
        // Equal shares of GGX's slopes along one axis.
        float u = (2 * i + 1) / FACETS - 1;
        vec3 facet = surface.normal + surface.anisotropy.tangent * (spread * u * inversesqrt(1 - u * u));
        vec3 l = lobe_direction(unit(facet), bsdf.v, bsdf.alpha.y);
        float weight = max(dot(facet, bsdf.v), LEAST_COSINE) * clamp(4 * dot(surface.normal, l), LEAST_COSINE, 1);
        sum += vec4(environment_radiance(l, roughness), 1) * weight;
    }
    return sum.rgb / sum.w;
}

// The share of a lobe that sees the environment. A smooth one sees more than the mean if it points the open way.
float lobe_visibility(Ambient open, vec3 direction, float roughness) {
    float cosine = dot(open.direction, direction);
    return pow(max(open.visibility, 1e-6), mix(1.5 - cosine * abs(cosine), 1, roughness));
}

// What hides the environment is taken to be like the surface itself, and lit as it is: a geometric series of bounces.
vec3 with_bounces(float visibility, vec3 albedo) {
    return visibility / max(1 - min(albedo, 1) * (1 - visibility), 1e-6);
}

// An occlusion texture and the measured visibility describe the same thing, so the darker one counts.
vec3 exposure_to_sky(Surface surface, float visibility, vec3 albedo) {
    return min(with_bounces(visibility, albedo), surface.occlusion);
}

vec3 under_clearcoat(vec3 radiance, Surface surface, vec3 v, Ambient open) {
    Clearcoat coat = surface.clearcoat;
    float alpha = coat.roughness * coat.roughness;
    vec2 albedo = lobe_albedo(alpha, cosine_of(coat.normal, v));
    vec3 l = lobe_direction(coat.normal, v, alpha);
    vec3 reflected = environment_radiance(l, coat.roughness) * min(lobe_visibility(open, l, coat.roughness), surface.occlusion);
    return mix(radiance, reflected, coat.weight * total_reflectance(Fresnel(vec3(DIELECTRIC_F0), vec3(1)), albedo));
}

vec3 scatter_environment(Surface surface, Bsdf bsdf, Ambient open) {
    vec3 dielectric = total_reflectance(bsdf.dielectric, bsdf.albedo);
    vec3 specular = mix(dielectric, total_reflectance(bsdf.metal, bsdf.albedo), surface.metallic);
    float to_body = max(1 - max3(dielectric), 0);
    vec3 albedo = specular + (bsdf.body.front + bsdf.body.back) * to_body;
    vec3 diffuse_exposure = exposure_to_sky(surface, open.visibility, albedo);

    vec3 l = lobe_direction(surface.normal, bsdf.v, bsdf.alpha.y);
    vec3 reflected = has_layer(surface, FEATURE_ANISOTROPY) ? anisotropic_radiance(surface, bsdf) : environment_radiance(l, surface.roughness);
    vec3 body = bsdf.body.front * diffuse_radiance(open.direction);
    if (has_layer(surface, FEATURE_DIFFUSE_TRANSMISSION))
        body += bsdf.body.back * diffuse_radiance(-surface.normal);
    vec3 radiance = body * to_body * diffuse_exposure +
                    specular * reflected * exposure_to_sky(surface, lobe_visibility(open, l, surface.roughness), albedo);

    // Sheen is broad, and scatters back towards the light.
    if (has_layer(surface, FEATURE_SHEEN))
        radiance = radiance * under_sheen(surface.sheen, bsdf.n_v) +
                   surface.sheen.color * sheen_albedo(surface.sheen.roughness, bsdf.n_v) *
                       diffuse_radiance(unit(open.direction + 0.9 * bsdf.v)) * diffuse_exposure;
    return has_layer(surface, FEATURE_CLEARCOAT) ? under_clearcoat(radiance, surface, bsdf.v, open) : radiance;
}

#endif
