// Trees and flowers. Every leaf is opaque geometry: alpha masks are the jungle's workload.
#include "demo/town/town.h"

typedef struct clump {
    vb_vec3 center, radii, tint;
    int leaves;
    double leaf_size;
} clump;

// A diamond that faces roughly `outwards`, and shades more like the clump than like itself.
static void draw_leaf(vb_builder *builder, vb_vec3 center, vb_vec3 outwards, double size) {
    vb_vec3 facing = vb_normalize(vb_add(outwards, vb_scale(vb_random_direction(&builder->random), 0.8)));
    vb_vec3 along = vb_scale(vb_normalize(vb_cross(facing, vb_random_direction(&builder->random))), size);
    vb_vec3 across = vb_scale(vb_cross(facing, along), 0.65);
    vb_shape_quad(builder, vb_sub(center, along), vb_sub(center, across), vb_add(center, along),
                  vb_add(center, across));
    for (size_t i = 1; i <= 4 && !builder->failed; i++)
        builder->vertices.items[builder->vertices.count - i].normal = vb_mix3(facing, outwards, 0.55);
}

static void draw_leaves(vb_builder *builder, clump shape) {
    for (int leaf = 0; leaf < shape.leaves; leaf++) {
        vb_vec3 outwards = vb_random_direction(&builder->random);
        double reach = vb_random_between(&builder->random, 0.8, 1.12);
        vb_vec3 offset = {outwards.x * shape.radii.x, outwards.y * shape.radii.y, outwards.z * shape.radii.z};
        builder->tint = vb_scale(shape.tint, vb_random_between(&builder->random, 0.7, 1) * (0.82 + 0.18 * outwards.y));
        draw_leaf(builder, vb_add(shape.center, vb_scale(offset, reach)), outwards, shape.leaf_size);
    }
}

// Leaves around a darker core, which hides the far side.
static void draw_clump(vb_builder *builder, clump shape) {
    builder->tint = vb_scale(shape.tint, 0.45);
    vb_shape_blob(builder, shape.center, vb_scale(shape.radii, 0.82), 6, 0.2);
    draw_leaves(builder, shape);
}

// Clumps spiral down a dome by the golden angle.
static vb_vec3 clump_center(int index, int count) {
    double y = 1 - 1.45 * (index + 0.3) / count, radius = 2.3 * sqrt(1 - y * y), angle = 2.39996 * index;
    return XYZ(radius * cos(angle), 5.4 + 2.4 * y, radius * sin(angle));
}

static uint32_t model_crowns(vb_builder *builder, int clumps, int leaves, double leaf_size) {
    for (int i = 0; i < clumps; i++) {
        vb_vec3 center = vb_add(clump_center(i, clumps), vb_scale(vb_random_direction(&builder->random), 0.45));
        double radius = vb_random_between(&builder->random, 4.6, 6.4) / sqrt(clumps);
        double shade = vb_random_between(&builder->random, 0.75, 1);
        draw_clump(
            builder,
            (clump){center, {radius, 0.8 * radius, radius}, {shade, 0.3 + 0.7 * shade, shade}, leaves, leaf_size});
    }
    return vb_builder_meshes(builder, "crown", FOLIAGE, FOLIAGES);
}

static uint32_t model_trunk(vb_builder *builder) {
    enum { BOUGHS = 6 };
    const vb_vec3 fork = {0.05, 2.9, 0};
    builder->tint = XYZ(0.6, 0.68, 0.72);
    vb_shape_tube(builder, (vb_vec3[]){{0, -0.3, 0}, {0.02, 0.5, 0}, {-0.04, 1.7, 0.05}, fork}, 4, 9, 0.34, 0.19);
    for (int i = 0; i < BOUGHS; i++) {
        vb_vec3 tip = clump_center(i, BOUGHS), elbow = vb_add(vb_mix3(fork, tip, 0.5), XYZ(0, -0.2, 0));
        vb_shape_tube(builder, (vb_vec3[]){{0.03, 2.4, 0}, elbow, tip}, 3, 5, 0.17, 0.05);
    }
    return vb_builder_mesh(builder, "trunk", TIMBER);
}

static uint32_t model_cypress(vb_builder *builder) {
    for (int tier = 0; tier < 4; tier++) {
        double radius = 1.25 - 0.085 * tier * tier;
        draw_clump(builder,
                   (clump){{0, 2.6 + 2.5 * tier, 0}, {radius, 3.2 - 0.2 * tier, radius}, {0.8, 0.8, 0.8}, 70, 0.3});
    }
    return vb_builder_mesh(builder, "cypress", FOLIAGE + FOLIAGES - 1);
}

// Hangs under a window's sill. The colours are all in the vertices.
static uint32_t model_flower_box(vb_builder *builder, vb_vec3 petals) {
    builder->tint = XYZ(0.36, 0.13, 0.06);
    vb_shape_box(builder, XYZ(-0.55, -0.2, 0.16), XYZ(0.55, 0, 0.4));
    for (int plant = -1; plant <= 1; plant++) {
        vb_vec3 center = {0.37 * plant, 0.06, 0.32};
        draw_clump(builder, (clump){center, {0.26, 0.19, 0.19}, {0.1, 0.25, 0.05}, 22, 0.07});
        draw_leaves(builder, (clump){vb_add(center, XYZ(0, 0.04, 0.03)), {0.27, 0.22, 0.21}, petals, 34, 0.055});
    }
    return vb_builder_mesh(builder, "flower box", FLOWERS);
}

void vb_town_model_plants(vb_town *town) {
    static const vb_vec3 petals[FLOWER_COLORS] = {
        {0.9, 0.04, 0.03}, {0.95, 0.2, 0.4}, {0.95, 0.9, 0.8}, {0.5, 0.12, 0.7}};
    vb_builder *builder = &town->builder;
    town->parts.trunk = model_trunk(builder);
    town->parts.crowns = model_crowns(builder, 22, 120, 0.19);
    town->parts.far_crowns = model_crowns(builder, 7, 36, 0.55);
    town->parts.cypress = model_cypress(builder);
    for (int color = 0; color < FLOWER_COLORS; color++)
        town->parts.flower_boxes[color] = model_flower_box(builder, petals[color]);
}

void vb_town_tree(vb_town *town, vb_transform ground, double scale) {
    vb_builder *builder = &town->builder;
    ground = vb_turned(ground, vb_random_angle(&builder->random));
    ground = vb_scaled(ground, scale * vb_random_between(&builder->random, 0.85, 1.15));
    vb_builder_place(builder, town->parts.trunk, ground);
    vb_builder_place(builder, town->parts.crowns + vb_random_below(&builder->random, FOLIAGES - 1), ground);
}
