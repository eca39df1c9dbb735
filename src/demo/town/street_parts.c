// Paving and street furniture. Each part stands on its origin; those that come in lengths run along X from it.
#include "demo/town/town.h"

enum { COBBLES_ACROSS = 9, COBBLE_ROWS = 12 };

// A cushion of 4 x 4 vertices, whose rim is in the dirt.
static void draw_cobble(vb_builder *builder, double left, double near) {
    static const double steps[] = {-0.02, 0.17, 0.83, 1.02};
    double shade = vb_random_between(&builder->random, 0.62, 1), warmth = vb_random_between(&builder->random, 0.86, 1);
    for (int i = 0; i < 16; i++) {
        int column = i % 4, row = i / 4;
        bool top = column % 3 != 0 && row % 3 != 0;
        vb_vec3 wear = vb_scale(vb_random_direction(&builder->random), top ? 0.012 : 0);
        vb_vec3 point = {left + steps[column] * PATCH / COBBLES_ACROSS, top ? 0 : -0.04,
                         near - steps[row] * PATCH / COBBLE_ROWS};
        builder->tint = vb_scale(XYZ(1, 0.5 + warmth / 2, warmth), top ? shade : 0.4 * shade);
        vb_builder_vertex_at(builder, vb_add(point, XYZ(wear.x, wear.y / 2, wear.z)), point.x, point.z);
    }
    vb_shape_grid(builder, 4, 4);
}

static void model_paving(vb_builder *builder, vb_town_parts *parts) {
    for (int row = 0; row < COBBLE_ROWS; row++) {
        double stagger = 0.5 * (row % 2) + vb_random_between(&builder->random, -0.4, -0.1);
        for (int column = 0; column < COBBLES_ACROSS; column++)
            draw_cobble(builder, (column + stagger) * PATCH / COBBLES_ACROSS, (row + 1) * PATCH / COBBLE_ROWS);
    }
    parts->cobbles = vb_builder_meshes(builder, "cobbles", COBBLE, COBBLES);
    for (int stone = 0; stone < 8; stone++) {
        builder->tint = vb_grey(vb_random_between(&builder->random, 0.5, 0.7));
        vb_shape_moulding(
            builder, stone / 8.0, (stone + 0.98) / 8,
            VB_PROFILE({0.05, -0.1}, {0.04, KERB - 0.02}, {0, KERB + 0.015}, {-0.22, KERB + 0.015}, {-0.22, -0.1}));
    }
    parts->kerb = vb_builder_mesh(builder, "kerb", LIMESTONE);
}

// A patch long.
static uint32_t model_balustrade(vb_builder *builder) {
    vb_shape_box(builder, XYZ(0, -0.2, -0.22), XYZ(PATCH, 0.16, 0.22));
    vb_shape_box(builder, XYZ(0, 0.84, -0.17), XYZ(PATCH, 0.98, 0.17));
    vb_shape_prism(builder, XYZ(0, 0, 0), 4, VB_PROFILE({0.2, 0}, {0.2, 1}, {0.26, 1.04}, {0.26, 1.1}, {0, 1.2}));
    for (int i = 0; i < 6; i++)
        vb_shape_lathe(builder, XYZ(0.4 + 0.32 * i, 0.16, 0), 7,
                       VB_PROFILE({0.06, 0}, {0.11, 0.16}, {0.09, 0.3}, {0.045, 0.5}, {0.08, 0.68}));
    return vb_builder_mesh(builder, "balustrade", LIMESTONE);
}

static void model_lamp(vb_builder *builder, vb_town_parts *parts) {
    vb_shape_lathe(builder, XYZ(0, 0, 0), 12,
                   VB_PROFILE({0.2, 0}, {0.19, 0.15}, {0.12, 0.25}, {0.11, 0.85}, {0.14, 0.92}, {0.07, 1.05},
                              {0.045, 3.1}, {0.09, 3.18}, {0.04, 3.28}, {0.15, 3.45}, {0, 3.45}));
    vb_shape_prism(builder, XYZ(0, 3.95, 0), 6,
                   VB_PROFILE({0, 0}, {0.29, 0}, {0.27, 0.05}, {0.08, 0.22}, {0.03, 0.3}, {0.05, 0.36}, {0, 0.46}));
    for (int bar = 0; bar < 6; bar++) {
        double x = sin((bar + 0.5) * VB_PI / 3), z = cos((bar + 0.5) * VB_PI / 3);
        vb_shape_rod(builder, XYZ(0.14 * x, 3.45, 0.14 * z), XYZ(0.26 * x, 3.95, 0.26 * z), 0.014);
    }
    parts->lamp_post = vb_builder_mesh(builder, "lamp post", IRON);
    vb_shape_prism(builder, XYZ(0, 3.45, 0), 6, VB_PROFILE({0.12, 0}, {0.22, 0.5}));
    parts->lantern = vb_builder_mesh(builder, "lantern", LANTERN);
}

