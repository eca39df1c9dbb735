// The river, its quays and its bridges.
#include "demo/town/town.h"

enum { ARCHES = 3, ARCH_POINTS = 17 };

static const double half_bridge = 1.5 * PATCH + 0.3, pier = 1.8, arch_crown = -0.75;

// Bridges carry the main street, and stand at every other block from it.
static double distance_to_bridge(double along) {
    return fabs(remainder(along, 2 * BLOCK_PITCH));
}

// A strip between two lines along the river, whose `out` is the plan's `across`. From the side that shows, `from` is on
// the left and `near` at the bottom.
static void draw_sweep(vb_town *town, double from, double to, vb_profile_point near, vb_profile_point far) {
    int steps = (int)ceil(fabs(to - from) / 8);
    for (int row = 0; row < 2; row++) {
        vb_profile_point point = row ? far : near;
        town->builder.tint = point.up < WATER_LEVEL ? XYZ(0.3, 0.36, 0.26) : vb_grey(1);
        for (int step = 0; step <= steps; step++) {
            double along = vb_mix(from, to, (double)step / steps);
            vb_builder_vertex_at(&town->builder,
                                 vb_town_point(town, along * (1 + point.out / town->bend_radius), point.up, point.out),
                                 along, point.out - point.up);
        }
    }
    vb_shape_grid(&town->builder, steps + 1, 2);
}

// `bank` is -1 for the north and 1 for the south. Each frame has +Z towards the water.
static void furnish_quay(vb_town *town, int bank, int first, int end) {
    vb_builder *builder = &town->builder;
    for (int i = first; i < end; i++) {
        double along = (i + 0.5) * PATCH, stretch = 1 + bank * RIVER_EDGE / town->bend_radius;
        vb_transform edge = vb_turned(vb_town_frame(town, along * stretch, bank * RIVER_EDGE), bank < 0 ? 0 : VB_PI);
        if (distance_to_bridge(along) < half_bridge - 0.5)
            continue;
        vb_builder_place(builder, town->parts.balustrade,
                         vb_stretched(vb_moved(edge, -stretch * PATCH / 2, KERB, -0.1), stretch, 1, 1));
        if (distance_to_bridge(along) < 8)
            continue;
        int place = (i - first) % 6;
        bool before_square = bank < 0 && along < 0 && along > -BLOCK_PITCH;
        if (place == 0 && !before_square && vb_random_chance(&builder->random, 0.8))
            vb_town_tree(town, vb_moved(edge, 0, KERB, -2.9), 0.8);
        else if (place == 1)
            vb_builder_place(builder, town->parts.bench, vb_moved(edge, 0, KERB, -2.4));
        else if (place == 3)
            vb_town_lamp_site(town, vb_moved(edge, 0, KERB, -0.9));
        else if (place == 4 && vb_random_chance(&builder->random, 0.5))
            vb_town_cafe_table(town, vb_moved(edge, 0, KERB, -2.8), vb_random_below(&builder->random, CLOTHS));
        if (place % 3 == 0 && vb_random_chance(&builder->random, 0.45)) {
            vb_transform mooring = vb_moved(edge, 0, WATER_LEVEL, vb_random_between(&builder->random, 1.7, 3));
            mooring = vb_turned(mooring, vb_random_between(&builder->random, -0.3, 0.3));
            vb_builder_place(builder, town->parts.boats + vb_random_below(&builder->random, PAINTS), mooring);
        }
    }
}

static void build_quay(vb_town *town, int bank) {
    int patches = (int)round(BLOCK_PITCH / PATCH);
    int first = vb_town_first(town) * patches - 4, end = vb_town_end(town) * patches + 4;
    double from = (bank < 0 ? first : end) * PATCH, to = (bank < 0 ? end : first) * PATCH;
    vb_profile_point foot = {bank * (RIVER_EDGE - 0.5), WATER_LEVEL - 0.2}, top = {bank * RIVER_EDGE, KERB};
    vb_profile_point kerb = {bank * (QUAY_STREET - STREET / 2 + 0.3), KERB};
    draw_sweep(town, from, to, foot, top);
    vb_builder_landmark(&town->builder, "quay wall", RUBBLE);
    draw_sweep(town, from, to, top, kerb);
    draw_sweep(town, from, to, kerb, (vb_profile_point){kerb.out + bank * 0.03, -0.1});
    vb_builder_landmark(&town->builder, "promenade", FLAGSTONE);
    furnish_quay(town, bank, first, end);
}

// ---- Bridges, modelled along X with the side that faces +Z; the other side is the same, turned around.

