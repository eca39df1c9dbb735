// The domed church, and the bell tower that the parishes share.
#include "demo/town/town.h"

static const double half_nave = 7, nave_length = 21.5, nave_height = 17, dome_z = -13, drum_top = 28;
static const double half_tower = 3.3, belfry_floor = 32, belfry_top = 40, clock_height = 27.5;
static const vb_vec3 origin = {0, 0, 0}, shadow = {0.03, 0.03, 0.04};

// A dark opening, in the material of the wall around it.
static void draw_opening(vb_builder *builder, vb_vec3 base, double radius, double height) {
    builder->tint = shadow;
    vb_shape_arched_panel(builder, vb_add(base, XYZ(0, 0, 0.03)), radius, height);
    builder->tint = vb_grey(1);
    vb_shape_archway(builder, base, radius, height, 0.2 + 0.15 * radius);
    vb_shape_box(builder, vb_add(base, XYZ(-radius - 0.4, -0.25, 0)), vb_add(base, XYZ(radius + 0.4, 0, 0.35)));
}

static void draw_cornice(vb_builder *builder, vb_vec3 base, int sides, double half) {
    vb_shape_prism(builder, base, sides,
                   VB_PROFILE({half, -0.7}, {half + 0.22, -0.6}, {half + 0.22, -0.35}, {half + 0.6, -0.1},
                              {half + 0.6, 0.1}, {half - 1, 0.3}));
}

static void draw_column(vb_builder *builder, vb_vec3 base, double radius, double height) {
    double r = radius;
    vb_shape_lathe(builder, base, 14,
                   VB_PROFILE({1.4 * r, 0}, {1.4 * r, r}, {r, 1.3 * r}, {r, height / 3}, {0.85 * r, height - 2 * r},
                              {r, height - 1.8 * r}, {1.5 * r, height - 0.4 * r}, {1.5 * r, height}, {0, height}));
}

// A ring and its spokes, in the pen's XY plane.
static void draw_wheel(vb_builder *builder, double radius, double thickness, double hub) {
    vb_transform pen = builder->pen;
    builder->pen = vb_tilted(pen, VB_PI / 2);
    vb_shape_lathe(builder, origin, 32,
                   VB_PROFILE({radius + thickness, 0}, {radius + 0.8 * thickness, 0.8 * thickness},
                              {radius + 0.2 * thickness, 0.8 * thickness}, {radius, 0}));
    for (int spoke = 0; spoke < 12; spoke++) {
        builder->pen = vb_rolled(pen, spoke * VB_PI / 6);
        vb_shape_rod(builder, XYZ(hub, 0, 0.08), XYZ(radius, 0, 0.08), thickness / 4);
    }
    builder->pen = pen;
}

static void draw_disc(vb_builder *builder, vb_transform center, double radius) {
    builder->pen = vb_tilted(center, VB_PI / 2);
    vb_shape_lathe(builder, origin, 32, VB_PROFILE({radius, 0.04}, {0, 0.04}));
}

static void draw_cross(vb_builder *builder, vb_vec3 base) {
    builder->pen = vb_frame_at(base);
    vb_shape_blob(builder, XYZ(0, 0.3, 0), vb_grey(0.45), 12, 0);
    vb_shape_box(builder, XYZ(-0.08, 0, -0.07), XYZ(0.08, 2.8, 0.07));
    vb_shape_box(builder, XYZ(-0.65, 1.9, -0.06), XYZ(0.65, 2.06, 0.06));
}

// ---- The tower

static vb_transform tower_face(int face, double height) {
    return vb_moved(vb_turned(VB_IDENTITY, face * VB_PI / 2), 0, height, half_tower);
}

static uint32_t model_tower_trim(vb_builder *builder) {
    const double levels[] = {9, 17, 24, belfry_floor - 1, belfry_top};
    for (size_t i = 0; i < VB_COUNT_OF(levels); i++)
        draw_cornice(builder, XYZ(0, levels[i], 0), 4, half_tower - (i < 3 ? 0.15 : -0.1));
    for (int face = 0; face < 4; face++) {
        builder->pen = tower_face(face, 0);
        vb_shape_box(builder, XYZ(half_tower - 0.7, 0, -0.7), XYZ(half_tower + 0.16, belfry_top - 0.4, 0.16));
        draw_opening(builder, XYZ(0, 11.3, 0), 0.45, 2.2);
        draw_opening(builder, XYZ(0, 18.8, 0), 0.55, 2.2);
        for (int side = -1; side <= 1; side += 2)
            draw_opening(builder, XYZ(1.2 * side, belfry_floor + 0.6, 0), 0.8, 4.2);
        vb_shape_lathe(builder, XYZ(half_tower - 0.3, belfry_top, -0.3), 10,
                       VB_PROFILE({0.5, 0}, {0.5, 1.2}, {0.62, 1.3}, {0.3, 1.7}, {0, 3.6}));
    }
    builder->pen = VB_IDENTITY;
    vb_shape_prism(builder, XYZ(0, belfry_top, 0), 8, VB_PROFILE({2.5, 0}, {2.5, 3}));
    draw_cornice(builder, XYZ(0, belfry_top + 3, 0), 8, 2.3);
    return vb_builder_mesh(builder, "tower trim", LIMESTONE);
}