static uint32_t model_bench(vb_builder *builder) {
    for (int slat = 0; slat < 4; slat++) {
        vb_shape_box(builder, XYZ(-0.9, 0.42, -0.2 + 0.12 * slat), XYZ(0.9, 0.46, -0.1 + 0.12 * slat));
        vb_shape_box(builder, XYZ(-0.9, 0.52 + 0.1 * slat, -0.25 - 0.02 * slat),
                     XYZ(0.9, 0.6 + 0.1 * slat, -0.22 - 0.02 * slat));
    }
    builder->tint = vb_grey(0.12);
    for (int side = -1; side <= 1; side += 2) {
        double x = 0.8 * side;
        vb_shape_tube(builder, (vb_vec3[]){{x, 0, -0.34}, {x, 0.42, -0.24}, {x, 0.92, -0.34}}, 3, 6, 0.03, 0.025);
        vb_shape_tube(builder, (vb_vec3[]){{x, 0, 0.28}, {x, 0.55, 0.25}, {x, 0.66, 0.15}, {x, 0.66, -0.28}}, 4, 6,
                      0.03, 0.025);
    }
    return vb_builder_mesh(builder, "bench", TIMBER);
}

static void model_cafe(vb_builder *builder, vb_town_parts *parts) {
    vb_shape_prism(builder, XYZ(0, 2.1, 0), 8,
                   VB_PROFILE({0.01, 0.62}, {1.38, 0.12}, {1.4, 0}, {1.4, 0.15}, {0.7, 0.38}, {0, 0.72}));
    parts->parasols = vb_builder_meshes(builder, "parasol", CLOTH, CLOTHS);
    vb_shape_lathe(builder, XYZ(0, 0, 0), 12,
                   VB_PROFILE({0.26, 0}, {0.04, 0.08}, {0.04, 0.7}, {0.48, 0.7}, {0.48, 0.74}, {0.025, 0.74},
                              {0.025, 2.9}, {0, 2.95}));
    for (int chair = 0; chair < 3; chair++) {
        builder->pen = vb_moved(vb_turned(VB_IDENTITY, chair * 2 * VB_PI / 3), 0, 0, 0.8);
        vb_shape_lathe(builder, XYZ(0, 0.43, 0), 10, VB_PROFILE({0, 0}, {0.21, 0}, {0.21, 0.03}, {0, 0.03}));
        const vb_vec3 back[] = {{-0.18, 0, 0.2},   {-0.17, 0.75, 0.17}, {-0.08, 0.9, 0.22},
                                {0.08, 0.9, 0.22}, {0.17, 0.75, 0.17},  {0.18, 0, 0.2}};
        vb_shape_tube(builder, back, VB_COUNT_OF(back), 4, 0.018, 0.018);
        for (int side = -1; side <= 1; side += 2)
            vb_shape_rod(builder, XYZ(0.17 * side, 0, -0.17), XYZ(0.13 * side, 0.44, -0.12), 0.016);
    }
    parts->table = vb_builder_mesh(builder, "cafe table", WHITE_PAINT);
}

// A rowing boat along X, about its origin on the water. Each row of the grid goes around the hull and back inside.
static uint32_t model_boats(vb_builder *builder) {
    enum { STATIONS = 13 };
    static const vb_profile_point section[] = {{0, -0.2},    {-0.75, -0.05}, {-1, 0.42},    {-1.04, 0.5},
                                               {-0.88, 0.5}, {-0.7, 0.12},   {0.7, 0.12},   {0.88, 0.5},
                                               {1.04, 0.5},  {1, 0.42},      {0.75, -0.05}, {0, -0.2}};
    for (int station = 0; station < STATIONS; station++) {
        double t = 2.0 * station / (STATIONS - 1) - 1, beam = 0.85 * (1 - t * t * fabs(t));
        for (size_t i = 0; i < VB_COUNT_OF(section); i++) {
            builder->tint = vb_grey(i == 5 || i == 6 ? 0.35 : 1);
            vb_builder_vertex_at(builder, XYZ(2.6 * t, section[i].up * (1 + 0.6 * t * t), beam * section[i].out),
                                 0.3 * (double)i, 2.6 * t);
        }
    }
    vb_shape_grid(builder, VB_COUNT_OF(section), STATIONS);
    for (int seat = -1; seat <= 1; seat++)
        vb_shape_box(builder, XYZ(1.1 * seat - 0.15, 0.36, -0.72), XYZ(1.1 * seat + 0.15, 0.41, 0.72));
    return vb_builder_meshes(builder, "boat", PAINT, PAINTS);
}

void vb_town_model_street_parts(vb_town *town) {
    vb_builder *builder = &town->builder;
    model_paving(builder, &town->parts);
    town->parts.balustrade = model_balustrade(builder);
    model_lamp(builder, &town->parts);
    town->parts.bench = model_bench(builder);
    model_cafe(builder, &town->parts);
    town->parts.boats = model_boats(builder);
}

void vb_town_pave(vb_town *town, vb_transform corner, int columns, int rows) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            vb_builder_place(&town->builder, town->parts.cobbles + vb_random_below(&town->builder.random, COBBLES),
                             vb_moved(corner, column * PATCH, 0, row * PATCH));
}

void vb_town_cafe_table(vb_town *town, vb_transform ground, uint32_t cloth) {
    ground = vb_turned(ground, vb_random_angle(&town->builder.random));
    vb_builder_place(&town->builder, town->parts.table, ground);
    vb_builder_place(&town->builder, town->parts.parasols + cloth, ground);
}
