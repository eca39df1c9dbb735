// Matrices, turntables, labels and picking. tests/cli/datasets.c holds the matrices against drawn pixels.
#include "support/test.h"

#include <math.h>
#include <visbuf/dataset.h>

enum { WIDTH = 640, HEIGHT = 480 };

static void assert_near(const double *actual, const double *expected, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(actual[i] - expected[i]) < 1e-9))
            fail_msg("value %zu is %.12g, not %.12g", i, actual[i], expected[i]);
}

static void transform(const void *matrix, size_t side, const double *in, double *out) {
    for (size_t row = 0; row < side; row++) {
        out[row] = 0;
        for (size_t column = 0; column < side; column++)
            out[row] += ((const double *)matrix)[row * side + column] * in[column];
    }
}

static vb_camera_matrices matrices_of(const vb_camera *camera) {
    vb_camera_matrices matrices;
    vb_error error;
    assert_succeeds(vb_camera_get_matrices(camera, NULL, WIDTH, HEIGHT, &matrices, &error), error);
    return matrices;
}

static vb_camera random_camera(uint64_t *seed) {
    vb_camera camera = {.fov = random_between(seed, 10, 120),
                        .shift = {random_between(seed, -1, 1), random_between(seed, -1, 1)},
                        .pixel_aspect = random_between(seed, 0.5, 2),
                        .near_plane = 0.5,
                        .far_plane = 20};
    for (int i = 0; i < 3; i++) {
        camera.eye[i] = random_between(seed, -9, 9);
        camera.up[i] = random_between(seed, -1, 1);
    }
    return camera;
}

static void matrices_give_their_camera_back(void **state) {
    (void)state;
    vb_error error;
    for (uint64_t i = 0, seed = 1; i < 50; i++) {
        vb_camera first = random_camera(&seed), second = {.near_plane = 0.5, .far_plane = 20};
        vb_camera_matrices given = matrices_of(&first);
        const void *pose = i % 2 ? given.extrinsics : given.camera_to_world;
        assert_succeeds(vb_camera_set_pose(&second, pose, i % 2 ? VB_POSE_OPENCV : VB_POSE_OPENGL, &error), error);
        assert_succeeds(vb_camera_set_intrinsics(&second, (const double *)given.intrinsics, WIDTH, HEIGHT, &error),
                        error);
        vb_camera_matrices again = matrices_of(&second);
        assert_near((const double *)&again, (const double *)&given, sizeof given / sizeof(double));
    }
}

static void opengl_and_opencv_put_a_point_on_the_same_pixel(void **state) {
    (void)state;
    for (uint64_t i = 0, seed = 2; i < 50; i++) {
        vb_camera camera = random_camera(&seed);
        camera.ortho_height = i % 2 ? 3 : 0;
        vb_camera_matrices m = matrices_of(&camera);
        bool on_near_plane = i % 4 < 2;
        double seen[4] = {0.3, -0.7, on_near_plane ? -0.5 : -20, 1}, world[4], clip[4], local[4], pixel[3];
        transform(m.camera_to_world, 4, seen, world);
        transform(m.projection, 4, seen, clip);
        transform(m.extrinsics, 4, world, local);
        local[2] = camera.ortho_height > 0 ? 1 : local[2];
        transform(m.intrinsics, 3, local, pixel);
        assert_near(
            (double[]){(clip[0] / clip[3] + 1) * WIDTH / 2, (1 - clip[1] / clip[3]) * HEIGHT / 2, clip[2] / clip[3]},
            (double[]){pixel[0] / pixel[2] + 0.5, pixel[1] / pixel[2] + 0.5, on_near_plane ? -1 : 1}, 3);
    }
}

// Three instances of a long triangle: "left", "right" with the label 9, and one with no name.
static vb_scene *create_planks(void) {
    vb_error error;
    vb_scene *scene = vb_scene_create(&error);
    vb_primitive plank = {.vertex_count = 3,
                          .triangle_count = 1,
                          .positions = (float[]){10, 1, 0, 18, 1, 1, 10, 2, 1},
                          .material = VB_NONE};
    vb_mesh mesh = {.name = "plank", .primitives = &plank, .primitive_count = 1};
    assert_succeeds(vb_scene_add_mesh(scene, &mesh, &error) == 0, error);
    const vb_instance_desc instances[] = {{.name = "left"}, {.name = "right", .label = 9}, {0}};
    for (size_t i = 0; i < 3; i++)
        assert_succeeds(vb_scene_add_instance(scene, &instances[i], NULL, &error), error);
    return scene;
}

