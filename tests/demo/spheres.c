// demo:spheres is the workload that other renderers were measured on, so its definition is checked to the letter.
#include "demo/load.h"
#include "demo/same_scene.h"

static vb_vec3 position(const vb_primitive *primitive, size_t vertex) {
    return VB_VEC3(primitive->positions + 3 * vertex);
}

// Zero on the surface, and growing outwards.
static double height_above_surface(vb_vec3 p) {
    return vb_length(p) - (0.95 + 0.03 * sin(20 * atan2(p.z, p.x)) * sin(20 * atan2(hypot(p.x, p.z), p.y)));
}

static double slope(vb_vec3 p, vb_vec3 step) {
    return height_above_surface(vb_add(p, step)) - height_above_surface(vb_sub(p, step));
}

static void sphere_follows_its_formula(void **state) {
    const vb_primitive *sphere = &((const vb_scene *)*state)->primitives.items[0].data;
    assert_int_equal(sphere->triangle_count, 1048576);
    for (size_t vertex = 0; vertex < sphere->vertex_count; vertex += 7) {
        vb_vec3 p = position(sphere, vertex);
        assert_true(fabs(height_above_surface(p)) < 3e-7);
        vb_vec3 gradient = {slope(p, (vb_vec3){1e-7, 0, 0}), slope(p, (vb_vec3){0, 1e-7, 0}),
                            slope(p, (vb_vec3){0, 0, 1e-7})};
        assert_near(VB_VEC3(sphere->normals + 3 * vertex), vb_normalize(gradient), 1e-4);
    }
}

// Its bits, mixed. Equal positions must have equal bits, or a rasteriser could tell them apart.
static uint64_t position_key(const vb_primitive *primitive, size_t vertex) {
    uint32_t words[3];
    memcpy(words, primitive->positions + 3 * vertex, sizeof words);
    uint64_t key = 0;
    for (int i = 0; i < 3; i++) {
        key = (key ^ words[i]) * 0x9E3779B97F4A7C15u;
        key ^= key >> 29;
    }
    return key;
}

// Each edge adds a number that its reverse takes away again, so the sum is zero when every edge is paired.
static void sphere_is_closed_and_faces_outwards(void **state) {
    const vb_primitive *sphere = &((const vb_scene *)*state)->primitives.items[0].data;
    uint64_t unpaired = 0;
    double volume = 0;
    for (size_t triangle = 0; triangle < sphere->triangle_count; triangle++) {
        const uint32_t *corners = sphere->indices + 3 * triangle;
        for (int i = 0; i < 3; i++) {
            uint64_t from = position_key(sphere, corners[i]), to = position_key(sphere, corners[(i + 1) % 3]);
            unpaired += from * (to >> 17) - to * (from >> 17);
        }
        volume +=
            vb_dot(position(sphere, corners[0]), vb_cross(position(sphere, corners[1]), position(sphere, corners[2]))) /
            6;
    }
    assert_true(unpaired == 0);
    assert_true(fabs(volume / (4 * VB_PI / 3 * pow(0.95, 3)) - 1) < 0.002);
}

static void spheres_fill_a_centred_square(void **state) {
    const vb_scene *scene = *state;
    assert_int_equal(scene->instances.count, 16);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            assert_near(vb_transform_column(&scene->instances.items[4 * row + column].transform, 3),
                        (vb_vec3){2 * column - 3, 2 * row - 3, 0}, 0);
}

static void camera_stands_back_and_sways(void **state) {
    (void)state;
    vb_scene *scene = load("demo:spheres:16");
    assert_int_equal(vb_scene_get_info(scene).triangles, 268435456);
    vb_camera camera = vb_scene_default_camera(scene, 1);
    assert_near(VB_VEC3(camera.eye), (vb_vec3){0, 0, 40}, 0);
    assert_near(VB_VEC3(camera.target), (vb_vec3){0, 0, 0}, 0);
    assert_true(camera.fov == 45);

    uint32_t frames;
    const vb_camera *flight = vb_scene_flight(scene, &frames);
    assert_int_equal(frames, 1800);
    assert_memory_equal(&flight[0], &camera, sizeof camera);
    double widest = 0;
    for (uint32_t frame = 0; frame < frames; frame++)
        widest = fmax(widest, acos(flight[frame].eye[2] / 40) * 180 / VB_PI);
    assert_true(widest > 2 && widest < 4);
    vb_scene_destroy(scene);
}

static int set_up(void **state) {
    *state = load("demo:spheres");
    return 0;
}

static int tear_down(void **state) {
    vb_scene_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sphere_follows_its_formula),
        cmocka_unit_test(sphere_is_closed_and_faces_outwards),
        cmocka_unit_test(spheres_fill_a_centred_square),
        cmocka_unit_test(camera_stands_back_and_sways),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
