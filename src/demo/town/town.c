// The town as a whole: what is built, and how it is lit and seen.
#include "demo/town/town.h"

#include "demo/demo.h"
#include "demo/flight.h"

static void add_cameras(vb_builder *builder) {
    vb_builder_camera(builder, "river", (vb_view){{40, 27, 24}, {-26, 17, -52}}, 42);
    vb_builder_camera(builder, "square", (vb_view){{-10, 1.7, -21}, {-27, 10, -50}}, 62);
    vb_builder_camera(builder, "street", (vb_view){{0.6, 1.7, -30}, {-0.5, 6, -75}}, 55);
    vb_builder_camera(builder, "roofs", (vb_view){{-120, 70, 110}, {-10, 5, -60}}, 42);
}

// Down the main street and past the square, up from the bridge, along the river, and then around the church.
static void add_flight(vb_town *town) {
    enum { LOW_KEYS = 7, KEYS = 19 };
    const vb_vec3 church = {-28, 16, -55};
    vb_view keys[KEYS] = {
        {{0, 1.8, -98}, {0, 5, -60}},   {{0, 1.8, -78}, {-1, 4, -40}}, {{0, 2, -58}, {-4, 4, -22}},
        {{0, 2.4, -38}, {-26, 5, -24}}, {{0, 4, -18}, {-30, 10, -40}}, {{6, 16, 2}, church},
        {{30, 36, 4}, church},
    };
    double radius = 90 + 8.0 * town->size;
    for (int key = LOW_KEYS; key < KEYS; key++) {
        double angle = 0.95 - 0.24 * (key - LOW_KEYS), out = vb_mix(95, radius, vb_smoothstep(LOW_KEYS - 1, 11, key));
        keys[key] = (vb_view){{church.x + out * sin(angle), 46, church.z + out * cos(angle)}, {church.x, 8, church.z}};
    }
    vb_builder_flight(&town->builder, keys, KEYS, 50);
}

bool vb_demo_town(vb_scene *scene, uint32_t size, vb_error *error) {
    vb_town town = {
        .builder = vb_builder_start(scene, 1347, error), .size = (int)size, .bend_radius = 420 + 28.0 * size};
    vb_town_paint(&town);
    vb_town_model_facade_parts(&town);
    vb_town_model_roof_parts(&town);
    vb_town_model_street_parts(&town);
    vb_town_model_plants(&town);
    vb_town_model_tower(&town);

    vb_town_build_square(&town);
    vb_town_build_river(&town);
    vb_town_build_blocks(&town);
    vb_town_build_country(&town);

    vb_builder_sun(&town.builder, XYZ(0.68, 0.38, 0.62), XYZ(1, 0.8, 0.58), 4.2f);
    vb_town_build_lamps(&town);
    add_cameras(&town.builder);
    add_flight(&town);
    free(town.lamp_sites.items);
    return vb_builder_finish(&town.builder);
}