static vb_vec3 arch_point(int arch, int index, double grown, double z) {
    double spacing = 2 * RIVER_EDGE / ARCHES, angle = VB_PI * index / (ARCH_POINTS - 1);
    return XYZ((arch - (ARCHES - 1) / 2.0) * spacing - ((spacing - pier) / 2 + grown) * cos(angle),
               WATER_LEVEL - 0.1 + (arch_crown - WATER_LEVEL + grown) * sin(angle), z);
}

static void draw_bridge_side(vb_builder *builder) {
    vb_vec3 last = {-RIVER_EDGE, WATER_LEVEL - 0.1, half_bridge};
    for (int i = 0; i <= ARCHES * ARCH_POINTS; i++) {
        vb_vec3 next = i < ARCHES * ARCH_POINTS ? arch_point(i / ARCH_POINTS, i % ARCH_POINTS, 0, half_bridge)
                                                : XYZ(RIVER_EDGE, last.y, half_bridge);
        builder->tint = vb_grey(1);
        vb_shape_quad(builder, last, next, XYZ(next.x, 0, half_bridge), XYZ(last.x, 0, half_bridge));
        builder->tint = vb_grey(0.5);
        vb_shape_quad(builder, XYZ(last.x, last.y, 0), XYZ(next.x, next.y, 0), next, last);
        last = next;
    }
    builder->tint = vb_grey(0.9);
    for (int i = 1; i < ARCHES; i++)
        vb_shape_prism(builder, XYZ((2.0 * i / ARCHES - 1) * RIVER_EDGE, WATER_LEVEL, half_bridge + 0.2), 6,
                       VB_PROFILE({1.15, -0.2}, {1, 1.9}, {1.15, 2}, {0.55, 2.7}, {0.55, 4.2}, {0.75, 4.4}, {0.75, 4.6},
                                  {0, 4.6}));
}

static void draw_arch_rings(vb_builder *builder) {
    for (int arch = 0; arch < ARCHES; arch++) {
        for (int i = 1; i < ARCH_POINTS; i++) {
            double depth = i % 2 ? 0.5 : 0.62, z = half_bridge + 0.06;
            builder->tint = vb_grey(vb_random_between(&builder->random, 0.75, 1));
            vb_shape_quad(builder, arch_point(arch, i - 1, 0, z), arch_point(arch, i, 0, z),
                          arch_point(arch, i, depth, z), arch_point(arch, i - 1, depth, z));
        }
    }
    vb_shape_box(builder, XYZ(-RIVER_EDGE, -0.22, 0), XYZ(RIVER_EDGE, -0.06, half_bridge + 0.2));
}

static void build_bridges(vb_town *town) {
    enum { LENGTHS = 13 };
    vb_builder *builder = &town->builder;
    draw_bridge_side(builder);
    uint32_t side = vb_builder_mesh(builder, "bridge", ASHLAR);
    draw_arch_rings(builder);
    uint32_t rings = vb_builder_mesh(builder, "arch rings", LIMESTONE);
    double stretch = 2 * RIVER_EDGE / (LENGTHS * PATCH);
    for (int column = vb_town_first(town) / 2 * 2; column <= vb_town_end(town); column += 2) {
        vb_transform middle = vb_moved(vb_town_frame(town, column * BLOCK_PITCH, 0), 0, KERB - 0.01, 0);
        vb_town_pave(town, vb_stretched(vb_moved(middle, -STREET / 2, 0, -RIVER_EDGE), 1, 1, stretch), 3, LENGTHS);
        for (int face = -1; face <= 1; face += 2) {
            vb_transform half = vb_turned(middle, face * VB_PI / 2);
            vb_builder_place(builder, side, half);
            vb_builder_place(builder, rings, half);
            for (int i = 0; i < LENGTHS; i++)
                vb_builder_place(
                    builder, town->parts.balustrade,
                    vb_stretched(vb_moved(half, i * stretch * PATCH - RIVER_EDGE, 0.15, half_bridge - 0.15), stretch, 1,
                                 1));
            for (int i = 1; i < ARCHES; i++)
                vb_town_lamp_site(town, vb_moved(half, (2.0 * i / ARCHES - 1) * RIVER_EDGE, 0.2, half_bridge + 0.45));
        }
    }
}

void vb_town_build_river(vb_town *town) {
    double half_way = VB_PI * town->bend_radius;
    draw_sweep(town, -half_way, half_way, (vb_profile_point){RIVER_EDGE + 4, WATER_LEVEL},
               (vb_profile_point){-RIVER_EDGE - 4, WATER_LEVEL});
    vb_builder_landmark(&town->builder, "river", WATER);
    build_quay(town, -1);
    build_quay(town, 1);
    build_bridges(town);
}
