// The square: open to the river, with the church behind a fountain, a market and a few houses.
#include "demo/town/town.h"

static void draw_jets(vb_builder *builder, int count, vb_profile_point from, vb_profile_point to) {
    enum { POINTS = 8 };
    for (int jet = 0; jet < count; jet++) {
        vb_vec3 path[POINTS];
        for (int i = 0; i < POINTS; i++) {
            double t = i / (POINTS - 1.0);
            path[i] = XYZ(0, vb_mix(from.up, to.up, t * t) + 1.2 * t * (1 - t), vb_mix(from.out, to.out, t));
        }
        builder->pen = vb_turned(VB_IDENTITY, 2 * VB_PI * jet / count);
        vb_shape_tube(builder, path, POINTS, 5, 0.035, 0.018);
    }
}

static void build_fountain(vb_builder *builder) {
    const vb_vec3 origin = {0, 0, 0};
    vb_shape_prism(builder, origin, 8,
                   VB_PROFILE({4.6, -0.1}, {4.6, 0.15}, {4.15, 0.15}, {4.15, 0.3}, {3.7, 0.3}, {3.6, 0.45}, {3.6, 0.9},
                              {3.75, 0.98}, {3.75, 1.1}, {3.3, 1.1}, {3.3, 0.3}));
    vb_shape_lathe(builder, origin, 32,
                   VB_PROFILE({0.9, 0.5}, {0.85, 1.1}, {0.5, 1.35}, {0.38, 1.7}, {0.5, 2.05}, {1.3, 2.3}, {1.75, 2.6},
                              {1.85, 2.75}, {1.7, 2.75}, {0.4, 2.5}, {0.3, 2.9}, {0.38, 3.2}, {0.2, 3.7}, {0.65, 3.95},
                              {0.95, 4.25}, {0.85, 4.25}, {0.2, 4.1}, {0.12, 4.6}, {0.24, 4.85}, {0.2, 5.1}, {0, 5.4}));
    vb_builder_landmark(builder, "fountain", LIMESTONE);
    vb_shape_prism(builder, origin, 8, VB_PROFILE({3.35, 0.92}, {0, 0.92}));
    vb_shape_lathe(builder, origin, 32, VB_PROFILE({1.6, 2.71}, {0, 2.71}));
    vb_builder_landmark(builder, "fountain pools", WATER);
    draw_jets(builder, 16, (vb_profile_point){1.8, 2.72}, (vb_profile_point){2.7, 0.9});
    draw_jets(builder, 8, (vb_profile_point){0.9, 4.22}, (vb_profile_point){1.4, 2.7});
    vb_builder_landmark(builder, "fountain jets", WHITE_PAINT);
}

// A trestle of fruit, in the colours of its vertices.
static uint32_t model_stall(vb_builder *builder) {
    static const vb_vec3 fruit[] = {{0.9, 0.3, 0.02}, {0.25, 0.45, 0.05}, {0.6, 0.03, 0.02}, {0.9, 0.7, 0.05}};
    builder->tint = XYZ(0.25, 0.15, 0.08);
    vb_shape_box(builder, XYZ(-1.1, 0.25, 0), XYZ(1.1, 0.85, 1));
    for (int side = -1; side <= 1; side += 2)
        vb_shape_rod(builder, XYZ(1.1 * side, 0, 1), XYZ(1.1 * side, 2.3, 1), 0.035);
    for (int column = 0; column < 12; column++) {
        builder->tint = fruit[column / 3];
        for (int row = 0; row < 5; row++)
            vb_shape_blob(builder, XYZ(0.18 * column - 1, 1.05 - 0.04 * row, 0.1 + 0.19 * row), vb_grey(0.11), 6, 0);
    }
    return vb_builder_mesh(builder, "stall", FLOWERS);
}

// Pairs of stalls, back to back under the shops' awnings.
static void build_market(vb_town *town) {
    vb_builder *builder = &town->builder;
    uint32_t stall = model_stall(builder);
    for (uint32_t pair = 0; pair < 6; pair++) {
        uint32_t row = pair / 3, column = pair % 3;
        vb_transform middle = vb_moved(VB_IDENTITY, 8 + 4.2 * column + 1.5 * row, 0, 14 + 5.5 * row);
        for (int side = 0; side < 2; side++) {
            vb_transform half = vb_turned(middle, side * VB_PI + 0.1 * column);
            vb_builder_place(builder, stall, half);
            vb_builder_place(builder, town->parts.awnings + pair % CLOTHS, vb_moved(half, 0, -0.2, -0.1));
            vb_builder_place(builder, town->parts.awning_stripes, vb_moved(half, 0, -0.2, -0.1));
        }
    }
}

