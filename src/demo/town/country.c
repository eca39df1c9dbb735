// The land around the town: fields and woods on hills, and mountains in the haze.
#include "demo/town/town.h"

static const double country_reach = 1500; // from the town's edge to the mountains

// How far a point is beyond the outermost streets; 0 within them.
static double distance_from_town(const vb_town *town, double along, double across) {
    double first = vb_town_first(town) * BLOCK_PITCH, end = vb_town_end(town) * BLOCK_PITCH;
    double east = fmax(first - along, along - end) - 10;
    double south = fmax(first - across, across - end) - QUAY_STREET - 4;
    return hypot(fmax(east, 0), fmax(south, 0));
}

static double ground_height(const vb_town *town, double along, double across) {
    vb_vec3 point = vb_town_point(town, along, 0, across);
    double hills = 190 * vb_fractal_noise(point.x / 4000, point.z / 4000, 8, 3) - 30;
    double open = vb_smoothstep(5, 380, distance_from_town(town, along, across));
    double valley = vb_smoothstep(25, 330, fabs(across));
    double channel = vb_smoothstep(QUAY_STREET - 4, RIVER_EDGE, fabs(across));
    return -0.06 + fmax(hills, 4) * open * valley + channel * (WATER_LEVEL - 0.5);
}

// Rings about the bend's centre, spaced more widely away from the river.
static void build_bank(vb_town *town, int bank, double reach) {
    enum { SPOKES = 360, RINGS = 72 };
    vb_builder *builder = &town->builder;
    for (int ring = 0; ring < RINGS; ring++) {
        double share = (ring - 1.0) / (RINGS - 2);
        double across = bank * (ring ? vb_mix(QUAY_STREET - 4, reach, share * (0.3 + 0.7 * share)) : RIVER_EDGE);
        for (int spoke = 0; spoke <= SPOKES; spoke++) {
            double along = bank * VB_PI * (1 - 2.0 * (spoke % SPOKES) / SPOKES) * (town->bend_radius + across);
            vb_vec3 point = vb_town_point(town, along, ground_height(town, along, across), across);

            vb_builder_vertex_at(builder, point, point.x, point.z);
        }
    }
    vb_shape_grid(builder, SPOKES + 1, RINGS);
    vb_builder_landmark(builder, "fields", FIELDS);
}

static void build_mountains(vb_town *town, double radius) {
    enum { SPOKES = 360, RINGS = 16 };
    for (int ring = 0; ring < RINGS; ring++) {
        double share = ring / (RINGS - 1.0), distance = radius * (0.95 + 1.2 * share);
        for (int spoke = 0; spoke <= SPOKES; spoke++) {
            double turn = (double)(spoke % SPOKES) / SPOKES, angle = -2 * VB_PI * turn;
            double ridge = vb_fractal_noise(turn, 0.13 * share, 17, 4);
            vb_vec3 point = {distance * sin(angle), 0.36 * radius * sqrt(share) * ridge * ridge,
                             distance * cos(angle) - town->bend_radius};
            vb_builder_vertex_at(&town->builder, point, point.x, point.z);
        }
    }
    vb_shape_grid(&town->builder, SPOKES + 1, RINGS);
    vb_builder_landmark(&town->builder, "mountains", HAZE);
}

// Trees gather in woods and around the town's edge, with cypresses among them.
static void plant_woods(vb_town *town) {
    vb_builder *builder = &town->builder;
    double reach = town->size * BLOCK_PITCH / 2 + 130 + 50 * VB_MIN(town->size, 8);
    for (int attempt = 0; attempt < (int)(reach * reach / 26); attempt++) {
        double along = vb_random_between(&builder->random, -reach, reach);
        double across = vb_random_between(&builder->random, -reach, reach), radius = town->bend_radius + across;
        double distance = distance_from_town(town, along, across);
        if (fabs(along) > VB_PI * radius || fabs(across) < 2 * QUAY_STREET || distance < 7)
            continue;
        vb_vec3 point = vb_town_point(town, along, ground_height(town, along, across), across);
        double wooded = vb_smoothstep(0.54, 0.62, vb_fractal_noise(point.x / 2000, point.z / 2000, 15, 2));
        if (!vb_random_chance(&builder->random, 0.025 + wooded + vb_smoothstep(55, 0, distance)))
            continue;
        vb_transform ground = vb_turned(vb_frame_at(point), vb_random_angle(&builder->random));
        ground = vb_scaled(ground, vb_random_between(&builder->random, 1.2, 2.1));
        if (vb_random_chance(&builder->random, 0.2))
            vb_builder_place(builder, town->parts.cypress, vb_moved(ground, 0, -0.4, 0));
        else
            vb_builder_place(builder, town->parts.far_crowns + vb_random_below(&builder->random, FOLIAGES),
                             vb_moved(ground, 0, -3.2, 0));
    }
}

void vb_town_build_country(vb_town *town) {
    double reach = town->size * BLOCK_PITCH / 2 + country_reach;
    build_bank(town, -1, town->bend_radius - 0.01);
    build_bank(town, 1, reach);
    build_mountains(town, town->bend_radius + reach);
    plant_woods(town);
}