void vb_town_model_tower(vb_town *town) {
    vb_builder *builder = &town->builder;
    vb_town_parts *parts = &town->parts;
    vb_shape_prism(builder, origin, 4, VB_PROFILE({half_tower, -0.2}, {half_tower, belfry_top}, {0, belfry_top}));
    parts->tower = vb_builder_mesh(builder, "tower", ASHLAR);
    parts->tower_trim = model_tower_trim(builder);
    vb_shape_prism(builder, XYZ(0, belfry_top + 3.1, 0), 8,
                   VB_PROFILE({2.8, 0}, {2.2, 0.6}, {2.55, 1.5}, {2.6, 2.3}, {2.2, 3.2}, {1.3, 4}, {0.9, 4.8}, {0.9, 6},
                              {1.25, 6.2}, {1.15, 6.9}, {0.5, 7.8}, {0.06, 12}));
    parts->tower_spire = vb_builder_mesh(builder, "spire", COPPER);
    for (int face = 0; face < 4; face++)
        draw_disc(builder, tower_face(face, clock_height), 1.8);
    parts->tower_clocks = vb_builder_mesh(builder, "clock faces", PAINT + 4);
    for (int face = 0; face < 4; face++) {
        builder->pen = tower_face(face, clock_height);
        draw_wheel(builder, 1.7, 0.24, 1.3);
        vb_shape_rod(builder, XYZ(0, 0, 0.12), XYZ(1.15, 0.65, 0.12), 0.07);
        vb_shape_rod(builder, XYZ(0, 0, 0.12), XYZ(-0.5, -0.8, 0.12), 0.09);
    }
    draw_cross(builder, XYZ(0, belfry_top + 14.8, 0));
    parts->tower_gilding = vb_builder_mesh(builder, "tower gilding", GOLD);
}

void vb_town_tower(vb_town *town, vb_transform ground) {
    const vb_town_parts *parts = &town->parts;
    const uint32_t meshes[] = {parts->tower, parts->tower_trim, parts->tower_spire, parts->tower_clocks,
                               parts->tower_gilding};
    for (size_t i = 0; i < VB_COUNT_OF(meshes); i++)
        vb_builder_place(&town->builder, meshes[i], ground);
}

// ---- The church. Its origin is at the west door, which here faces +Z.

static void draw_front(vb_builder *builder) {
    for (int step = 0; step < 4; step++)
        vb_shape_box(builder, XYZ(-half_nave - 0.6 + 0.1 * step, -0.1, 0),
                     XYZ(half_nave + 0.6 - 0.1 * step, 0.17 * (step + 1), 3 - 0.4 * step));
    vb_shape_archway(builder, XYZ(0, 0.68, 0), 1.6, 4, 0.6);
    for (int side = -1; side <= 1; side += 2) {
        for (int pair = 0; pair < 2; pair++) {
            double x = side * (pair ? 6.3 : 3.1);
            draw_column(builder, XYZ(x, 0.68, 0.4), 0.45, 7.9);
            draw_column(builder, XYZ(x, 9.5, 0.3), 0.36, 6.7);
            vb_shape_lathe(builder, XYZ(x, nave_height + (pair ? 0.5 : 2.3), 0.3), 10,
                           VB_PROFILE({0.4, 0}, {0.4, 0.9}, {0.15, 1.1}, {0.42, 1.6}, {0.3, 2}, {0, 2.6}));
        }
        draw_opening(builder, XYZ(4.7 * side, 3, 0), 0.55, 2.6);
        draw_opening(builder, XYZ(4.7 * side, 11, 0), 0.55, 2.4);
    }
    for (int level = 0; level < 2; level++) {
        builder->pen = vb_frame_at(XYZ(0, level ? nave_height : 9.4, 0));
        vb_shape_moulding(builder, -half_nave - 0.3, half_nave + 0.3,
                          VB_PROFILE({0, -0.85}, {0.85, -0.85}, {0.85, -0.3}, {1.15, -0.05}, {1.15, 0.1}, {0, 0.2}));
    }
    for (int side = -1; side <= 1; side += 2) {
        builder->pen = vb_rolled(vb_frame_at(XYZ(0, nave_height + 4.2, 0)), -side * atan2(4.2, half_nave));
        vb_shape_box(builder, XYZ(-side * 0.2, -0.2, -0.3), XYZ(side * 8.5, 0.45, 1 + 0.01 * side));
    }
    builder->pen = vb_frame_at(XYZ(0, 12.8, 0));
    draw_wheel(builder, 1.9, 0.45, 0);
}

