// Worlds for timing what trains robots: each has an arm of 100,000 triangles, three cubes and a camera.
#include "demo/demo.h"
#include "demo/shapes.h"
#include "scene/pose.h"

#include <stdio.h>

enum { JOINTS = 7, HAND = JOINTS + 1, FINGERS = HAND + 1, CUBES = FINGERS + 2, BODIES = CUBES + 3 };
enum { SHELL, RUBBER, FLOOR, RED, GREEN, BLUE, MATERIALS };
enum { KEYS = 1920, KEYS_A_SECOND = 120 };

static const double CUBE_SIDE = 0.06, FLOOR_SIDE = 4, SWING = 0.6;

// Each turns about its own Y.
static const struct joint {
    vb_vec3 offset;      // from the link before
    double tilt, middle; // about X, in quarter turns; and of its swing, in radians
    double radius;       // of the link before
} joints[JOINTS + 1] = {
    {{0, 0.33, 0}, 0, VB_PI, 0.085}, {{0, 0, 0}, 1, 0.3, 0.075},     {{0, 0, -0.32}, -1, 0, 0.07},
    {{0.08, 0, 0}, -1, -2.0, 0.065}, {{-0.08, 0, 0.38}, 1, 0, 0.06}, {{0, 0, 0}, -1, 1.8, 0.055},
    {{0.09, 0, 0}, -1, 0.8, 0.05},   {{0, 0.11, 0}, 0, 0, 0.045},
};

// ---- Meshes

static void add_materials(vb_builder *builder) {
    static const struct {
        const char *name;
        vb_vec3 color;
        float roughness;
    } paints[MATERIALS] = {{"shell", {0.8, 0.8, 0.8}, 0.4f},   {"rubber", {0.05, 0.05, 0.05}, 0.7f},
                           {"floor", {0.3, 0.32, 0.35}, 1},    {"red", {0.7, 0.05, 0.03}, 0.6f},
                           {"green", {0.05, 0.5, 0.08}, 0.6f}, {"blue", {0.03, 0.15, 0.7}, 0.6f}};
    for (int i = 0; i < MATERIALS && !builder->failed; i++) {
        vb_material material = vb_material_default();
        material.name = paints[i].name;
        vb_store3(material.base_color, paints[i].color);
        material.metallic = 0;
        material.roughness = paints[i].roughness;
        builder->texture_sizes[i] = 1;
        builder->failed = vb_scene_add_material(builder->scene, &material, builder->error) == VB_NONE;
    }
}

// A cylinder about Y with rounded ends, of 2 * `sides` * `sides` triangles.
static void add_pod(vb_builder *builder, double radius, double bottom, double top, int sides) {
    for (int row = 0; row <= sides + 1; row++) {
        double angle = VB_PI * row / (sides + 1), out = row % (sides + 1) ? radius * pow(sin(angle), 0.4) : 0;
        for (int side = 0; side <= sides; side++) {
            double turn = 2 * VB_PI * (side % sides) / sides;
            vb_builder_vertex_at(
                builder, XYZ(out * sin(turn), vb_mix(bottom, top, (1 - cos(angle)) / 2), out * cos(turn)), 0, 0);
        }
    }
    vb_shape_grid(builder, sides + 1, sides + 2);
}

// A motor about the link's own joint, and a limb to the next.
static void add_link(vb_builder *builder, const struct joint *next) {
    enum { SIDES = 54 };
    add_pod(builder, next->radius, -1.3 * next->radius, 1.3 * next->radius, SIDES);
    vb_vec3 way = next->offset;
    builder->pen = vb_tilted(vb_turned(VB_IDENTITY, atan2(way.x, way.z)), atan2(hypot(way.x, way.z), way.y));
    add_pod(builder, 0.8 * next->radius, -0.05, vb_length(way) + 0.02, SIDES);
    vb_builder_mesh(builder, "link", SHELL);
}

// One for each body, in order, and then the floor's.
static void add_meshes(vb_builder *builder) {
    for (int link = 0; link <= JOINTS; link++)
        add_link(builder, &joints[link]);
    builder->pen = vb_rolled(VB_IDENTITY, VB_PI / 2);
    add_pod(builder, 0.03, -0.1, 0.1, 56);
    vb_builder_mesh(builder, "hand", SHELL);
    for (int finger = FINGERS; finger < CUBES; finger++) {
        add_pod(builder, 0.01, 0, 0.08, 16);
        vb_builder_mesh(builder, "finger", RUBBER);
    }
    for (uint32_t paint = RED; paint < MATERIALS; paint++) {
        vb_shape_box(builder, XYZ(-CUBE_SIDE / 2, 0, -CUBE_SIDE / 2), XYZ(CUBE_SIDE / 2, CUBE_SIDE, CUBE_SIDE / 2));
        vb_builder_mesh(builder, "cube", paint);
    }
    const double half = FLOOR_SIDE / 2;
    vb_shape_quad(builder, XYZ(-half, 0, half), XYZ(half, 0, half), XYZ(half, 0, -half), XYZ(-half, 0, -half));
    vb_builder_mesh(builder, "floor", FLOOR);
}

