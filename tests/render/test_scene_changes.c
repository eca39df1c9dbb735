// A scene that changes between frames.
#include "support/clutter.h"
#include "support/oracle.h"
#include "support/routes.h"

enum { WIDTH = 80, HEIGHT = 56 };

static const vb_camera front = {.eye = {0, 0, 9}, .near_plane = 0.1};

static void an_empty_scene_after_a_full_one_shows_nothing_stale(void **state) {
    vb_scene *scene = new_scene();
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | GEOMETRY_OUTPUTS | GBUFFER_OUTPUTS);
    settings.occlusion = VB_ON;
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture empty = render(renderer, &front);
    assert_int_equal(assert_matches_oracle(&empty, scene, &front, settings.samples).background, WIDTH * HEIGHT);

    vb_instance sphere = add_sphere(scene, (vb_vec3){0}, 3, VB_NONE);
    picture full = render(renderer, &front);
    assert_true(count_different(&empty, &full, VB_OUTPUT_COLOR) > WIDTH * HEIGHT / 8);
    remove_instance(scene, sphere);
    picture emptied = render(renderer, &front);
    assert_same_picture(&empty, &emptied, "emptied");
    assert_int_equal(counted(renderer, "triangles"), 0);
}

// ---- Random edits

enum { PLACES = 40, MESHES = 8 };

typedef struct editor {
    vb_scene *scene;
    uint64_t seed;
    uint32_t mesh_count;
    vb_instance instances[PLACES]; // all zeros where there is none
} editor;

// Meshes have from one to three primitives, so a draw's number is reused by a different kind of instance.
static void add_random_mesh(editor *e) {
    vb_material material = matte(1, 1, 1);
    material.two_sided = e->mesh_count % 2;
    material.alpha_mode = e->mesh_count % 4 == 3 ? VB_ALPHA_MASK : VB_ALPHA_OPAQUE;
    uint32_t index = add_material(e->scene, &material);
    vb_primitive parts[] = {rock_primitive(&e->seed, 3 + e->mesh_count, 0.2, index),
                            soup_primitive(&e->seed, 3, 1, 1, index), quad_primitive(index)};
    vb_mesh mesh = {.primitives = parts, .primitive_count = 1 + e->mesh_count % 3};
    assert_int_equal(vb_scene_add_mesh(e->scene, &mesh, NULL), e->mesh_count++);
}

static void edit(editor *e) {
    vb_instance *instance = &e->instances[(int)random_between(&e->seed, 0, PLACES)];
    vb_transform transform = random_transform(&e->seed, random_point(&e->seed, 3), 0.8);
    if (!instance->generation) {
        *instance = add_instance(e->scene, (uint32_t)random_between(&e->seed, 0, e->mesh_count), transform);
    } else if (random_between(&e->seed, 0, 1) < 0.6) {
        move_instance(e->scene, *instance, transform);
    } else {
        remove_instance(e->scene, *instance);
        *instance = (vb_instance){0};
    }
}

// A second renderer draws so seldom that the scene has forgotten the changes that it missed.
static void every_frame_shows_the_scene_as_it_is_then(void **state) {
    static const uint32_t edits[] = {1, 0, 3, 20, 1, 400, 2, 0, 30, 5, 1, 300};
    editor e = {.scene = new_scene(), .seed = 30};
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(IDS));
    settings.occlusion = VB_ON;
    vb_renderer *renderer = new_renderer(e.scene, &settings), *seldom = new_renderer(e.scene, &settings);
    for (size_t frame = 0; frame < VB_COUNT_OF(edits); frame++) {
        if (e.mesh_count < MESHES)
            add_random_mesh(&e);
        for (uint32_t i = 0; i < edits[frame]; i++)
            edit(&e);
        picture p = render(renderer, &front);
        assert_true(assert_matches_oracle(&p, e.scene, &front, settings.samples).front > 0);
        if (frame % 4 == 3) {
            picture other = render(seldom, &front);
            assert_same_picture(&p, &other, "drawn seldom");
        }
    }
}

// ---- Velocity

static vb_settings velocity_settings(void **state) {
    return route_settings(state, WIDTH, HEIGHT, GEOMETRY_OUTPUTS | GBUFFER_OUTPUTS);
}

