#include "support/test.h"

#include "viewer/navigation.h"

#include <math.h>

static const vb_scene_info CUBE = {.lower = {-1, -1, -1}, .upper = {1, 1, 1}};
static const vb_camera FRONT = {.eye = {0, 0, 5}};

static void assert_at(const double point[3], double x, double y, double z) {
    if (!(hypot(hypot(point[0] - x, point[1] - y), point[2] - z) < 1e-6))
        fail_msg("(%.9g, %.9g, %.9g) should be (%g, %g, %g)", point[0], point[1], point[2], x, y, z);
}

static vb_navigation start(vb_camera camera) {
    return vb_navigation_start(&camera, &CUBE, NULL, true);
}

static void an_orbit_keeps_its_pivot_and_distance(void **state) {
    (void)state;
    vb_navigation navigation = start(FRONT);
    vb_navigation_orbit(&navigation, M_PI / 2, 0);
    assert_at(navigation.camera.eye, -5, 0, 0);
    vb_navigation_orbit(&navigation, 0, -M_PI / 6);
    assert_at(navigation.camera.eye, -5 * cos(M_PI / 6), 2.5, 0);
    assert_at(navigation.camera.target, 0, 0, 0);
}

static void an_orbit_turns_about_the_given_up(void **state) {
    (void)state;
    vb_navigation navigation =
        vb_navigation_start(&(vb_camera){.eye = {0, -5, 0}, .up = {0, 0, 2}}, &CUBE, (double[]){0, 0, 2}, true);
    vb_navigation_orbit(&navigation, M_PI / 2, 0);
    assert_at(navigation.camera.eye, -5, 0, 0);
    assert_at(navigation.camera.up, 0, 0, 1);
}

static void an_orbit_stops_short_of_the_pole_and_can_start_there(void **state) {
    (void)state;
    vb_navigation navigation = start((vb_camera){.eye = {0, 5, 0}});
    vb_navigation_orbit(&navigation, 0, -10);
    assert_at(navigation.camera.eye, 0, 5 * cos(M_PI / 180), 5 * sin(M_PI / 180));
}

// A glTF camera has a direction but no target.
static void a_camera_with_no_aim_orbits_at_the_depth_of_the_scene(void **state) {
    (void)state;
    vb_camera camera = {.eye = {0, 0, 5}, .target = {0, 0, 4}};
    vb_navigation navigation = vb_navigation_start(&camera, &CUBE, NULL, false);
    assert_at(navigation.camera.target, 0, 0, 4);
    vb_navigation_orbit(&navigation, M_PI, 0);
    assert_at(navigation.camera.eye, 0, 0, -5);
}

static void flying_goes_where_it_looks(void **state) {
    (void)state;
    vb_navigation navigation = start(FRONT);
    vb_navigation_hasten(&navigation, 2 / navigation.speed);
    vb_navigation_look(&navigation, M_PI / 2, 0);
    assert_at(navigation.camera.eye, 0, 0, 5);
    vb_navigation_move(&navigation, (double[]){0, 0, 1}, 1.5);
    assert_at(navigation.camera.eye, 3, 0, 5);
    vb_navigation_move(&navigation, (double[]){1, -1, 0}, 0.5);
    assert_at(navigation.camera.eye, 3, -1, 6);
}

static void a_pan_keeps_the_pivot_under_the_mouse(void **state) {
    (void)state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        vb_navigation navigation = start((vb_camera){.eye = {3, 0, 4}, .fov = 60, .ortho_height = 7 * orthographic});
        vb_navigation_pan(&navigation, 0.3, -0.2);
        double point[3];
        vb_navigation_unproject(&navigation, 0.3, -0.2, 5, point);
        assert_at(point, 0, 0, 0);
        assert_true(navigation.camera.eye[0] < 3 && navigation.camera.eye[1] < 0);
    }
}

static void zoom_moves_the_eye_or_narrows_an_orthographic_view(void **state) {
    (void)state;
    vb_navigation navigation = start(FRONT);
    vb_navigation_zoom(&navigation, 2);
    assert_at(navigation.camera.eye, 0, 0, 2.5);
    navigation = start((vb_camera){.eye = {0, 0, 5}, .ortho_height = 4});
    vb_navigation_zoom(&navigation, 2);
    assert_at(navigation.camera.eye, 0, 0, 5);
    assert_true(navigation.camera.ortho_height == 2);
}

