// The GGX lobe with height-correlated Smith visibility, and Schlick's Fresnel term. glTF specification, appendix B.
// n is the normal, v and l point to the eye and the light, h is halfway between them, and n_v is a cosine.
#ifndef SHARED_MICROFACET_GLSL
#define SHARED_MICROFACET_GLSL

#include "render/shared/packing.glsl"

const float LEAST_ALPHA = 0.002; // a sharper highlight is beyond a float's precision
const float LEAST_COSINE = 1e-4;

float cosine_of(vec3 a, vec3 b) {
    return clamp(dot(a, b), LEAST_COSINE, 1);
}

// Reflectance head-on and edge-on.
struct Fresnel {
    vec3 f0, f90;
};

float schlick_weight(float cosine) {
    float m = 1 - cosine, m2 = m * m;
    return m2 * m2 * m;
}

vec3 reflectance_at(Fresnel fresnel, float cosine) {
    return mix(fresnel.f0, fresnel.f90, schlick_weight(cosine));
}

float specular_lobe(float alpha, float n_h, float n_l, float n_v) {
    float a2 = alpha * alpha, d = (1 - n_h * n_h) + n_h * n_h * a2;
    return a2 / (2 * PI * d * d * (n_l * sqrt(mix(n_v * n_v, 1, a2)) + n_v * sqrt(mix(n_l * n_l, 1, a2))));
}

// KHR_materials_anisotropy. The vectors are in the frame of tangent, bitangent and normal.
float anisotropic_lobe(vec2 alpha, vec3 h, vec3 l, vec3 v) {
    vec3 stretch = vec3(alpha, 1), slope = h / stretch;
    float d = dot(slope, slope);
    return 1 / (2 * PI * alpha.x * alpha.y * d * d * (l.z * length(v * stretch) + v.z * length(l * stretch)));
}

// What the lobe reflects of uniform light in one bounce: with a Fresnel term of 1, and with Schlick's weight.
// Rational least-squares fits to the integrals, with RMS errors of 0.010 and 0.004.
vec2 lobe_albedo(float alpha, float n_v) {
    const mat3 ALL_ABOVE = mat3(0.00631, -0.05081, 0.74925, 0.331, -0.01224, -0.30567, -0.26117, 0.62792, -0.48139);
    const mat3 ALL_BELOW = mat3(0.00681, -0.05799, 0.75722, 0.34319, 0.29536, -0.73931, -0.27385, 0.64209, 1);
    const mat3 EDGE_ABOVE = mat3(0.00347, -0.00833, 0.00494, 0.00357, -0.00303, -0.00081, -0.00051, -0.00358, 0.00445);
    const mat3 EDGE_BELOW = mat3(0.00375, 0.0006, 0.05206, 0.05634, -0.23362, 0.28502, 0.08797, 1, -0.92383);
    vec3 x = vec3(1, n_v, n_v * n_v), y = vec3(1, alpha, alpha * alpha);
    float all = min(dot(x, ALL_ABOVE * y) / dot(x, ALL_BELOW * y), 1);
    return vec2(all, clamp(dot(x, EDGE_ABOVE * y) / dot(x, EDGE_BELOW * y), 0, all));
}

// These three are shares of uniform light.
vec3 single_scattering(Fresnel fresnel, vec2 albedo) {
    return fresnel.f0 * (albedo.x - albedo.y) + fresnel.f90 * albedo.y;
}

// Further bounces between microfacets are a geometric series, so that a white metal loses nothing. They leave in all
// directions, as diffuse light does. Fdez-Agüera 2019.
vec3 multiple_scattering(Fresnel fresnel, vec2 albedo) {
    vec3 ratio = min(mix(fresnel.f0, fresnel.f90, 1.0 / 21), 1) * (1 - albedo.x);
    return single_scattering(fresnel, albedo) * ratio / (1 - ratio);
}

vec3 total_reflectance(Fresnel fresnel, vec2 albedo) {
    return single_scattering(fresnel, albedo) + multiple_scattering(fresnel, albedo);
}

#endif