// ---- Motion. Poses are worked out beforehand, so that a step costs what it would with a simulation that ran
// elsewhere.

typedef struct recording {
    uint32_t world_count;
    vb_transform keys[KEYS][BODIES];
} recording;

static void pose_bodies(double phase, vb_transform bodies[BODIES]) {
    bodies[0] = vb_moved(VB_IDENTITY, 0.01 * sin(phase), 0, 0);
    for (int i = 0; i <= JOINTS; i++) {
        const struct joint *joint = &joints[i];
        vb_transform frame = vb_moved(bodies[i], joint->offset.x, joint->offset.y, joint->offset.z);
        double angle = joint->middle + SWING * sin((2 + i) * phase + i);
        bodies[i + 1] = vb_turned(vb_tilted(frame, joint->tilt * VB_PI / 2), angle);
    }
    for (int i = 0; i < 2; i++)
        bodies[FINGERS + i] = vb_moved(bodies[HAND], (2 * i - 1) * (0.035 + 0.02 * sin(9 * phase)), 0, 0);
    for (int i = 0; i < 3; i++) {
        double x = 0.45 + 0.15 * sin((3 + i) * phase + i), z = 0.2 * (i - 1) + 0.05 * cos((5 - i) * phase);
        bodies[CUBES + i] = vb_turned(vb_moved(VB_IDENTITY, x, 0, z), (i + 1) * phase);
    }
}

// Each world starts at another key, and some run backwards.
static void play(vb_scene *scene, double seconds) {
    const recording *all = scene->script.data;
    int64_t now = (int64_t)fmod(round(seconds * KEYS_A_SECOND), KEYS);
    bool is_fitted = scene->graph.root.m[0][0] != 1 || vb_length(vb_transform_column(&scene->graph.root, 3)) > 0;
    for (uint32_t world = 0; world < all->world_count; world++) {
        const vb_transform *bodies = all->keys[(KEYS + (int64_t)world * 743 + (world / KEYS % 2 ? -now : now)) % KEYS];
        for (uint32_t body = 0; body < BODIES; body++) {
            vb_instance instance = {world * BODIES + body, 1};
            vb_transform pose = is_fitted ? vb_transform_multiply(&scene->graph.root, &bodies[body]) : bodies[body];
            if (vb_instance_is_live(scene, instance))
                vb_place_instance(scene, instance.index, &pose);
        }
    }
}

static bool add_world(vb_scene *scene, uint32_t world, vb_error *error) {
    for (uint32_t body = 0; body < BODIES; body++)
        if (!vb_scene_add_instance(scene, &(vb_instance_desc){.mesh = body, .label = body + 1, .world = &world}, NULL,
                                   error))
            return false;
    char name[32];
    snprintf(name, sizeof name, "world %u", world);
    const vb_camera camera = {.eye = {1.1, 0.8, 0.7}, .target = {0.15, 0.35, 0}, .fov = 50, .world = world};
    return vb_scene_add_camera(scene, name, &camera, error) != VB_NONE;
}

bool vb_demo_worlds(vb_scene *scene, uint32_t size, vb_error *error) {
    recording *all = vb_alloc(1, sizeof *all, error);
    if (!all)
        return false;
    all->world_count = size;
    for (int key = 0; key < KEYS; key++)
        pose_bodies(2 * VB_PI * key / KEYS, all->keys[key]);
    scene->script = (vb_script){play, all, (double)KEYS / KEYS_A_SECOND};

    vb_builder builder = vb_builder_start(scene, 0, error);
    add_materials(&builder);
    add_meshes(&builder);
    for (uint32_t world = 0; world < size && !builder.failed; world++)
        builder.failed = !add_world(scene, world, error);
    vb_builder_place(&builder, BODIES, VB_IDENTITY);
    vb_builder_sun(&builder, XYZ(0.3, 0.9, 0.3), vb_grey(1), 3);
    play(scene, 0);
    return vb_builder_finish(&builder);
}
