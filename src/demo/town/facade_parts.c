// What hangs on a house. A window's origin is the middle of its sill; a door's is on the ground.
#include "demo/town/town.h"

static const double half_window = 0.5, window_height = 1.7;

// Four bars inside the rectangle from (left, bottom) to (right, top).
static void draw_frame(vb_builder *builder, vb_vec3 lower, vb_vec3 upper, double bar) {
    vb_shape_box(builder, lower, XYZ(lower.x + bar, upper.y, upper.z));
    vb_shape_box(builder, XYZ(upper.x - bar, lower.y, lower.z), upper);
    vb_shape_box(builder, XYZ(lower.x + bar, lower.y, lower.z), XYZ(upper.x - bar, lower.y + bar, upper.z));
    vb_shape_box(builder, XYZ(lower.x + bar, upper.y - bar, lower.z), XYZ(upper.x - bar, upper.y, upper.z));
}

static void draw_panel(vb_builder *builder, double half_width, double bottom, double top, double z) {
    vb_shape_quad(builder, XYZ(-half_width, bottom, z), XYZ(half_width, bottom, z), XYZ(half_width, top, z),
                  XYZ(-half_width, top, z));
}

// Style 0 is plain, 1 has a hood, and 2 a pediment on the hood.
static uint32_t model_surround(vb_builder *builder, int style) {
    double side = half_window + 0.14, top = window_height + 0.14;
    draw_frame(builder, XYZ(-side, -0.14, 0), XYZ(side, top, 0.11), 0.14);
    vb_shape_moulding(builder, -side - 0.08, side + 0.08,
                      VB_PROFILE({0, -0.17}, {0.13, -0.15}, {0.21, -0.06}, {0.21, 0.005}, {0, 0.02}));
    builder->pen = vb_frame_at(XYZ(0, top, 0));
    if (style == 0)
        vb_shape_box(builder, XYZ(-0.08, -0.17, 0), XYZ(0.08, 0.07, 0.15));
    else
        vb_shape_moulding(builder, -side - 0.1, side + 0.1,
                          VB_PROFILE({0, 0}, {0.09, 0}, {0.09, 0.1}, {0.2, 0.17}, {0.25, 0.23}, {0, 0.26}));
    if (style == 2) {
        builder->pen = vb_turned(builder->pen, VB_PI / 2);
        vb_shape_moulding(builder, -0.2, 0, VB_PROFILE({side + 0.1, 0.24}, {0, 0.6}, {-side - 0.1, 0.24}));
    }
    return vb_builder_mesh(builder, "window surround", LIMESTONE);
}

static uint32_t model_sash(vb_builder *builder) {
    draw_frame(builder, XYZ(-half_window, 0, 0), XYZ(half_window, window_height, 0.06), 0.06);
    vb_shape_box(builder, XYZ(-0.035, 0, 0), XYZ(0.035, window_height, 0.065));
    for (int bar = 1; bar <= 2; bar++) {
        double y = 0.6 * bar;
        vb_shape_box(builder, XYZ(-half_window, y, 0), XYZ(half_window, y + 0.025 * bar, 0.05));
    }
    return vb_builder_mesh(builder, "sash", WHITE_PAINT);
}

// A leaf lies along +X from its hinge, or along -X if `side` is -1. Its louvres are corrugations of one sheet.
static void draw_shutter(vb_builder *builder, int side, double swing) {
    enum { LOUVRES = 12 };
    double left = side < 0 ? -half_window : 0, right = left + half_window;
    builder->pen = vb_turned(vb_frame_at(XYZ(side * (half_window + 0.04), 0, 0.135)), -side * swing);
    draw_frame(builder, XYZ(left, 0.02, -0.02), XYZ(right, window_height, 0.02), 0.06);
    vb_transform leaf = vb_moved(builder->pen, (left + right) / 2, 0.05, 0);
    for (int face = 0; face < 2; face++) {
        builder->pen = vb_turned(leaf, face * VB_PI);
        for (int row = 0; row <= 2 * LOUVRES; row++) {
            int louvre = row / 2;
            double y = (louvre + 0.25 * (row % 2)) * (window_height - 0.08) / LOUVRES, z = row % 2 ? 0.018 : 0.001;
            builder->tint = vb_grey(row % 2 ? 1 : 0.4);
            vb_builder_vertex_at(builder, XYZ(-0.2, y, z), 0, -y);
            vb_builder_vertex_at(builder, XYZ(0.2, y, z), 0.4, -y);
        }
        vb_shape_grid(builder, 2, 2 * LOUVRES + 1);
    }
    builder->tint = vb_grey(1);
}