// A sagging string of pennants.
static void draw_bunting(vb_builder *builder, vb_vec3 from, vb_vec3 to) {
    static const vb_vec3 colors[] = {{0.7, 0.06, 0.04}, {1, 1, 1}, {0.06, 0.2, 0.55}, {1, 0.6, 0.06}};
    int count = (int)(vb_length(vb_sub(to, from)) / 0.55);
    vb_vec3 last = from;
    for (int i = 1; i <= count; i++) {
        double t = (double)i / count;
        vb_vec3 next = vb_add(vb_mix3(from, to, t), XYZ(0, -0.13 * count * t * (1 - t), 0));
        vb_vec3 corner = vb_mix3(last, next, 0.7), tip = vb_add(vb_mix3(last, corner, 0.5), XYZ(0.05, -0.5, 0.05));
        builder->tint = colors[(size_t)i % VB_COUNT_OF(colors)];
        vb_shape_polygon(builder, (vb_vec3[]){last, corner, tip}, 3);
        vb_shape_polygon(builder, (vb_vec3[]){corner, last, tip}, 3);
        builder->tint = vb_grey(0.1);
        vb_shape_rod(builder, last, next, 0.012);
        last = next;
    }
}

// A maypole, with bunting to the church, the houses and a ring of posts.
static void build_maypole(vb_builder *builder) {
    const vb_vec3 top = {5, 10, 9}, posts[] = {{5, 4.5, 22}, {20.5, 4.5, 22}, {20.5, 4.5, 11}};
    vb_shape_tube(builder, (vb_vec3[]){{top.x, 0, top.z}, {top.x, top.y + 0.6, top.z}}, 2, 8, 0.13, 0.06);
    for (size_t i = 0; i < VB_COUNT_OF(posts); i++) {
        builder->tint = vb_grey(1);
        vb_shape_rod(builder, XYZ(posts[i].x, 0, posts[i].z), posts[i], 0.06);
        draw_bunting(builder, top, posts[i]);
    }
    draw_bunting(builder, top, XYZ(-3.4, 9.3, 1));
    draw_bunting(builder, top, XYZ(20.5, 6.8, -1.7));
    vb_builder_landmark(builder, "maypole", CANVAS);
}

static void furnish(vb_town *town, vb_transform fountain) {
    for (int i = 0; i < 4; i++) {
        vb_transform spoke = vb_turned(fountain, (i + 0.5) * VB_PI / 2);
        vb_builder_place(&town->builder, town->parts.bench, vb_turned(vb_moved(spoke, 0, 0, 7), VB_PI));
        vb_town_lamp_site(town, vb_moved(spoke, 1.6, 0, 7));
    }
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 3; column++)
            vb_town_cafe_table(town, vb_moved(VB_IDENTITY, 10.5 + 3.6 * column + 1.2 * row, 0, 3.5 + 3.6 * row),
                               row == column ? 3 : 0);
    for (int side = -1; side <= 1; side += 2)
        vb_town_tree(town, vb_moved(fountain, -13, 0, 6 * side - 4), 0.8);
}

// The site is the middle of the block, with +Z towards the river.
void vb_town_build_square(vb_town *town) {
    vb_builder *builder = &town->builder;
    const int rows = (int)round((BLOCK_PITCH - STREET) / PATCH);
    const double middle = -QUAY_STREET - BLOCK_PITCH / 2;
    vb_transform center = vb_town_frame(town, -BLOCK_PITCH / 2, middle), fountain = vb_moved(VB_IDENTITY, -7.5, 0, 14);
    // The block widens towards the river, so each row of cobbles is stretched to meet the streets.
    for (int row = 0; row < rows; row++) {
        double z = (row - rows / 2.0) * PATCH, width = BLOCK_PITCH * (1 + z / (town->bend_radius + middle)) - STREET;
        vb_town_pave(
            town, vb_stretched(vb_moved(center, -width / 2 - 0.1, 0, z + 0.35), (width + 0.2) / (rows * PATCH), 1, 1),
            rows, 1);
    }
    builder->site = center;
    vb_town_church(town, vb_moved(VB_IDENTITY, -10.5, 0, 0));
    vb_town_terrace(town, vb_moved(VB_IDENTITY, 6, 0, -1.5), 6 * BAY, true);
    vb_town_terrace(town, vb_turned(vb_moved(VB_IDENTITY, 5.4 + 6 * BAY, 0, -1.5 - 2 * HOUSE_DEPTH), VB_PI), 6 * BAY,
                    true);
    furnish(town, fountain);
    build_market(town);
    build_maypole(builder);
    builder->site = vb_transform_multiply(&center, &fountain);
    build_fountain(builder);
    builder->site = VB_IDENTITY;
}
