// KHR_materials_sheen: the "Charlie" lobe of Conty and Kulla 2017, with their fit of its shadowing.
#ifndef SHARED_SHEEN_GLSL
#define SHARED_SHEEN_GLSL

#include "render/shared/common.glsl"

const float LEAST_SHEEN_ROUGHNESS = 0.07; // below this, the lobe is a rim thinner than a pixel

float sheen_shadow_curve(float x, float alpha) {
    float t = (1 - alpha) * (1 - alpha);
    return mix(21.5473, 25.3245, t) / (1 + mix(3.82987, 3.32435, t) * pow(x, mix(0.19823, 0.16801, t))) +
           mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float sheen_lambda(float cosine, float alpha) {
    float curve = sheen_shadow_curve(min(cosine, 1 - cosine), alpha);
    return exp(cosine < 0.5 ? curve : 2 * sheen_shadow_curve(0.5, alpha) - curve);
}

float sheen_lobe(float roughness, float n_h, float n_l, float n_v) {
    roughness = max(roughness, LEAST_SHEEN_ROUGHNESS);
    float alpha = roughness * roughness;
    float distribution = (2 + 1 / alpha) * pow(1 - n_h * n_h, 0.5 / alpha) / (2 * PI);
    return distribution / ((1 + sheen_lambda(n_v, alpha) + sheen_lambda(n_l, alpha)) * 4 * n_v * n_l);
}

// What the lobe reflects of uniform light: a least-squares fit to the integral's fourth root, with an RMS error of
// 0.02.
float sheen_albedo(float roughness, float cosine) {
    const mat4 FIT = mat4(1.0467, 0.714, -1.7545, -0.0675, -0.3048, -7.5333, 15.9753, -10.7928, 0.3569, 12.4209,
                          -27.8971, 20.619, -0.0978, -6.5781, 15.3415, -12.1737);
    float r = max(roughness, LEAST_SHEEN_ROUGHNESS), t = cosine / (cosine + r);
    float root = clamp(dot(vec4(1, t, t * t, t * t * t), FIT * vec4(1, r, r * r, r * r * r)), 0, 1);
    return root * root * root * root;
}

#endif