static void focus_makes_a_point_the_pivot(void **state) {
    (void)state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        vb_navigation navigation = start((vb_camera){.eye = {0, 0, 5}, .ortho_height = 4 * orthographic});
        vb_navigation_focus(&navigation, (double[]){1, 0.5, 1});
        assert_at(navigation.camera.eye, orthographic, 0.5 * orthographic, 5);
        vb_navigation_orbit(&navigation, 1, 0.2);
        assert_at(navigation.camera.target, 1, 0.5, 1);
    }
}

static void no_steering_makes_a_camera_that_the_library_refuses(void **state) {
    (void)state;
    vb_error error;
    vb_scene *scene = vb_scene_create(&error);
    assert_succeeds(scene, error);
    uint64_t seed = 1;
    const vb_scene_info scenes[] = {CUBE, {.draws = 0}, {.lower = {6e6, 0, 0}, .upper = {6e6 + 0.1, 0.1, 0.1}}};
    for (int i = 0; i < 3; i++) {
        vb_camera camera = {.eye = {scenes[i].upper[0], 0, 1}, .target = {scenes[i].upper[0], 0, 0}};
        vb_navigation navigation = vb_navigation_start(&camera, &scenes[i], NULL, false);
        for (int step = 0; step < 1000; step++) {
            double a = random_between(&seed, -4, 4), b = random_between(&seed, -4, 4);
            vb_navigation_zoom(&navigation, exp(10 * a));
            vb_navigation_hasten(&navigation, exp(10 * b));
            (step % 2 ? vb_navigation_orbit : vb_navigation_look)(&navigation, a, b);
            vb_navigation_pan(&navigation, b, a);
            vb_navigation_move(&navigation, (double[]){a, b, 1}, 0.1);
            assert_succeeds(vb_scene_add_camera(scene, "", &navigation.camera, &error) != VB_NONE, error);
        }
    }
    vb_scene_destroy(scene);
}

static void framing_fits_a_box_to_the_narrower_side(void **state) {
    (void)state;
    vb_navigation navigation = start((vb_camera){.eye = {0, 0, 5}, .fov = 90});
    vb_navigation_frame(&navigation, (double[]){1, 2, 0}, (double[]){1, 4, 0}, 2);
    assert_at(navigation.camera.eye, 1, 3, 1.05 * sqrt(2));
    vb_navigation_frame(&navigation, (double[]){0, 0, 0}, (double[]){0, 0, 0}, 2);
    assert_at(navigation.camera.eye, 0, 0, 1.05 * sqrt(2));
    navigation.camera.ortho_height = 9;
    vb_navigation_frame(&navigation, (double[]){-1, 0, 0}, (double[]){1, 0, 0}, 0.5);
    assert_true(fabs(navigation.camera.ortho_height - 4.2) < 1e-9);
}

static void points_and_directions_come_back_as_they_went(void **state) {
    (void)state;
    const double ups[][3] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    for (int i = 0; i < 3; i++) {
        vb_navigation navigation = vb_navigation_start(&(vb_camera){.eye = {1, 2, 3}}, &CUBE, ups[i], true);
        double point[3], back[3] = {0};
        vb_navigation_unproject(&navigation, 0.3, -0.2, 4, point);
        assert_true(vb_navigation_project(&navigation, point, &back[0], &back[1]));
        assert_at(back, 0.3, -0.2, 0);
        assert_false(vb_navigation_project(&navigation, (double[]){2, 4, 6}, &back[0], &back[1]));
        vb_navigation_direction(&navigation, -120, 30, point);
        vb_navigation_angles(&navigation, point, &back[0], &back[1]);
        assert_at(back, -120, 30, 0);
        vb_navigation_direction(&navigation, 0, -90, point);
        assert_at(point, ups[i][0], ups[i][1], ups[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_orbit_keeps_its_pivot_and_distance),
        cmocka_unit_test(an_orbit_turns_about_the_given_up),
        cmocka_unit_test(an_orbit_stops_short_of_the_pole_and_can_start_there),
        cmocka_unit_test(a_camera_with_no_aim_orbits_at_the_depth_of_the_scene),
        cmocka_unit_test(flying_goes_where_it_looks),
        cmocka_unit_test(a_pan_keeps_the_pivot_under_the_mouse),
        cmocka_unit_test(zoom_moves_the_eye_or_narrows_an_orthographic_view),
        cmocka_unit_test(focus_makes_a_point_the_pivot),
        cmocka_unit_test(no_steering_makes_a_camera_that_the_library_refuses),
        cmocka_unit_test(framing_fits_a_box_to_the_narrower_side),
        cmocka_unit_test(points_and_directions_come_back_as_they_went),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
