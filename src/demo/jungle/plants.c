// The plants' shapes. Every leaf is a bent card, and its material cuts out the outline.
#include "demo/jungle/jungle.h"

// Leaves that spread from one point. Angles are in radians above the horizontal, where a leaf leaves that point.
typedef struct rosette {
    int leaves, segments;
    double length, width;
    double steepest, flattest;
    double droop; // how far a leaf bends on the way to its tip
    double fold;  // how far its edges rise, in widths
    double trunk_height, trunk_radius;
} rosette;

static const rosette rosettes[PLANT_KINDS] = {
    [GRASS] = {5, 2, 0.5, 0.45, 1.5, 1.0, 0.7, 0.15, 0, 0},
    [SEDGE] = {7, 3, 1.0, 0.5, 1.5, 1.1, 1.1, 0.2, 0, 0},
    [FERN] = {13, 5, 1.15, 0.4, 1.35, 0.7, 1.5, -0.1, 0, 0},
    [TARO] = {8, 7, 1.5, 0.6, 1.55, 1.15, 2.3, 0.14, 0, 0},
    [BROMELIAD] = {14, 4, 0.7, 0.13, 1.5, 0.6, 0.9, 0.3, 0, 0},
    [BANANA] = {9, 8, 3.0, 0.75, 1.5, 0.9, 1.6, -0.16, 1.4, 0.12},
    [TREE_FERN] = {18, 7, 2.5, 0.85, 1.15, 0.35, 1.3, -0.1, 3.4, 0.16},
    [PALM] = {24, 8, 4.2, 1.5, 1.4, -0.1, 1.35, -0.25, 10.5, 0.24},
};

// From the pen's origin towards +Z.
static void draw_leaf(vb_builder *builder, const rosette *shape, double angle) {
    vb_vec3 spine = {0, 0, 0}, tint = builder->tint;
    for (int row = 0; row <= shape->segments; row++) {
        double t = (double)row / shape->segments, slope = angle - shape->droop * t * sqrt(t);
        vb_vec3 along = {0, sin(slope), cos(slope)}, up = {0, cos(slope), -sin(slope)};
        builder->tint = vb_scale(tint, 0.55 + 0.45 * sqrt(t));
        for (int side = -1; side <= 1; side++) {
            vb_vec3 edge = vb_add(XYZ(-0.5 * side, 0, 0), vb_scale(up, abs(side) * shape->fold));
            vb_builder_vertex_at(builder, vb_add(spine, vb_scale(edge, shape->width)), 0.5 + 0.5 * side, 1 - t);
        }
        spine = vb_add(spine, vb_scale(along, shape->length / shape->segments));
    }
    vb_shape_grid(builder, 3, shape->segments + 1);
}

// Some leaves are darker, and some yellower.
static vb_vec3 leaf_tint(vb_random *random) {
    double shade = vb_random_between(random, 0.7, 1), yellow = vb_random_between(random, 0.7, 1);
    return vb_scale(XYZ(yellow, 1, 1.6 - yellow), shade);
}

static void draw_rosette(vb_builder *builder, const rosette *shape, vb_vec3 heart) {
    for (int leaf = 0; leaf < shape->leaves; leaf++) {
        vb_transform pen = vb_turned(vb_frame_at(heart), 2.4 * leaf + vb_random_between(&builder->random, -0.3, 0.3));
        pen = vb_rolled(pen, vb_random_between(&builder->random, -0.15, 0.15));
        builder->pen = vb_scaled(pen, vb_random_between(&builder->random, 0.75, 1.1));
        builder->tint = leaf_tint(&builder->random);
        draw_leaf(builder, shape, vb_mix(shape->steepest, shape->flattest, (double)leaf / (shape->leaves - 1)));
    }
}

