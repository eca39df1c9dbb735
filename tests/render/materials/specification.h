// The formulas of the glTF specification and its KHR_materials extensions, in double precision and in their own form.
// Nothing here is shared with the shaders, and albedos are integrated where the shaders have fits.
#ifndef VB_TESTS_SPECIFICATION_H
#define VB_TESTS_SPECIFICATION_H

#include "base/maths.h"

// Unit vectors in the world.
typedef struct geometry {
    vb_vec3 n, v, l;
    vb_vec3 tangent; // the anisotropy's
    vb_vec3 coat_n;
} geometry;

static inline double square(double x) {
    return x * x;
}

static inline double mix(double a, double b, double t) {
    return a * (1 - t) + b * t;
}

static inline double schlick(double f0, double cosine) {
    return f0 + (1 - f0) * pow(1 - fabs(cosine), 5);
}

static inline double specular_brdf(vb_vec3 n, vb_vec3 t, vb_vec3 v, vb_vec3 l, double at, double ab) {
    vb_vec3 h = vb_normalize(vb_add(v, l)), b = vb_cross(n, t);
    double n_l = vb_dot(n, l), n_v = vb_dot(n, v), a2 = at * ab;
    if (n_l <= 0)
        return 0;
    vb_vec3 f = {ab * vb_dot(t, h), at * vb_dot(b, h), a2 * vb_dot(n, h)};
    double distribution = a2 * square(a2 / vb_dot(f, f)) / VB_PI;
    return distribution * 0.5 /
           (n_l * vb_length((vb_vec3){at * vb_dot(t, v), ab * vb_dot(b, v), n_v}) +
            n_v * vb_length((vb_vec3){at * vb_dot(t, l), ab * vb_dot(b, l), n_l}));
}

// Point i of `count`, spread evenly over the hemisphere around +Z.
static inline vb_vec3 hemisphere_point(int i, int count) {
    double z = (i + 0.5) / count, turn = i * VB_PI * (3 - sqrt(5));
    return (vb_vec3){sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z};
}

// ---- Sheen

static inline double sheen_l(double x, double alpha) {
    double t = square(1 - alpha);
    double a = mix(21.5473, 25.3245, t), b = mix(3.82987, 3.32435, t), c = mix(0.19823, 0.16801, t);
    return a / (1 + b * pow(x, c)) + mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

static inline double sheen_lambda(double cosine, double alpha) {
    return cosine < 0.5 ? exp(sheen_l(cosine, alpha)) : exp(2 * sheen_l(0.5, alpha) - sheen_l(1 - cosine, alpha));
}

static inline double sheen_brdf(vb_vec3 n, vb_vec3 v, vb_vec3 l, double alpha) {
    double n_h = vb_dot(n, vb_normalize(vb_add(v, l))), n_v = vb_dot(n, v), n_l = vb_dot(n, l);
    double distribution = (2 + 1 / alpha) * pow(1 - n_h * n_h, 0.5 / alpha) / (2 * VB_PI);
    return distribution / ((1 + sheen_lambda(n_v, alpha) + sheen_lambda(n_l, alpha)) * 4 * n_v * n_l);
}

static inline double sheen_albedo(double cosine, double alpha) {
    const int count = 1000;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        vb_vec3 l = hemisphere_point(i, count);
        sum += sheen_brdf((vb_vec3){0, 0, 1}, (vb_vec3){sqrt(1 - cosine * cosine), 0, cosine}, l, alpha) * l.z;
    }
    return sum * 2 * VB_PI / count;
}

// ---- Iridescence

static inline double gaussian_term(double value, double position, double variance, double phase, double shift) {
    return value * sqrt(2 * VB_PI * variance) * cos(position * phase + shift) * exp(-square(phase) * variance) /
           1.0685e-7;
}

static inline double sensitivity(int channel, double path, vb_vec3 shift) {
    static const vb_vec3 from_xyz[] = {
        {3.2404542, -1.5371385, -0.4985314}, {-0.9692660, 1.8760108, 0.0415560}, {0.0556434, -0.2040259, 1.0572252}};
    double phase = 2 * VB_PI * path * 1e-9;
    vb_vec3 xyz = {gaussian_term(5.4856e-13, 1.6810e6, 4.3278e9, phase, shift.x) +
                       gaussian_term(9.7470e-14, 2.2399e6, 4.5282e9, phase, shift.x),
                   gaussian_term(4.4201e-13, 1.7953e6, 9.3046e9, phase, shift.y),
                   gaussian_term(5.2481e-13, 2.2084e6, 6.6121e9, phase, shift.z)};
    return vb_dot(from_xyz[channel], xyz);
}