// How far the corners of the planks' box reach from the picture's centre, where 1 is its edge.
static double reach_of_planks(const vb_camera *camera) {
    vb_camera_matrices m = matrices_of(camera);
    double reach = 0;
    for (int i = 0; i < 8; i++) {
        double corner[4] = {i & 1 ? 10 : 18, i & 2 ? 1 : 2, i & 4 ? 0 : 1, 1}, local[4], pixel[3];
        transform(m.extrinsics, 4, corner, local);
        transform(m.intrinsics, 3, local, pixel);
        reach = fmax(reach, fabs(2 * (pixel[0] / pixel[2] + 0.5) / WIDTH - 1));
        reach = fmax(reach, fabs(2 * (pixel[1] / pixel[2] + 0.5) / HEIGHT - 1));
    }
    return reach;
}

static void a_turntable_turns_counter_clockwise_and_just_holds_the_scene(void **state) {
    (void)state;
    vb_error error;
    vb_camera ring[72];
    assert_succeeds(vb_camera_turntable(&(vb_camera){.eye = {1, 2, 3}, .target = {1, 0, 0}}, NULL, 4, ring, &error),
                    error);
    assert_near(ring[1].eye, (double[]){4, 2, 0}, 3);

    vb_scene *scene = create_planks();
    for (int axis = 0; axis < 3; axis++) {
        vb_camera first = {.fov = 30};
        first.up[axis] = 2;
        assert_succeeds(vb_scene_frame_turntable(scene, (double)WIDTH / HEIGHT, &first, &error), error);
        assert_succeeds(vb_camera_turntable(&first, first.up, 72, ring, &error), error);
        double reach = 0;
        for (size_t i = 0; i < 72; i++)
            reach = fmax(reach, reach_of_planks(&ring[i]));
        assert_true(reach > 0.9 && reach < 0.951);
    }
    vb_scene_destroy(scene);
}

static void ids_lead_to_labels_and_to_hits(void **state) {
    (void)state;
    vb_error error;
    vb_scene *scene = create_planks();
    uint32_t pixels[] = {0, 0, 1, 5 | VB_FRONT_FACE, 2, 0, VB_NONE, 0}, labels[4];
    const vb_image ids = {2, 2, 2, VB_UINT32, pixels};
    assert_succeeds(vb_label_pixels(scene, &ids, labels, &error), error);
    assert_memory_equal(labels, ((uint32_t[]){0, 9, 0, VB_NONE}), sizeof labels);

    vb_label names[] = {{.name = "plank", .label = 1}, {.name = "left", .label = 2}, {.name = "none", .label = 3}};
    assert_succeeds(vb_scene_set_labels(scene, names, 3, &error) && vb_label_pixels(scene, &ids, labels, &error),
                    error);
    assert_memory_equal(labels, ((uint32_t[]){2, 1, 1, VB_NONE}), sizeof labels);
    assert_true(names[0].matches == 2 && names[1].matches == 1 && names[2].matches == 0);
    names[2].name = "left";
    assert_false(vb_scene_set_labels(scene, names, 3, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "two labels");

    vb_hit hit;
    assert_succeeds(vb_pick(scene, &ids, 1, 0, &hit, &error), error);
    assert_true(hit.draw == 1 && hit.triangle == 5 && hit.front_face);
    assert_string_equal(hit.info.instance_name, "right");
    assert_true(vb_pick(scene, &ids, 1, 1, &hit, &error) && hit.draw == VB_NONE);
    assert_false(vb_pick(scene, &ids, 2, 0, &hit, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "outside");
    assert_false(vb_pick(scene, &(vb_image){2, 2, 4, VB_UINT8, pixels}, 0, 0, &hit, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "2 channels");
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_give_their_camera_back),
        cmocka_unit_test(opengl_and_opencv_put_a_point_on_the_same_pixel),
        cmocka_unit_test(a_turntable_turns_counter_clockwise_and_just_holds_the_scene),
        cmocka_unit_test(ids_lead_to_labels_and_to_hits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