static void model_windows(vb_builder *builder, vb_town_parts *parts) {
    static const double swings[SHUTTER_POSES][2] = {{0.05, 0.1}, {0.5, 0.25}, {3.1, 2.75}};
    for (int style = 0; style < SURROUND_STYLES; style++)
        parts->surrounds[style] = model_surround(builder, style);
    parts->sash = model_sash(builder);
    draw_panel(builder, half_window, 0, window_height, 0.025);
    parts->panes = vb_builder_meshes(builder, "panes", GLASS, GLASSES);
    for (int pose = 0; pose < SHUTTER_POSES; pose++) {
        draw_shutter(builder, -1, swings[pose][0]);
        draw_shutter(builder, 1, swings[pose][1]);
        parts->shutters[pose] = vb_builder_meshes(builder, "shutters", PAINT, PAINTS);
    }
}

// Its origin is on the floor, under the window.
static void model_balcony(vb_builder *builder, vb_town_parts *parts) {
    vb_shape_moulding(builder, -1.1, 1.1, VB_PROFILE({0, -0.16}, {0.72, -0.16}, {0.82, -0.06}, {0.82, 0}, {0, 0}));
    for (int side = -1; side <= 1; side += 2)
        vb_shape_moulding(builder, side * 0.8 - 0.08, side * 0.8 + 0.08,
                          VB_PROFILE({0, -0.65}, {0.14, -0.6}, {0.26, -0.36}, {0.6, -0.26}, {0.62, -0.16}, {0, -0.16}));
    parts->balcony = vb_builder_mesh(builder, "balcony", LIMESTONE);

    const vb_vec3 corners[] = {{-1.04, 0, 0}, {-1.04, 0, 0.74}, {1.04, 0, 0.74}, {1.04, 0, 0}};
    for (int side = 0; side < 3; side++) {
        vb_vec3 from = corners[side], to = corners[side + 1];
        vb_vec3 belly = vb_scale(vb_normalize(vb_cross(vb_sub(to, from), XYZ(0, 1, 0))), 0.09);
        vb_shape_rod(builder, XYZ(from.x, 1, from.z), XYZ(to.x, 1, to.z), 0.028);
        vb_shape_rod(builder, XYZ(from.x, 0.84, from.z), XYZ(to.x, 0.84, to.z), 0.014);
        int bars = side == 1 ? 16 : 6;
        for (int bar = 0; bar < bars; bar++) {
            vb_vec3 foot = vb_mix3(from, to, (double)bar / bars);
            const vb_vec3 path[] = {foot, XYZ(foot.x + belly.x, 0.22, foot.z + belly.z), XYZ(foot.x, 0.6, foot.z),
                                    XYZ(foot.x, 1, foot.z)};
            vb_shape_tube(builder, path, VB_COUNT_OF(path), 4, 0.015, 0.013);
        }
    }
    parts->railing = vb_builder_mesh(builder, "railing", IRON);
}

static void model_door(vb_builder *builder, vb_town_parts *parts) {
    vb_shape_archway(builder, XYZ(0, 0, 0), 0.68, 2.15, 0.24);
    vb_shape_box(builder, XYZ(-0.98, -KERB, 0), XYZ(0.98, 0.13, 0.4));
    parts->doorway = vb_builder_mesh(builder, "doorway", LIMESTONE);

    builder->tint = vb_grey(0.65);
    vb_shape_arched_panel(builder, XYZ(0, 0, 0.06), 0.68, 2.15);
    builder->tint = vb_grey(1);
    for (int side = -1; side <= 1; side += 2)
        for (int row = 0; row < 3; row++)
            vb_shape_box(builder, XYZ(side * 0.07, 0.25 + 0.63 * row, 0), XYZ(side * 0.58, 0.78 + 0.63 * row, 0.09));
    for (int ray = 0; ray <= 6; ray++)
        vb_shape_rod(builder, XYZ(0, 2.17, 0.07),
                     XYZ(0.68 * cos(ray * VB_PI / 6), 2.17 + 0.66 * sin(ray * VB_PI / 6), 0.07), 0.025);
    parts->doors = vb_builder_meshes(builder, "door", PAINT, PAINTS);
}