// `undo` takes a point of that draw to where it was in the frame before.
static void assert_velocity(const picture *p, uint32_t draw, vb_transform undo, const vb_camera *now,
                            const vb_camera *before) {
    pinhole view = make_pinhole(now, WIDTH, HEIGHT), previous = make_pinhole(before, WIDTH, HEIGHT);
    uint32_t pixels = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        uint32_t x = i % WIDTH, y = i / WIDTH;
        if (ids_at(p, x, y)[0] != draw)
            continue;
        vb_vec3 place = {x + 0.5, y + 0.5, *floats_at(p, VB_OUTPUT_DEPTH, x, y)};
        vb_vec3 moved = vb_sub(place, project(&previous, vb_transform_point(&undo, unproject(&view, place))));
        const float *velocity = floats_at(p, VB_OUTPUT_VELOCITY, x, y);
        if (!(fabs(velocity[0] - moved.x / WIDTH) <= 1e-5 && fabs(velocity[1] - moved.y / HEIGHT) <= 1e-5))
            fail_msg("draw %u at (%u, %u) moves by (%g, %g), not (%g, %g)", draw, x, y, velocity[0], velocity[1],
                     moved.x / WIDTH, moved.y / HEIGHT);
        pixels++;
    }
    assert_true(pixels > 50);
}

static void velocity_follows_the_camera_and_each_instance(void **state) {
    enum { STILL, MOVER };
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(VB_NONE));
    add_instance(scene, quad, spanning((vb_vec3){-2, 0, -1}, (vb_vec3){1.5, 0, 1}, (vb_vec3){0, 2, 0}));
    vb_instance mover = add_instance(scene, quad, placed((vb_vec3){2, 0, 0}, 1));
    vb_settings settings = velocity_settings(state);
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture p = render(renderer, &front);
    assert_velocity(&p, MOVER, VB_IDENTITY, &front, &front);

    // Of two moves, only where it ends up counts.
    vb_camera moved = {.eye = {0.3, 0.2, 8.5}, .target = {0.1, 0, 0}, .fov = 48, .near_plane = 0.1};
    move_instance(scene, mover, placed((vb_vec3){9, 9, 0}, 5));
    move_instance(scene, mover, placed((vb_vec3){2.2, 0.3, 0}, 1.25));
    p = render(renderer, &moved);
    assert_velocity(&p, STILL, VB_IDENTITY, &moved, &front);
    assert_velocity(&p, MOVER, placed((vb_vec3){2 - 2.2 * 0.8, -0.3 * 0.8, 0}, 0.8), &moved, &front);

    p = render(renderer, &moved);
    assert_velocity(&p, MOVER, VB_IDENTITY, &moved, &moved);

    // A new instance has no past, though it takes the number of one that had.
    remove_instance(scene, mover);
    add_instance(scene, quad, placed((vb_vec3){1, -1, 1}, 1));
    p = render(renderer, &front);
    assert_velocity(&p, MOVER, VB_IDENTITY, &front, &moved);
}

// Lists fill, so the frame is drawn twice, and the renderer may find that occlusion culling now pays.
static void velocity_survives_a_frame_in_which_the_scene_grows(void **state) {
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(VB_NONE));
    vb_instance mover = add_instance(scene, quad, VB_IDENTITY);
    vb_settings settings = velocity_settings(state);
    settings.occlusion = VB_AUTO;
    settings.list_capacity = 16;
    vb_renderer *renderer = new_renderer(scene, &settings);
    render(renderer, &front);

    uint64_t seed = 31;
    for (int i = 0; i < 20000; i++)
        add_instance(scene, quad, placed(vb_add((vb_vec3){0, 0, -5}, random_point(&seed, 3)), 0.1));
    move_instance(scene, mover, placed((vb_vec3){0.5, 0, 0}, 1));
    vb_camera moved = {.eye = {0, 0.4, 9}, .target = {0, 0.4, 0}, .near_plane = 0.1};
    picture p = render(renderer, &moved);
    assert_velocity(&p, 0, placed((vb_vec3){-0.5, 0, 0}, 1), &moved, &front);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(an_empty_scene_after_a_full_one_shows_nothing_stale, 4),
        on_hardware(an_empty_scene_after_a_full_one_shows_nothing_stale, 1),
        on_forward(an_empty_scene_after_a_full_one_shows_nothing_stale, 4),
        on_routes(every_frame_shows_the_scene_as_it_is_then, 1),
        on_compute(velocity_follows_the_camera_and_each_instance, 1),
        on_forward(velocity_follows_the_camera_and_each_instance, 1),
        on_compute(velocity_survives_a_frame_in_which_the_scene_grows, 1),
    };
    return run_gpu_tests(tests);
}
