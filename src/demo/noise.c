#include "demo/noise.h"

// The SplitMix64 finaliser, scaled to [0, 1).
static double scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (double)(int64_t)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

double vb_random_between(vb_random *random, double low, double high) {
    random->state += 0x9E3779B97F4A7C15u;
    return vb_mix(low, high, scramble(random->state));
}

uint32_t vb_random_below(vb_random *random, uint32_t count) {
    return (uint32_t)vb_random_between(random, 0, count);
}

bool vb_random_chance(vb_random *random, double probability) {
    return vb_random_between(random, 0, 1) < probability;
}

double vb_random_angle(vb_random *random) {
    return vb_random_between(random, 0, 2 * VB_PI);
}

vb_vec3 vb_random_direction(vb_random *random) {
    double y = vb_random_between(random, -1, 1), angle = vb_random_angle(random), radius = sqrt(1 - y * y);
    return XYZ(radius * cos(angle), y, radius * sin(angle));
}

double vb_hash(int x, int y, int salt) {
    return scramble(((uint64_t)(uint32_t)x << 32 | (uint32_t)y) + (uint64_t)(salt + 1) * 0x9E3779B97F4A7C15u);
}

typedef struct lattice_span {
    int first, second;
    double share;
} lattice_span;

static lattice_span locate(double coordinate, int cells) {
    double scaled = vb_fraction(coordinate) * cells;
    int first = VB_MIN((int)scaled, cells - 1);
    return (lattice_span){first, first + 1 < cells ? first + 1 : 0, vb_smoothstep(0, 1, scaled - first)};
}

double vb_noise(double u, double v, int cells_u, int cells_v) {
    lattice_span x = locate(u, cells_u), y = locate(v, cells_v);
    return vb_mix(vb_mix(vb_hash(x.first, y.first, cells_u), vb_hash(x.second, y.first, cells_u), x.share),
                  vb_mix(vb_hash(x.first, y.second, cells_u), vb_hash(x.second, y.second, cells_u), x.share), y.share);
}

double vb_fractal_noise(double u, double v, int cells, int octaves) {
    double sum = 0, total = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * vb_noise(u, v, cells, cells);
        total += weight;
        weight *= 0.6;
        cells = 2 * cells + 1; // keeps the octaves' lattices from lining up
    }
    return sum / total;
}