// Every other stripe of an awning, from the `first`, with a scalloped hem and an underside.
static void draw_awning(vb_builder *builder, int first) {
    enum { STRIPES = 11 };
    static const vb_profile_point fall[] = {{1.3, 2.22}, {1.3, 2.42}, {1.24, 2.48}, {0.66, 2.72}, {0.1, 3.08}};
    for (int stripe = first; stripe < STRIPES; stripe += 2) {
        for (int face = 1; face >= -1; face -= 2) {
            for (size_t row = 0; row < VB_COUNT_OF(fall); row++) {
                for (int column = 0; column < 4; column++) {
                    double x = 2.4 * ((stripe + 0.5 + face * (column / 3.0 - 0.5)) / STRIPES - 0.5);
                    double hem = row == 0 && column % 3 == 0 ? 0.07 : 0;
                    vb_builder_vertex_at(builder, XYZ(x, fall[row].up + hem, fall[row].out), x,
                                         fall[row].out - fall[row].up);
                }
            }
            vb_shape_grid(builder, 4, VB_COUNT_OF(fall));
        }
    }
}

static void model_shop(vb_builder *builder, vb_town_parts *parts) {
    draw_frame(builder, XYZ(-1.15, 0.55, 0), XYZ(1.15, 2.75, 0.13), 0.13);
    draw_frame(builder, XYZ(-1.15, 0, 0), XYZ(1.15, 0.55, 0.15), 0.11);
    draw_panel(builder, 1.1, 0, 0.55, 0.09);
    vb_shape_box(builder, XYZ(-1.1, 2.15, 0), XYZ(1.1, 2.21, 0.11));
    for (int side = -1; side <= 1; side += 2)
        vb_shape_box(builder, XYZ(side * 0.34, 0.6, 0), XYZ(side * 0.38, 2.7, 0.1));
    vb_shape_moulding(builder, -1.2, 1.2, VB_PROFILE({0, 2.75}, {0.14, 2.75}, {0.14, 3.08}, {0.24, 3.18}, {0, 3.22}));
    parts->shopfronts = vb_builder_meshes(builder, "shopfront", PAINT, PAINTS);
    draw_panel(builder, 1.1, 0.55, 2.75, 0.07);
    parts->shop_panes = vb_builder_mesh(builder, "shop window", GLASS);
    draw_awning(builder, 0);
    parts->awnings = vb_builder_meshes(builder, "awning", CLOTH, CLOTHS);
    draw_awning(builder, 1);
    parts->awning_stripes = vb_builder_mesh(builder, "awning stripes", CANVAS);
}

// A cornice is a bay long and hangs below its origin. The others are a metre long, or tall, to be stretched.
static void model_trim(vb_builder *builder, vb_town_parts *parts) {
    vb_shape_moulding(builder, 0, BAY,
                      VB_PROFILE({0, -0.62}, {0.06, -0.6}, {0.06, -0.36}, {0.24, -0.36}, {0.3, -0.22}, {0, -0.02}));
    for (int dentil = 0; dentil < 8; dentil++) {
        double x = (dentil + 0.5) * BAY / 8;
        vb_shape_box(builder, XYZ(x - 0.07, -0.52, 0), XYZ(x + 0.07, -0.36, 0.2));
    }
    parts->cornice = vb_builder_mesh(builder, "cornice", LIMESTONE);
    vb_shape_moulding(builder, 0, 1, VB_PROFILE({0, -0.1}, {0.05, -0.08}, {0.1, 0.03}, {0.1, 0.07}, {0, 0.1}));
    parts->string_course = vb_builder_mesh(builder, "string course", LIMESTONE);
    for (int stone = 0; stone < 8; stone++) {
        double reach = stone % 2 ? 0.13 : 0.22;
        vb_shape_box(builder, XYZ(-reach, stone / 8.0, -0.2), XYZ(reach, (stone + 0.92) / 8, 0.05));
    }
    parts->quoins = vb_builder_mesh(builder, "quoins", LIMESTONE);
    builder->tint = vb_grey(0.45);
    vb_shape_lathe(
        builder, XYZ(0, 0, 0.13), 8,
        VB_PROFILE({0.065, 0}, {0.065, 0.12}, {0.05, 0.121}, {0.05, 0.97}, {0.13, 0.985}, {0.13, 1}, {0, 1}));
    parts->drainpipe = vb_builder_mesh(builder, "drainpipe", COPPER);
}

void vb_town_model_facade_parts(vb_town *town) {
    model_windows(&town->builder, &town->parts);
    model_balcony(&town->builder, &town->parts);
    model_door(&town->builder, &town->parts);
    model_shop(&town->builder, &town->parts);
    model_trim(&town->builder, &town->parts);
}
