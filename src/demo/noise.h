// Repeatable randomness: a sequence, and fields that depend on position alone.
#ifndef VB_DEMO_NOISE_H
#define VB_DEMO_NOISE_H

#include "base/maths.h"

#define XYZ(x, y, z) ((vb_vec3){x, y, z})

// C leaves the order of operands open. Draw at most once in an expression, so that all compilers make the same scene.
typedef struct vb_random {
    uint64_t state;
} vb_random;

double vb_random_between(vb_random *random, double low, double high);
uint32_t vb_random_below(vb_random *random, uint32_t count);
bool vb_random_chance(vb_random *random, double probability);
double vb_random_angle(vb_random *random);
vb_vec3 vb_random_direction(vb_random *random);

// Uniform in [0, 1).
double vb_hash(int x, int y, int salt);
// Smooth, in [0, 1) and mostly near the middle. It repeats at each whole u and v, with `cells` features in between.
double vb_noise(double u, double v, int cells_u, int cells_v);
double vb_fractal_noise(double u, double v, int cells, int octaves);

static inline double vb_mix(double a, double b, double share) {
    return a + (b - a) * share;
}

static inline vb_vec3 vb_mix3(vb_vec3 a, vb_vec3 b, double share) {
    return vb_add(a, vb_scale(vb_sub(b, a), share));
}

static inline double vb_saturate(double x) {
    return VB_MIN(VB_MAX(x, 0), 1);
}

// 0 at `from` and 1 at `to`, which may be the smaller.
static inline double vb_smoothstep(double from, double to, double x) {
    double t = vb_saturate((x - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static inline double vb_fraction(double x) {
    return x - floor(x);
}

static inline vb_vec3 vb_grey(double level) {
    return XYZ(level, level, level);
}

#endif
