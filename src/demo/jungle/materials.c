// The jungle's materials. In a leaf's map the stalk is at the bottom and the tip at the top.
#include "demo/jungle/jungle.h"
#include "demo/paint.h"

// `inside` is the distance within the outline, in widths of the map. The colour carries on past the outline, so that
// filtering does not darken the edge.
static vb_texel leaf_texel(double inside, double paleness, double height) {
    return (vb_texel){.color = vb_mix3(XYZ(0.56, 0.7, 0.6), XYZ(1, 1, 0.8), paleness),
                      .height = height,
                      .roughness = 0.8 + 0.2 * paleness,
                      .cut = vb_smoothstep(0.003, -0.003, inside)};
}

static vb_texel paint_grass(double u, double v) {
    enum { BLADES = 11 };
    double inside = -1, paleness = 0;
    for (int blade = 0; blade < BLADES; blade++) {
        double place = (blade + 0.5) / BLADES - 0.5, t = (1 - v) / vb_mix(0.55, 0.99, vb_hash(blade, 0, 1));
        double middle = 0.5 + 0.55 * place + (0.25 * place + 0.2 * (vb_hash(blade, 0, 2) - 0.5)) * t * t;
        double here = 0.022 * (1 - t * t * t) - fabs(u - middle);
        paleness = here > inside ? 0.6 * vb_saturate(t) + 0.4 * vb_hash(blade, 0, 3) : paleness;
        inside = fmax(inside, here);
    }
    return leaf_texel(inside, paleness, 0.2 * fmax(inside, 0));
}

// Leaflets on both sides of a stalk. `sweep` leans them towards the tip, and `teeth` notches their edges.
static vb_texel paint_frond(double u, double v, double leaflets, double sweep, double teeth) {
    double out = fabs(u - 0.5), root = 1 - v - sweep * out, position = root * leaflets + (u < 0.5 ? 0.5 : 0);
    double share = (root - 0.1) / 0.9, reach = share > 0 ? 0.49 * sin(VB_PI * (0.17 + 0.83 * pow(share, 0.8))) : 0;
    double t = out / fmax(reach, 1e-3), off_vein = fabs(vb_fraction(position) - 0.5);
    double leaflet = (0.46 * (1 - t * t * t) * (1 - teeth * vb_fraction(22 * out)) - off_vein) / leaflets;
    double stalk = 0.004 + 0.012 * v - out;
    double paleness = stalk > 0 ? 0.9 : 0.15 + 0.35 * vb_saturate(t) + 0.3 * vb_hash((int)floor(position), u < 0.5, 4);
    return leaf_texel(fmax(t < 1 ? leaflet : -1, stalk), paleness, -0.3 * off_vein / leaflets);
}

static vb_texel paint_fern(double u, double v) {
    return paint_frond(u, v, 22, 0.08, 0.5);
}

static vb_texel paint_palm(double u, double v) {
    return paint_frond(u, v, 34, 0.2, 0);
}

// One blade above a stalk. `fullness` below 1 makes it oblong; `torn` is the share of its veins that have split.
static vb_texel paint_blade(double u, double v, double stalk_length, double fullness, double veins, double torn) {
    double out = fabs(u - 0.5), t = (1 - v - stalk_length) / (0.99 - stalk_length);
    double half_width = t > 0 && t < 1 ? 0.48 * pow(sin(VB_PI * pow(t, 0.65 / sqrt(fullness))), fullness) : -1;
    double position = (t - 0.55 * out * fullness) * veins, off_vein = fabs(vb_fraction(position) - 0.5);
    double inside = half_width - out, midrib = 0.022 * v - out;
    if (vb_hash((int)floor(position), u < 0.5, 5) < torn)
        inside = fmin(inside, off_vein / veins - 0.03 * (out - 0.1));
    double vein = fmax(vb_smoothstep(0.07, 0, off_vein), vb_smoothstep(-0.005, 0.005, midrib));
    return leaf_texel(fmax(inside, midrib), 0.15 + 0.4 * vb_fractal_noise(u, v, 3, 3) + 0.4 * vein,
                      0.12 * sqrt(off_vein) / veins);
}

static vb_texel paint_heart(double u, double v) {
    return paint_blade(u, v, 0.45, 0.8, 7, 0);
}

static vb_texel paint_paddle(double u, double v) {
    return paint_blade(u, v, 0.25, 0.42, 26, 0.3);
}

