// The valley, what grows where in it, and how it is lit and seen.
#include "demo/jungle/jungle.h"

#include "demo/demo.h"
#include "demo/flight.h"

// A plot is the square that `size` counts. Beyond the plots, shrubs and trees carry the forest to the skyline.
static const double plot_side = 20, backdrop = 70;

// Both are distances from the origin to the side of a square.
typedef struct valley {
    double plots, forest;
} valley;

typedef struct habitat {
    double per_plot;
    double from_stream; // the least distance from its middle, which also keeps the flight clear
    double patchiness;  // 0 grows evenly; 1 only in patches
} habitat;

static const habitat habitats[PLANT_KINDS] = {
    [GRASS] = {1400, 1.9, 0.3},   [SEDGE] = {260, 1.8, 0.9},   [FERN] = {250, 2.2, 0.6}, [TARO] = {70, 2.4, 0.9},
    [BROMELIAD] = {22, 2.2, 0.8}, [SHRUB] = {20, 4.2, 0.5},    [BANANA] = {9, 4.6, 0.8}, [TREE_FERN] = {6, 4.6, 0.5},
    [PALM] = {4, 4, 0.3},         [CANOPY_TREE] = {2.5, 8, 0},
};

static double stream_x(double z) {
    return 4 * sin(z / 11) + 7 * sin(z / 29);
}

// The stream rises just past the plots, so that the valley closes the view.
static double distance_from_stream(const valley *land, double x, double z) {
    return hypot(x - stream_x(z), fmax(0, -z - land->plots - 6));
}

static vb_vec3 ground_at(const valley *land, double x, double z) {
    double away = distance_from_stream(land, x, z), rolling = vb_fractal_noise(x / 400, z / 400, 11, 4);
    double bank = 0.75 * vb_smoothstep(0.6, 3, away + vb_noise(x / 400, z / 400, 160, 160) - 0.5) - 0.4;
    return XYZ(x, bank + rolling * (4 * vb_smoothstep(2, 18, away) + 44 * vb_smoothstep(8, 130, away)), z);
}

// The columns follow the stream, and crowd towards it.
static void build_ground(vb_builder *builder, const valley *land) {
    enum { COLUMNS = 129 };
    double reach = land->forest;
    int rows = (int)(1.5 * reach);
    for (int row = 0; row < rows; row++) {
        double z = reach * (1 - 2.0 * row / (rows - 1));
        for (int column = 0; column < COLUMNS; column++) {
            double t = 2.0 * column / (COLUMNS - 1) - 1;
            vb_vec3 point = ground_at(land, stream_x(z) + (reach + 11) * t * (0.12 + 0.88 * t * t), z);
            vb_builder_vertex_at(builder, point, point.x, point.z);
        }
    }
    vb_shape_grid(builder, COLUMNS, rows);
    vb_builder_landmark(builder, "ground", FOREST_FLOOR);
    vb_shape_quad(builder, XYZ(-15, 0, reach), XYZ(15, 0, reach), XYZ(15, 0, -reach), XYZ(-15, 0, -reach));
    vb_builder_landmark(builder, "stream", STREAM);
}

static void strew_rocks(vb_builder *builder, const valley *land) {
    double reach = land->plots + 6;
    vb_shape_blob(builder, XYZ(0, 0.1, 0), XYZ(1, 0.6, 0.8), 20, 0.3);
    uint32_t rock = vb_builder_mesh(builder, "rock", MOSSY_ROCK);
    for (int i = 0; i < (int)(5 * reach); i++) {
        double z = vb_random_between(&builder->random, -reach, reach);
        double x = stream_x(z) + 2.2 * sin(vb_random_angle(&builder->random));
        double size = 0.14 + 0.6 * pow(vb_random_between(&builder->random, 0, 1), 3);
        vb_transform frame = vb_turned(vb_frame_at(ground_at(land, x, z)), vb_random_angle(&builder->random));
        vb_builder_place(builder, rock, vb_scaled(frame, size));
    }
}

static vb_vec3 find_root(vb_random *random, const valley *land, int kind, double reach) {
    for (;;) {
        double x = vb_random_between(random, -reach, reach), z = vb_random_between(random, -reach, reach);
        double patch = vb_smoothstep(0.4, 0.7, vb_noise(x / 400 + 0.13 * kind, z / 400 + 0.29 * kind, 90, 90));
        if (distance_from_stream(land, x, z) > habitats[kind].from_stream &&
            vb_random_chance(random, vb_mix(1, patch, habitats[kind].patchiness)))
            return ground_at(land, x, z);
    }
}

static void sow(vb_builder *builder, const valley *land, vb_jungle_material kind) {
    double reach = kind >= SHRUB ? land->forest : land->plots;
    vb_plant variants[PLANT_VARIANTS];
    for (int i = 0; i < PLANT_VARIANTS; i++)
        variants[i] = vb_jungle_model_plant(builder, kind);
    int count = (int)(habitats[kind].per_plot * pow(2 * reach / plot_side, 2));
    for (int i = 0; i < count; i++) {
        vb_transform frame = vb_frame_at(find_root(&builder->random, land, (int)kind, reach));
        frame = vb_turned(frame, vb_random_angle(&builder->random));
        frame = vb_scaled(frame, vb_random_between(&builder->random, 0.7, 1.25));
        vb_plant plant = variants[i % PLANT_VARIANTS];
        vb_builder_place(builder, plant.leaves, frame);
        if (plant.trunk != VB_NONE)
            vb_builder_place(builder, plant.trunk, frame);
    }
}

static vb_view view_upstream(double z, double height) {
    return (vb_view){{stream_x(z), height, z},
                     {vb_mix(stream_x(z), stream_x(z - 10), 0.8), 1.2 + 0.5 * height, z - 10}};
}

// Up the stream, between the grass and the fronds.
static void add_cameras(vb_builder *builder, double reach) {
    enum { KEYS = 41 };
    double start = fmin(0.9 * reach, 70);
    vb_view keys[KEYS];
    for (int key = 0; key < KEYS; key++) {
        double t = key / (KEYS - 1.0);
        keys[key] = view_upstream(start * (1 - 1.5 * t), 2.3 - 0.7 * cos(4 * VB_PI * t));
    }
    vb_builder_camera(builder, "stream", view_upstream(9, 1.9), 58);
    vb_builder_camera(builder, "canopy", (vb_view){{10, 48, 60}, {0, 12, 0}}, 45);
    vb_builder_flight(builder, keys, KEYS, 58);
}

bool vb_demo_jungle(vb_scene *scene, uint32_t size, vb_error *error) {
    vb_builder builder = vb_builder_start(scene, 1799, error);
    valley land = {.plots = size * plot_side / 2};
    land.forest = land.plots + fmin(backdrop, 30 + land.plots);
    vb_jungle_paint(&builder);
    build_ground(&builder, &land);
    strew_rocks(&builder, &land);
    for (vb_jungle_material kind = GRASS; kind <= CANOPY_TREE; kind++)
        sow(&builder, &land, kind);
    vb_builder_sun(&builder, XYZ(0.5, 0.85, 0.05), XYZ(1, 0.9, 0.68), 5);
    add_cameras(&builder, land.plots);
    return vb_builder_finish(&builder);
}
