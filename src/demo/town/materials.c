// The town's palette, and the patterns under it.
#include "demo/paint.h"
#include "demo/town/town.h"

static vb_texel paint_stucco(double u, double v) {
    double stain = vb_fractal_noise(u, v, 3, 5), streak = vb_noise(u, v, 37, 3), grit = vb_noise(u, v, 170, 170);
    double flaked = vb_smoothstep(0.34, 0.31, stain);
    vb_vec3 color = vb_grey(0.83 + 0.17 * stain + 0.04 * streak + 0.02 * grit);
    return (vb_texel){.color = vb_mix3(color, XYZ(0.84, 0.84, 0.86), flaked),
                      .height = 0.004 * stain + 0.0004 * grit - 0.0005 * flaked,
                      .roughness = 0.85 + 0.15 * grit};
}

// A running bond. `variety` is how far the stones' shades differ.
static vb_texel paint_bond(double u, double v, int columns, int rows, double variety) {
    int row = (int)(v * rows);
    double x = vb_fraction(u + (0.5 * row + 0.3 * vb_hash(row, 0, 1)) / columns) * columns;
    double inside_x = (0.5 - fabs(vb_fraction(x) - 0.5)) * rows / columns;
    double inside_y = 0.5 - fabs(vb_fraction(v * rows) - 0.5), mottle = vb_fractal_noise(u, v, 7, 4);
    double stone = vb_smoothstep(0.01, 0.03 + 0.1 * mottle, VB_MIN(inside_x, inside_y));
    double shade = 1 - variety * vb_hash((int)x, row, 2), warmth = 0.25 * variety * vb_hash((int)x, row, 3);
    vb_vec3 color = vb_scale(XYZ(1, 1 - 0.5 * warmth, 1 - warmth), shade * (0.86 + 0.2 * mottle));
    return (vb_texel){.color = vb_mix3(vb_grey(0.68), color, stone),
                      .height = 0.03 * stone / rows + 0.006 * mottle,
                      .roughness = vb_mix(1, 0.7 + 0.3 * mottle, stone)};
}

static vb_texel paint_ashlar(double u, double v) {
    return paint_bond(u, v, 6, 12, 0.13);
}

static vb_texel paint_brick(double u, double v) {
    return paint_bond(u, v, 6, 14, 0.28);
}

static vb_texel paint_weave(double u, double v) {
    double thread = sin(2 * VB_PI * 48 * u) * sin(2 * VB_PI * 48 * v), fading = vb_fractal_noise(u, v, 2, 3);
    return (vb_texel){.color = vb_grey(0.9 + 0.08 * fading + 0.02 * thread),
                      .height = 0.0006 * thread + 0.02 * fading,
                      .roughness = 0.9 + 0.1 * fading};
}

static vb_texel paint_old_glass(double u, double v) {
    double wave = vb_fractal_noise(u, v, 2, 2);
    return (vb_texel){.color = vb_grey(0.8 + 0.2 * wave), .height = 0.012 * wave, .roughness = 0.7 + 0.3 * wave};
}

// Voronoi cells of crops, with hedges between.
static vb_texel paint_fields(double u, double v) {
    enum { CELLS = 9 };
    static const vb_vec3 crops[] = {{0.45, 0.53, 0.24}, {0.72, 0.64, 0.34}, {0.38, 0.47, 0.22}, {0.56, 0.58, 0.28},
                                    {0.5, 0.56, 0.25},  {0.64, 0.55, 0.34}, {0.42, 0.5, 0.25}};
    double nearest = INFINITY, second = INFINITY, crop = 0;
    for (int y = (int)(v * CELLS) - 1; y <= (int)(v * CELLS) + 1; y++) {
        for (int x = (int)(u * CELLS) - 1; x <= (int)(u * CELLS) + 1; x++) {
            int column = (x + CELLS) % CELLS, row = (y + CELLS) % CELLS;
            double east = x + vb_hash(column, row, 4) - u * CELLS, south = y + vb_hash(column, row, 5) - v * CELLS;
            double distance = sqrt(east * east + south * south);
            second = VB_MIN(second, VB_MAX(nearest, distance));
            crop = distance < nearest ? vb_hash(column, row, 6) : crop;
            nearest = VB_MIN(nearest, distance);
        }
    }
    double mottle = vb_fractal_noise(u, v, 29, 3), hedge = vb_smoothstep(0.09 * mottle + 0.01, 0, second - nearest);
    size_t crop_count = VB_COUNT_OF(crops);
    vb_vec3 color = vb_scale(crops[(size_t)(crop * (double)crop_count)], 0.88 + 0.24 * mottle);
    return (vb_texel){.color = vb_mix3(color, XYZ(0.24, 0.33, 0.16), hedge),
                      .height = 0.001 * (mottle + hedge),
                      .roughness = 0.9 + 0.1 * mottle};
}