// A twig's worth of small leaves, spiralling out from the middle.
static vb_texel paint_spray(double u, double v) {
    enum { LEAVES = 34 };
    double inside = -1, paleness = 0.4, x = 1, y = 0;
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        double along = (u - 0.5) * x + (v - 0.5) * y - 0.4 * sqrt((leaf + 0.5) / LEAVES);
        double across = (v - 0.5) * x - (u - 0.5) * y + 0.5 * along * (leaf % 3 - 1);
        double here = 0.042 * (1 - along * along / 0.007) - fabs(across);
        if (here > inside) {
            inside = here;
            paleness = 0.1 + 0.7 * vb_hash(leaf, 0, 6) + 0.2 * (across > 0);
        }
        double turned = -0.737369 * x - 0.67549 * y; // by the golden angle
        y = 0.67549 * x - 0.737369 * y;
        x = turned;
    }
    return leaf_texel(inside, paleness, -0.25 * fmax(inside, 0));
}

static vb_texel paint_moss(double u, double v) {
    vb_texel texel = vb_paint_grain(u, v);
    double moss = vb_smoothstep(0.42, 0.58, vb_fractal_noise(u, v, 5, 4));
    texel.color = vb_scale(vb_mix3(XYZ(1, 0.92, 0.82), XYZ(0.66, 0.86, 0.38), moss), texel.color.x);
    texel.height += 0.004 * moss * vb_noise(u, v, 70, 70);
    return texel;
}

enum { SPRAY, FERN_FROND, PALM_FROND, HEART, PADDLE, BLADES, MOSS, RIPPLES };

static const vb_pattern patterns[] = {
    [SPRAY] = {paint_spray, 256, true},     [FERN_FROND] = {paint_fern, 512, true},
    [PALM_FROND] = {paint_palm, 512, true}, [HEART] = {paint_heart, 512, true},
    [PADDLE] = {paint_paddle, 512, true},   [BLADES] = {paint_grass, 256, true},
    [MOSS] = {paint_moss, 256, false},      [RIPPLES] = {vb_paint_ripples, 256, false}};

// A tall plant's crown sways as its bark does, to stay on its trunk.
static const vb_surface surfaces[JUNGLE_MATERIALS] = {
    [GRASS] = {VB_SURFACE("grass", BLADES, 0x9CC05A, 1, 0.8f), .sway = 0.35f},
    [SEDGE] = {VB_SURFACE("sedge", BLADES, 0xB4C468, 1, 0.7f), .sway = 0.2f},
    [FERN] = {VB_SURFACE("fern", FERN_FROND, 0x88C05C, 1, 0.7f), .translucency = 0.3f, .sway = 0.15f},
    [TARO] = {VB_SURFACE("taro", HEART, 0x6CAC60, 1, 0.45f), .translucency = 0.2f, .sway = 0.08f},
    [BROMELIAD] = {VB_SURFACE("bromeliad", PADDLE, 0xF05A4C, 1, 0.5f), .sway = 0.08f},
    [SHRUB] = {VB_SURFACE("shrub", SPRAY, 0x74A858, 1, 0.55f), .sway = 0.04f},
    [BANANA] = {VB_SURFACE("banana", PADDLE, 0x98C45C, 1, 0.5f), .translucency = 0.35f, .sway = 0.012f},
    [TREE_FERN] = {VB_SURFACE("tree fern", FERN_FROND, 0x98C860, 1, 0.7f), .translucency = 0.35f, .sway = 0.006f},
    [PALM] = {VB_SURFACE("palm", PALM_FROND, 0x94B858, 1, 0.5f), .translucency = 0.25f, .sway = 0.002f},
    [CANOPY_TREE] = {VB_SURFACE("canopy", SPRAY, 0x84AC54, 1, 0.6f), .translucency = 0.25f, .sway = 0.002f},
    [BARK] = {VB_SURFACE("bark", MOSS, 0x8C8068, 1.6f, 0.9f), .sway = 0.002f},
    [FOREST_FLOOR] = {VB_SURFACE("forest floor", MOSS, 0x4C4C30, 4, 1)},
    [MOSSY_ROCK] = {VB_SURFACE("mossy rock", MOSS, 0x888C84, 2, 0.7f)},
    [STREAM] = {VB_SURFACE("stream", RIPPLES, 0x2C5448, 4, 0.12f)},
};

void vb_jungle_paint(vb_builder *builder) {
    vb_paint_materials(builder, patterns, VB_COUNT_OF(patterns), surfaces, VB_COUNT_OF(surfaces));
}
