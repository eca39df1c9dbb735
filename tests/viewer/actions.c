// Steering, opening files and saving pictures.
#include "viewer/session.h"

#include <math.h>
#include <sys/stat.h>

static void a_click_finds_the_draw_and_the_point(void **state) {
    (void)state;
    assert_true(click(51, 12, false));
    assert_string_equal(viewer.selection.facts[4].text, "1");
    double on_blue = 7 * tan(M_PI / 8) * 19.5 / 32;
    assert_true(hypot(viewer.selection.point[0] - on_blue, viewer.selection.point[1] - on_blue) < 1e-4);
    assert_true(fabs(viewer.selection.point[2] + 2) < 1e-4);
    assert_false(click(-5, 1000, false));

    assert_false(click(51, 12, true)); // it selects nothing
    assert_true(fabs(viewer.navigation.camera.target[0] - on_blue) < 1e-4);
    step(0);
    assert_int_equal(viewer.stage.settings.outputs, VB_OUTPUT_BIT(VB_OUTPUT_COLOR));
}

// Both reconfigure the renderer.
static void frozen_culling_outlasts_a_click_and_a_switch(void **state) {
    (void)state;
    vb_navigation_look(vb_viewer_steer(&viewer), M_PI, 0);
    viewer.settings.freeze_culling = true;
    step(0);
    vb_viewer_reset_camera(&viewer);
    assert_false(click(32, 32, false));
    viewer.settings.debug = VB_DEBUG_CLUSTER;
    assert_false(click(32, 32, false));
    viewer.settings.freeze_culling = false;
    assert_true(click(32, 32, false));
}

static void a_bad_file_keeps_the_scene_and_says_why(void **state) {
    (void)state;
    const char *names[] = {"bad %s%n.glb", "bad.HDR", "missing.gltf", "."};
    write_text(names[0], "not a scene");
    write_text(names[1], "not a map");
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        viewer.drops_replace = i % 2;
        assert_false(drop(names[i / 2]));
        assert_non_null(strstr(viewer.notice.message, names[i / 2]));
        assert_string_equal(viewer.stage.name, "scene.glb");
        assert_true(click(32, 32, false));
    }
}

static void a_dropped_map_stays_for_the_next_scene(void **state) {
    (void)state;
    float green[2][4] = {{0, 0.5f, 0, 1}, {0, 0.5f, 0, 1}};
    assert_succeeds(vb_image_save("green.exr", &(vb_image){2, 1, 4, VB_FLOAT32, green}, &error), error);
    assert_true(drop("green.exr"));
    assert_true(color_at(0, 0)[0] < 20 && color_at(0, 0)[1] > 150);

    assert_int_equal(remove("green.exr") | link("scene.glb", "other.glb"), 0);
    vb_navigation_orbit(vb_viewer_steer(&viewer), 2, 0);
    viewer.drops_replace = true;
    assert_true(drop("./other.glb"));
    assert_string_equal(viewer.stage.name, "other.glb");
    assert_true(viewer.navigation.camera.eye[2] == 5);
    assert_true(color_at(0, 0)[0] < 20 && color_at(0, 0)[1] > 150);
}

static void a_refused_setting_is_undone(void **state) {
    (void)state;
    viewer.settings.samples = 3;
    step(0);
    assert_int_equal(viewer.settings.samples, 1);
    assert_non_null(strstr(viewer.notice.message, "samples"));
    assert_true(click(32, 32, false));
}

static void a_screenshot_replaces_nothing(void **state) {
    (void)state;
    write_text("visbuf-0001.png", "");
    assert_int_equal(symlink("elsewhere", "visbuf-0002.png"), 0);
    viewer.wants_screenshot = true;
    step(0);
    assert_string_equal(viewer.notice.message, "Saved visbuf-0003.png");
    struct stat first;
    assert_true(stat("visbuf-0001.png", &first) == 0 && first.st_size == 0 && !exists("elsewhere"));
    vb_image picture;
    assert_succeeds(vb_image_load("visbuf-0003.png", &picture, &error), error);
    assert_memory_equal(picture.pixels, color_at(0, 0), (size_t)4 * SIDE * SIDE);
    vb_image_free(&picture);
}

static void the_flight_plays_and_repeats_until_the_user_steers(void **state) {
    (void)state;
    viewer.drops_replace = true;
    assert_true(drop("demo:town:1"));
    uint32_t count;
    const vb_camera *flight = vb_scene_flight(viewer.stage.scene, &count);
    const vb_camera *camera = &viewer.navigation.camera;
    vb_viewer_follow(&viewer, VB_GUIDE_FLIGHT, 0);
    assert_succeeds(vb_viewer_update(&viewer, (count + 30.5) / 60, &error), error);
    for (int i = 0; i < 3; i++)
        assert_true(fabs(camera->eye[i] - (flight[30].eye[i] + flight[31].eye[i]) / 2) < 1e-6);

    vb_camera before = vb_viewer_steer(&viewer)->camera;
    assert_succeeds(vb_viewer_update(&viewer, 1, &error), error);
    assert_memory_equal(camera->eye, before.eye, sizeof before.eye);
}

static void a_drop_does_not_wait_for_its_file(void **state) {
    (void)state;
    viewer.drops_replace = true;
    vb_viewer_drop(&viewer, "demo:town:1", 0, 0);
    assert_true(vb_viewer_is_loading(&viewer) && vb_viewer_is_ready(&viewer));
    assert_string_equal(viewer.stage.name, "scene.glb");
    assert_succeeds(vb_viewer_update(&viewer, 0, &error), error);
    assert_string_equal(viewer.stage.name, "scene.glb"); // and closing waits for the other thread
}

static void a_camera_is_followed_by_its_name(void **state) {
    (void)state;
    viewer.options.camera.name = "side";
    vb_viewer_reset_camera(&viewer);
    assert_true(viewer.playback.guide == VB_GUIDE_CAMERA && viewer.playback.camera == 1);
    assert_true(fabs(viewer.navigation.camera.eye[0] - 4) < 1e-6);
    vb_viewer_follow(&viewer, VB_GUIDE_CAMERA, 0);
    assert_true(fabs(viewer.navigation.camera.eye[2] - 5) < 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(a_click_finds_the_draw_and_the_point),
        VIEWER_TEST(frozen_culling_outlasts_a_click_and_a_switch),
        VIEWER_TEST(a_bad_file_keeps_the_scene_and_says_why),
        VIEWER_TEST(a_dropped_map_stays_for_the_next_scene),
        VIEWER_TEST(a_refused_setting_is_undone),
        VIEWER_TEST(a_screenshot_replaces_nothing),
        VIEWER_TEST(the_flight_plays_and_repeats_until_the_user_steers),
        VIEWER_TEST(a_drop_does_not_wait_for_its_file),
        VIEWER_TEST(a_camera_is_followed_by_its_name),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_scene, leave_scratch);
}