static inline double iridescent_fresnel(const vb_material *m, const double f0[3], double cosine, int channel) {
    double ior = m->iridescence_ior, cosine2 = sqrt(1 - square(1 / ior) * (1 - square(cosine))), base_ior[3], phi[3];
    for (int i = 0; i < 3; i++) {
        base_ior[i] = (1 + sqrt(f0[i])) / (1 - sqrt(f0[i]));
        phi[i] = VB_PI + (base_ior[i] < ior ? VB_PI : 0);
    }
    double r12 = schlick(square((ior - 1) / (ior + 1)), cosine), t121 = 1 - r12;
    double r23 = schlick(square((base_ior[channel] - ior) / (base_ior[channel] + ior)), cosine2);
    double r123 = fmin(fmax(r12 * r23, 1e-5), 0.9999), rs = square(t121) * r23 / (1 - r123);
    double path = 2 * ior * m->iridescence_thickness[1] * cosine2, sum = r12 + rs, cm = rs - t121;
    for (int order = 1; order <= 2; order++) {
        cm *= sqrt(r123);
        sum += cm * 2 * sensitivity(channel, order * path, vb_scale(VB_VEC3(phi), order));
    }
    return fmax(sum, 0);
}

// ---- The whole material, whose textures are not read. Each is the BSDF times the light's cosine.

static inline double metallic_roughness_bsdf(const vb_material *m, geometry g, int channel) {
    double n_l = vb_dot(g.n, g.l), n_v = vb_dot(g.n, g.v), alpha = square(m->roughness);
    vb_vec3 in_front = n_l > 0 ? g.l : vb_sub(g.l, vb_scale(g.n, 2 * n_l));
    double v_h = vb_dot(g.v, vb_normalize(vb_add(g.v, in_front))), f0[3], weighted_f0[3], base[3], fresnel[3];
    for (int i = 0; i < 3; i++) {
        f0[i] = fmin((m->specular_glossiness ? 1 : square((m->ior - 1) / (m->ior + 1))) * m->specular_color[i], 1);
        weighted_f0[i] = m->specular * f0[i];
        base[i] = m->base_color[i];
    }
    for (int i = 0; i < 3; i++)
        fresnel[i] = mix(m->specular * schlick(f0[i], v_h), iridescent_fresnel(m, weighted_f0, n_v, i), m->iridescence);

    double specular = specular_brdf(g.n, g.tangent, g.v, g.l, mix(alpha, 1, square(m->anisotropy)), alpha);
    double diffuse = mix(n_l > 0 ? base[channel] : 0, n_l > 0 ? 0 : m->diffuse_transmission_color[channel],
                         m->diffuse_transmission) /
                     VB_PI;
    double dielectric = (1 - fmax(fresnel[0], fmax(fresnel[1], fresnel[2]))) * diffuse + fresnel[channel] * specular;
    double metal =
        specular * mix(schlick(base[channel], v_h), iridescent_fresnel(m, base, n_v, channel), m->iridescence);
    return mix(dielectric, metal, m->metallic) * fabs(n_l);
}

static inline double sheen_bsdf(const vb_material *m, geometry g, int channel) {
    double base = metallic_roughness_bsdf(m, g, channel), n_l = vb_dot(g.n, g.l), alpha = square(m->sheen_roughness);
    double strongest = fmaxf(m->sheen_color[0], fmaxf(m->sheen_color[1], m->sheen_color[2]));
    if (strongest == 0)
        return base;
    double albedo = fmax(sheen_albedo(vb_dot(g.n, g.v), alpha), n_l > 0 ? sheen_albedo(n_l, alpha) : 0);
    return base * (1 - strongest * albedo) +
           (n_l > 0 ? m->sheen_color[channel] * sheen_brdf(g.n, g.v, g.l, alpha) * n_l : 0);
}

// Under a light of one lux, with emission.
static inline double specified_radiance(const vb_material *m, geometry g, int channel) {
    double under = sheen_bsdf(m, g, channel) + m->emissive[channel], alpha = square(m->clearcoat_roughness);
    if (m->clearcoat == 0)
        return under;
    vb_vec3 any_tangent = vb_normalize(vb_cross(g.coat_n, g.tangent));
    double coat = specular_brdf(g.coat_n, any_tangent, g.v, g.l, alpha, alpha) * vb_dot(g.coat_n, g.l);
    return mix(under, coat, m->clearcoat * schlick(0.04, vb_dot(g.coat_n, g.v)));
}

#endif