// It leaves `from` upright, and curves over to `to`.
static void draw_stem(vb_builder *builder, vb_vec3 from, vb_vec3 to, double radius, double end_radius) {
    enum { POINTS = 9 };
    vb_vec3 path[POINTS];
    for (int i = 0; i < POINTS; i++) {
        double t = i / (POINTS - 1.0);
        path[i] = vb_mix3(from, to, t * t);
        path[i].y = vb_mix(from.y, to.y, t);
    }
    vb_shape_tube(builder, path, POINTS, radius > 0.2 ? 10 : 5, radius, end_radius);
}

// Sprays of leaves that cover the upper part of a flattened ball, facing outwards.
static void draw_sprays(vb_builder *builder, vb_vec3 center, double radius, int count, double size) {
    static const rosette spray = {.segments = 2, .length = 1, .width = 1, .droop = 0.8, .fold = -0.12};
    for (int i = 0; i < count; i++) {
        double slope = acos(vb_random_between(&builder->random, -0.2, 1));
        vb_transform pen = vb_tilted(vb_turned(vb_frame_at(center), vb_random_angle(&builder->random)), slope);
        pen = vb_moved(pen, 0, radius * vb_random_between(&builder->random, 0.5, 1) * (0.65 + 0.25 * slope), 0);
        pen = vb_tilted(pen, vb_random_between(&builder->random, -0.7, 0.2));
        builder->pen = vb_moved(vb_scaled(pen, size), 0, 0, -0.5);
        builder->tint = leaf_tint(&builder->random);
        draw_leaf(builder, &spray, 0.2);
    }
}

static vb_plant model_canopy_tree(vb_builder *builder) {
    enum { BOUGHS = 8 };
    const vb_vec3 fork = {0.4, 10, 0};
    vb_vec3 tips[BOUGHS];
    draw_stem(builder, XYZ(0, -1, 0), vb_add(fork, XYZ(0, 0.5, 0)), 0.8, 0.3);
    for (int i = 0; i < BOUGHS; i++) {
        double out = 1.9 * sqrt(i), angle = 2.4 * i;
        tips[i] = XYZ(out * cos(angle), 18 - 0.6 * i + vb_random_between(&builder->random, -1, 1), out * sin(angle));
        draw_stem(builder, fork, tips[i], 0.26, 0.07);
        if (i % 2) // a buttress root
            vb_shape_tube(builder,
                          (vb_vec3[]){{1.7 * cos(angle), -0.5, 1.7 * sin(angle)},
                                      {0.6 * cos(angle), 0.7, 0.6 * sin(angle)},
                                      {0, 3.5, 0}},
                          3, 6, 0.25, 0.3);
        else // a liana
            draw_stem(builder, XYZ(0.4 * tips[i].x, -0.5, 0.4 * tips[i].z), tips[i], 0.035, 0.03);
    }
    vb_plant plant = {.trunk = vb_builder_mesh(builder, "trunk", BARK)};
    for (int i = 0; i < BOUGHS; i++)
        draw_sprays(builder, tips[i], 2.7, 30, 2);
    plant.leaves = vb_builder_mesh(builder, "canopy", CANOPY_TREE);
    return plant;
}

vb_plant vb_jungle_model_plant(vb_builder *builder, vb_jungle_material kind) {
    if (kind == CANOPY_TREE)
        return model_canopy_tree(builder);
    const rosette *shape = &rosettes[kind];
    vb_plant plant = {.trunk = VB_NONE};
    vb_vec3 heart = vb_scale(XYZ(vb_random_between(&builder->random, 0.03, 0.22), 1, 0), shape->trunk_height);
    if (shape->trunk_height > 0) {
        draw_stem(builder, XYZ(0, -0.5, 0), heart, shape->trunk_radius, 0.55 * shape->trunk_radius);
        plant.trunk = vb_builder_mesh(builder, "trunk", BARK);
    }
    if (kind == SHRUB)
        draw_sprays(builder, XYZ(0, 0.5, 0), 1.1, 36, 0.85);
    else
        draw_rosette(builder, shape, heart);
    plant.leaves = vb_builder_mesh(builder, "leaves", kind);
    return plant;
}
