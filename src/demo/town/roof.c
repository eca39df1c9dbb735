// Roofs: panels of single pantiles on a deck, with ridge tiles and chimneys.
#include "demo/town/town.h"

enum { TILES_ACROSS = 9, TILES_UP = 5, RIDGE_TILES = 6 };

static const double panel_length = 2.1, eaves_overhang = 0.42;

static vb_vec3 fired_clay(vb_random *random) {
    double shade = vb_random_between(random, 0.66, 1), paleness = vb_random_between(random, 0.84, 1);
    return vb_scale(XYZ(1, paleness, paleness * paleness), shade);
}

// An S in section. Its lower end rides on the tile below, and shows its thickness.
static void draw_tile(vb_builder *builder, int column, int row) {
    static const vb_profile_point section[] = {{0, 0.012},    {0.2, 0},      {0.44, 0.03},
                                               {0.62, 0.085}, {0.84, 0.085}, {1.04, 0.012}};
    static const struct {
        double up_slope, lift, shade;
    } courses[] = {{0.01, 0, 0.3}, {0, 0.05, 1}, {1.1, 0, 0.8}};
    vb_vec3 clay = fired_clay(&builder->random);
    double slip = vb_random_between(&builder->random, -0.05, 0.05);
    for (size_t course = 0; course < VB_COUNT_OF(courses); course++) {
        for (size_t i = 0; i < VB_COUNT_OF(section); i++) {
            double x = (column + section[i].out) * BAY / TILES_ACROSS, y = section[i].up + courses[course].lift;
            double z = -(row + slip + courses[course].up_slope) * panel_length / TILES_UP;
            builder->tint = vb_scale(clay, courses[course].shade * (0.62 + 4.5 * section[i].up));
            vb_builder_vertex_at(builder, XYZ(x, y, z), x, z - y);
        }
    }
    vb_shape_grid(builder, VB_COUNT_OF(section), VB_COUNT_OF(courses));
}

static void model_chimney(vb_builder *builder, vb_town_parts *parts) {
    builder->pen = vb_stretched(VB_IDENTITY, 1, 1, 1.5);
    vb_shape_prism(builder, XYZ(0, 0, 0), 4,
                   VB_PROFILE({0.3, -1}, {0.3, 1.2}, {0.37, 1.24}, {0.37, 1.38}, {0.3, 1.45}, {0, 1.47}));
    parts->chimney = vb_builder_mesh(builder, "chimney", BRICK);
    for (int side = -1; side <= 1; side += 2)
        vb_shape_lathe(builder, XYZ(0, 1.38 + 0.06 * side, 0.21 * side), 8,
                       VB_PROFILE({0.15, 0}, {0.11, 0.5}, {0.14, 0.56}, {0.13, 0.62}, {0.09, 0.62}, {0, 0.2}));
    parts->chimney_pots = vb_builder_mesh(builder, "chimney pots", TILE + 2);
}

void vb_town_model_roof_parts(vb_town *town) {
    vb_builder *builder = &town->builder;
    for (int row = 0; row < TILES_UP; row++)
        for (int column = 0; column < TILES_ACROSS; column++)
            draw_tile(builder, column, row);
    town->parts.tiles = vb_builder_meshes(builder, "roof tiles", TILE, TILES);
    for (int i = 0; i < RIDGE_TILES; i++) {
        const vb_vec3 ends[] = {{i * BAY / RIDGE_TILES, 0, 0}, {(i + 1.05) * BAY / RIDGE_TILES, 0, 0}};
        builder->tint = fired_clay(&builder->random);
        vb_shape_tube(builder, ends, 2, 8, 0.17, 0.135);
    }
    town->parts.ridges = vb_builder_meshes(builder, "ridge tiles", TILE, TILES);
    model_chimney(builder, &town->parts);
}

// `eaves` is at the left end of the wall under this slope.
static void build_slope(vb_town *town, vb_transform eaves, vb_roof roof, bool with_ridge) {
    vb_builder *builder = &town->builder;
    double width = roof.length + 2 * roof.verge, run = hypot(roof.span / 2, roof.rise) + eaves_overhang;
    vb_transform slope = vb_moved(vb_tilted(eaves, atan2(roof.rise, roof.span / 2)), -roof.verge, 0.08, eaves_overhang);
    builder->pen = eaves;
    vb_shape_polygon(builder, (vb_vec3[]){{0, 0, -roof.span}, {0, 0, 0}, {0, roof.rise, -roof.span / 2}}, 3);

    vb_vec3 tint = builder->tint;
    builder->pen = slope;
    builder->tint = XYZ(0.2, 0.13, 0.1);
    vb_shape_box(builder, XYZ(0.01, -0.12, -0.03), XYZ(width - 0.01, -0.005, -run));
    builder->tint = tint;

    int columns = (int)fmax(1, round(width / BAY)), rows = (int)fmax(1, round(run / panel_length));
    double stretch = width / columns / BAY;
    for (int column = 0; column < columns; column++) {
        vb_transform strip = vb_moved(slope, column * width / columns, 0, 0);
        for (int row = 0; row < rows; row++)
            vb_builder_place(
                builder, town->parts.tiles + roof.tile,
                vb_stretched(vb_moved(strip, 0, 0, -row * run / rows), stretch, 1, run / rows / panel_length));
        if (with_ridge)
            vb_builder_place(builder, town->parts.ridges + roof.tile,
                             vb_stretched(vb_moved(strip, 0, 0.03, -run - 0.06), stretch, 1, 1));
    }
}

void vb_town_roof(vb_town *town, vb_transform eaves, vb_roof roof) {
    vb_transform pen = town->builder.pen;
    build_slope(town, eaves, roof, true);
    build_slope(town, vb_turned(vb_moved(eaves, roof.length, 0, -roof.span), VB_PI), roof, false);
    town->builder.pen = pen;
}
