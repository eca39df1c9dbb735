// Cameras: their defaults, their checks, and framing a scene.
#include "scene/camera.h"
#include "scenes.h"

static vb_camera_frame resolve(vb_camera camera, vb_box bounds) {
    vb_error error;
    vb_camera_frame frame;
    assert_succeeds(vb_camera_resolve(&camera, &(vb_scene){.bounds = bounds, .up = {0, 1, 0}}, &frame, &error), error);
    return frame;
}

static void defaults_are_filled_in(void **state) {
    (void)state;
    vb_box bounds = {{-1, -1, -1}, {1, 1, 1}};
    vb_camera_frame frame = resolve((vb_camera){.eye = {0, 0, 5}}, bounds);
    assert_true(frame.right.x == 1 && frame.up.y == 1 && frame.back.z == 1);
    assert_double_equal(frame.tan_half_fov, sqrt(2) - 1, 1e-15);
    assert_true(frame.near_plane == 0x1p-11);
    assert_true(isinf(frame.far_plane));

    frame = resolve((vb_camera){.eye = {0, 5, 0}, .ortho_height = 2}, bounds);
    assert_true(frame.up.z == -1 && frame.right.x == 1);
    assert_true(isfinite(frame.far_plane) && frame.far_plane > 6);
    frame = resolve((vb_camera){.eye = {0, 0, 5}, .far_plane = 1e-5}, bounds);
    assert_true(frame.near_plane > 0 && frame.near_plane < frame.far_plane);
    assert_true(resolve((vb_camera){.target = {1, 0, 0}}, VB_EMPTY_BOX).near_plane > 0);
}

static double near_plane(double size, double distance, double focus) {
    vb_box bounds = {{1e7 - size / 2, 0, 0}, {1e7 + size / 2, 0, 0}};
    return resolve((vb_camera){.eye = {1e7, 0, distance}, .target = {1e7, 0, distance - focus}}, bounds).near_plane;
}

static void the_near_plane_follows_the_scale(void **state) {
    (void)state;
    assert_true(near_plane(0.001, 0.002, 1) == 0x1p-21);
    for (int power = 0; power <= 9; power++) {
        assert_true(near_plane(pow(10, power), 0.5, 0.5) == 0x1p-15);
        assert_true(near_plane(pow(10, power), 1e6, 1e6) == 0x1p-7);
    }
}

static void bad_cameras_are_refused(void **state) {
    (void)state;
    static const struct {
        vb_camera camera;
        const char *words;
    } cases[] = {
        {{.eye = {1, 2, 3}, .target = {1, 2, 3}}, "same point"},
        {{.eye = {NAN, 0, 1}}, "finite"},
        {{.eye = {0, 0, 1}, .up = {0, 0, 2}}, "line of sight"},
        {{.eye = {0, 0, 1}, .fov = 180}, "field of view"},
        {{.eye = {0, 0, 1}, .ortho_height = NAN}, "orthographic height"},
        {{.eye = {0, 0, 1}, .near_plane = -1}, "near plane"},
        {{.eye = {0, 0, 1}, .near_plane = 2, .far_plane = 2}, "far plane"},
    };
    vb_scene *scene = new_scene();
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_error error;
        assert_int_equal(vb_scene_add_camera(scene, NULL, &cases[i].camera, &error), VB_NONE);
        assert_error(&error, VB_ERROR_ARGUMENT, cases[i].words);
        assert_false(vb_scene_set_flight(scene, &cases[i].camera, 1, &error));
    }
    vb_scene_destroy(scene);
}

static void cameras_are_found_by_name_or_index(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_error error;
    vb_camera found, cameras[] = {{.eye = {1, 0, 0}}, {.eye = {2, 0, 0}}};
    assert_false(vb_scene_find_camera(scene, "0", &found, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "no cameras");
    assert_int_equal(vb_scene_add_camera(scene, NULL, &cameras[0], &error), 0);
    assert_int_equal(vb_scene_add_camera(scene, "side", &cameras[1], &error), 1);
    assert_true(vb_scene_find_camera(scene, "side", &found, &error) && found.eye[0] == 2);
    assert_true(vb_scene_find_camera(scene, "0", &found, &error) && found.eye[0] == 1);
    static const char *const absent[] = {"2", "", "1x", "-1", "99999999999999999999999"};
    for (size_t i = 0; i < VB_COUNT_OF(absent); i++)
        assert_false(vb_scene_find_camera(scene, absent[i], &found, &error));
    assert_true(vb_scene_default_camera(scene, 1).eye[0] == 1);

    uint32_t frames;
    assert_true(!vb_scene_flight(scene, &frames) && frames == 0);
    assert_true(vb_scene_set_flight(scene, cameras, 2, &error));
    assert_true(vb_scene_flight(scene, &frames)[1].eye[0] == 2 && frames == 2);
    vb_scene_destroy(scene);
}

// The box's projection, where the picture spans -1 to 1.
static vb_box project(vb_box box, vb_camera_frame frame, double aspect) {
    vb_box extent = VB_EMPTY_BOX;
    for (int i = 0; i < 8; i++) {
        vb_vec3 corner = {(i & 1 ? box.upper : box.lower).x, (i & 2 ? box.upper : box.lower).y,
                          (i & 4 ? box.upper : box.lower).z};
        vb_vec3 offset = vb_sub(corner, frame.eye);
        double depth = -vb_dot(offset, frame.back), half = depth * frame.tan_half_fov;
        vb_vec3 point = {vb_dot(offset, frame.right) / (half * aspect), vb_dot(offset, frame.up) / half, depth};
        extent = vb_box_union(extent, (vb_box){point, point});
    }
    return extent;
}

static void a_flat_scene_is_seen_from_its_face(void **state) {
    (void)state;
    static const struct {
        vb_transform transform;
        vb_vec3 face;
    } cases[] = {
        {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, {0, 0, 1}},
        {{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, {0, 0, 1}},
        {{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}}}, {0, 0, -1}},
        {{{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}}, {0, 1, 0}},
        {{{{0, 0, -1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}}}, {-1, 0, 0}},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = new_scene();
        add_instance(scene, add_mesh(scene, unit_triangle(), 1), cases[i].transform);
        vb_camera_frame frame = resolve(vb_scene_default_camera(scene, 1.5), scene->bounds);
        assert_double_equal(vb_dot(frame.back, cases[i].face), 1, 1e-12);
        assert_double_equal(project(scene->bounds, frame, 1.5).upper.y, 0.95, 1e-9);
        vb_scene_destroy(scene);
    }
}

static void nothing_and_a_point_can_be_framed(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    assert_true(resolve(vb_scene_default_camera(scene, NAN), scene->bounds).eye.z > 0);
    add_instance(scene, add_mesh(scene, unit_triangle(), 1), (vb_transform){{{0, 0, 0, 1e7}}});
    assert_true(resolve(vb_scene_default_camera(scene, 1), scene->bounds).eye.x > 1e7);
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_filled_in),
        cmocka_unit_test(the_near_plane_follows_the_scale),
        cmocka_unit_test(bad_cameras_are_refused),
        cmocka_unit_test(cameras_are_found_by_name_or_index),
        cmocka_unit_test(a_flat_scene_is_seen_from_its_face),
        cmocka_unit_test(nothing_and_a_point_can_be_framed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
