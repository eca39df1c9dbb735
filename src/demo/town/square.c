// The square: open to the river, with the church behind a fountain, a cafe and a few houses.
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
    for (int i = 0; i < 3; i++)
        vb_town_tree(town, vb_moved(VB_IDENTITY, -20, 0, 4 + 7.5 * i), 0.95);
}

// The site is the middle of the block, with +Z towards the river.
void vb_town_build_square(vb_town *town) {
    vb_builder *builder = &town->builder;
    const int rows = (int)round((BLOCK_PITCH - STREET) / PATCH);
    const double middle = -QUAY_STREET - BLOCK_PITCH / 2;
    vb_transform center = vb_town_frame(town, -BLOCK_PITCH / 2, middle), fountain = vb_moved(VB_IDENTITY, -4, 0, 12.5);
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
    builder->site = vb_transform_multiply(&center, &fountain);
    build_fountain(builder);
    builder->site = VB_IDENTITY;
}