enum { STUCCO, BLOCKS, CROPS, BRICKS, GRAIN, WOOD, WEAVE, RIPPLES, OLD_GLASS };

static const vb_pattern patterns[] = {
    [STUCCO] = {paint_stucco, 512, false},      [BLOCKS] = {paint_ashlar, 512, false},
    [CROPS] = {paint_fields, 512, false},       [BRICKS] = {paint_brick, 256, false},
    [GRAIN] = {vb_paint_grain, 256, false},     [WOOD] = {vb_paint_wood, 256, false},
    [WEAVE] = {paint_weave, 256, false},        [RIPPLES] = {vb_paint_ripples, 256, false},
    [OLD_GLASS] = {paint_old_glass, 256, false}};

static const vb_surface surfaces[TOWN_MATERIALS] = {
    [PLASTER] = {VB_SURFACE("cream plaster", STUCCO, 0xF0E0C0, 7, 0.9f)},
    {VB_SURFACE("ivory plaster", STUCCO, 0xF2EBDC, 7, 0.9f)},
    {VB_SURFACE("straw plaster", STUCCO, 0xEED69A, 7, 0.9f)},
    {VB_SURFACE("ochre plaster", STUCCO, 0xE4B868, 7, 0.9f)},
    {VB_SURFACE("saffron plaster", STUCCO, 0xE8C578, 7, 0.9f)},
    {VB_SURFACE("apricot plaster", STUCCO, 0xEBB88C, 7, 0.9f)},
    {VB_SURFACE("sienna plaster", STUCCO, 0xD4926A, 7, 0.9f)},
    {VB_SURFACE("coral plaster", STUCCO, 0xDC9A88, 7, 0.9f)},
    {VB_SURFACE("rose plaster", STUCCO, 0xE8C2B6, 7, 0.9f)},
    {VB_SURFACE("madder plaster", STUCCO, 0xBC7060, 7, 0.9f)},
    {VB_SURFACE("sand plaster", STUCCO, 0xDCC8A8, 7, 0.9f)},
    {VB_SURFACE("linen plaster", STUCCO, 0xE6DCCA, 7, 0.9f)},
    {VB_SURFACE("sage plaster", STUCCO, 0xBCCBB0, 7, 0.9f)},
    {VB_SURFACE("sky plaster", STUCCO, 0xB0C6D6, 7, 0.9f)},
    {VB_SURFACE("chalk plaster", STUCCO, 0xEEE8E2, 7, 0.9f)},
    {VB_SURFACE("peach plaster", STUCCO, 0xF0D0AC, 7, 0.9f)},
    [TILE] = {VB_SURFACE("terracotta tile", GRAIN, 0xC47A56, 1.5f, 0.8f)},
    {VB_SURFACE("red tile", GRAIN, 0xB4664C, 1.5f, 0.8f)},
    {VB_SURFACE("orange tile", GRAIN, 0xD08A5E, 1.5f, 0.8f)},
    {VB_SURFACE("faded tile", GRAIN, 0xC69674, 1.5f, 0.85f)},
    {VB_SURFACE("brown tile", GRAIN, 0x9C6C54, 1.5f, 0.8f)},
    {VB_SURFACE("russet tile", GRAIN, 0xB27456, 1.5f, 0.8f)},
    {VB_SURFACE("lichened tile", GRAIN, 0xA8876A, 1.5f, 0.9f)},
    {VB_SURFACE("slate tile", GRAIN, 0x747880, 1.5f, 0.6f)},
    [PAINT] = {VB_SURFACE("bottle green paint", WOOD, 0x3E6B52, 1, 0.6f)},
    {VB_SURFACE("olive paint", WOOD, 0x7C8F62, 1, 0.6f)},
    {VB_SURFACE("teal paint", WOOD, 0x4A8C8C, 1, 0.6f)},
    {VB_SURFACE("powder blue paint", WOOD, 0x86A8C4, 1, 0.6f)},
    {VB_SURFACE("navy paint", WOOD, 0x42608A, 1, 0.6f)},
    {VB_SURFACE("oxblood paint", WOOD, 0x8E3E34, 1, 0.6f)},
    {VB_SURFACE("chestnut paint", WOOD, 0x7A5238, 1, 0.6f)},
    {VB_SURFACE("dove paint", WOOD, 0xAAB2B0, 1, 0.6f)},
    {VB_SURFACE("mint paint", WOOD, 0x84B09A, 1, 0.6f)},
    [CLOTH] = {VB_SURFACE("red cloth", WEAVE, 0xB83A32, 0.5f, 1)},
    {VB_SURFACE("green cloth", WEAVE, 0x38735A, 0.5f, 1)},
    {VB_SURFACE("blue cloth", WEAVE, 0x3C6498, 0.5f, 1)},
    {VB_SURFACE("yellow cloth", WEAVE, 0xE0A83C, 0.5f, 1)},
    {VB_SURFACE("wine cloth", WEAVE, 0x863446, 0.5f, 1)},
    [GLASS] = {VB_SURFACE("dark glass", OLD_GLASS, 0x28323E, 2, 0.12f)},
    {VB_SURFACE("bright glass", OLD_GLASS, 0x566C82, 2, 0.12f), .metallic = 0.6f},
    {VB_SURFACE("lit glass", OLD_GLASS, 0xB88848, 2, 0.15f), .glow = 0.6f},
    [FOLIAGE] = {VB_SURFACE("lime leaves", GRAIN, 0x86A444, 1, 0.75f)},
    {VB_SURFACE("plane leaves", GRAIN, 0x6C9444, 1, 0.75f)},
    {VB_SURFACE("turning leaves", GRAIN, 0xA4A848, 1, 0.75f)},
    {VB_SURFACE("evergreen leaves", GRAIN, 0x4C7040, 1, 0.8f)},
    [COBBLE] = {VB_SURFACE("granite cobbles", GRAIN, 0xC8BCAA, 0.8f, 0.65f)},
    {VB_SURFACE("sandstone cobbles", GRAIN, 0xCCBCA4, 0.8f, 0.7f)},
    [CANVAS] = {VB_SURFACE("canvas", WEAVE, 0xF2EAD8, 0.5f, 1)},
    [LIMESTONE] = {VB_SURFACE("limestone", GRAIN, 0xEAE2D2, 2, 0.85f)},
    [ASHLAR] = {VB_SURFACE("ashlar", BLOCKS, 0xE6D2B0, 6, 0.9f)},
    [RUBBLE] = {VB_SURFACE("quay stone", BRICKS, 0xC4B69E, 6, 0.95f)},
    [BRICK] = {VB_SURFACE("brick", BRICKS, 0xC08464, 1.3f, 0.9f)},
    [FLAGSTONE] = {VB_SURFACE("flagstones", BLOCKS, 0xD0C4B0, 6, 0.8f)},
    [WHITE_PAINT] = {VB_SURFACE("white paint", WOOD, 0xF6F2EA, 1, 0.5f)},
    [IRON] = {VB_SURFACE("wrought iron", GRAIN, 0x34383A, 0.5f, 0.5f), .metallic = 0.3f},
    [COPPER] = {VB_SURFACE("verdigris", STUCCO, 0x74B0A0, 5, 0.55f), .metallic = 0.15f},
    [GOLD] = {VB_SURFACE("gold leaf", GRAIN, 0xFFD070, 1, 0.4f), .metallic = 1},
    [TIMBER] = {VB_SURFACE("timber", WOOD, 0x86694E, 1, 0.85f)},
    [LANTERN] = {VB_SURFACE("lantern glass", OLD_GLASS, 0xFFD08C, 1, 0.3f), .glow = 2},
    [WATER] = {VB_SURFACE("water", RIPPLES, 0x2E5A5C, 14, 0.14f)},
    [FLOWERS] = {VB_SURFACE("flowers", GRAIN, 0xFFFFFF, 0.5f, 0.8f)},
    [LAWN] = {VB_SURFACE("lawn", GRAIN, 0x748A48, 5, 1)},
    [FIELDS] = {VB_SURFACE("fields", CROPS, 0xF0F0F0, 760, 1)},
    [HAZE] = {VB_SURFACE("distant hills", GRAIN, 0x4A5C72, 900, 1), .glow = 2.2f},
};

_Static_assert((int)TOWN_MATERIALS == (int)VB_BUILDER_MATERIALS, "the town is defined as having 64 materials");

void vb_town_paint(vb_town *town) {
    vb_paint_materials(&town->builder, patterns, VB_COUNT_OF(patterns), surfaces, VB_COUNT_OF(surfaces));
}