static void draw_flanks(vb_builder *builder) {
    enum { BAYS = 4 };
    for (int side = -1; side <= 1; side += 2) {
        builder->pen = vb_turned(vb_frame_at(XYZ(side * half_nave, 0, -nave_length / 2)), side * VB_PI / 2);
        for (int bay = 0; bay <= BAYS; bay++) {
            double x = (bay - BAYS / 2.0) * (nave_length - 1) / BAYS;
            vb_shape_moulding(builder, x - 0.45, x + 0.45,
                              VB_PROFILE({0, 0}, {1.1, 0}, {1.1, 8}, {0.55, 9.2}, {0.55, 15}, {0, 16}));
            if (bay < BAYS)
                draw_opening(builder, XYZ(x + (nave_length - 1) / BAYS / 2, 7.5, 0), 0.9, 5);
        }
    }
}

static void draw_drum(vb_builder *builder) {
    for (int face = 0; face < 8; face++) {
        builder->pen = vb_moved(vb_turned(vb_frame_at(XYZ(0, 0, dome_z)), face * VB_PI / 4), 0, 0, 5.8);
        draw_opening(builder, XYZ(0, 23, 0), 0.75, 2.4);
        draw_column(builder, XYZ(2.4, 18, 0), 0.36, drum_top - 18.5);
        draw_column(builder, XYZ(0.45, drum_top + 7.6, -4.7), 0.14, 2.6);
    }
    builder->pen = VB_IDENTITY;
    draw_cornice(builder, XYZ(0, drum_top, dome_z), 8, 6);
    draw_cornice(builder, XYZ(0, drum_top + 7.6, dome_z), 8, 1.1);
}

static void draw_dome(vb_builder *builder) {
    enum { POINTS = 12, RIBS = 16 };
    vb_profile_point outline[POINTS];
    vb_vec3 rib[POINTS];
    for (int i = 0; i < POINTS; i++) {
        double angle = 1.4 * i / (POINTS - 1);
        outline[i] = (vb_profile_point){5.9 * cos(angle), 7.4 * sin(angle)};
        rib[i] = XYZ(0, outline[i].up, outline[i].out);
    }
    vb_transform base = vb_frame_at(XYZ(0, drum_top, dome_z));
    builder->pen = base;
    vb_shape_lathe(builder, origin, 3 * RIBS, (vb_profile){outline, POINTS});
    vb_shape_lathe(builder, XYZ(0, 10.2, 0), RIBS, VB_PROFILE({0, 0}, {1.6, 0}, {1.2, 0.7}, {0.4, 1.3}, {0.1, 2.3}));
    for (int i = 0; i < RIBS; i++) {
        builder->pen = vb_turned(base, 2 * VB_PI * i / RIBS);
        vb_shape_tube(builder, rib, POINTS, 6, 0.22, 0.12);
    }
}

void vb_town_church(vb_town *town, vb_transform door) {
    vb_builder *builder = &town->builder;
    vb_transform site = builder->site;
    builder->site = vb_transform_multiply(&site, &door);

    vb_shape_box(builder, XYZ(-half_nave, -0.2, -nave_length), XYZ(half_nave, nave_height, 0));
    vb_shape_prism(builder, XYZ(0, 0, dome_z), 8, VB_PROFILE({5.8, nave_height}, {5.8, drum_top}));
    vb_town_roof(town, vb_turned(vb_frame_at(XYZ(half_nave, nave_height, 0)), VB_PI / 2),
                 (vb_roof){.length = nave_length, .span = 2 * half_nave, .rise = 4.2, .verge = 0.1});
    vb_builder_landmark(builder, "nave", ASHLAR);
    draw_front(builder);
    draw_flanks(builder);
    draw_drum(builder);
    vb_builder_landmark(builder, "church trim", LIMESTONE);
    draw_dome(builder);
    vb_builder_landmark(builder, "dome", COPPER);
    draw_cross(builder, XYZ(0, drum_top + 12.3, dome_z));
    vb_builder_landmark(builder, "cross", GOLD);
    draw_disc(builder, vb_frame_at(XYZ(0, 12.8, 0)), 2);
    vb_builder_landmark(builder, "rose window", GLASS);
    vb_builder_place(builder, town->parts.doors + 6, vb_stretched(vb_frame_at(XYZ(0, 0.68, 0)), 2.4, 2, 2));
    vb_town_tower(town, vb_frame_at(XYZ(half_nave + half_tower + 1, 0, -half_tower - 1)));
    builder->site = site;
}
