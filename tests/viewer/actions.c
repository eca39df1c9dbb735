// The viewer with an ordinary device in place of its window.
#include "cli/runner.h"

#include "viewer/viewer.h"

#include <math.h>
#include <sys/stat.h>

enum { SIDE = 64 };

static vb_viewer viewer;
static vb_error error;

static void step(double seconds) {
    assert_succeeds(vb_viewer_update(&viewer, seconds, &error), error);
    assert_succeeds(vb_render(viewer.stage.renderer, &viewer.navigation.camera, 1, &error), error);
    vb_viewer_answer(&viewer);
}

static int open_viewer(void **state) {
    (void)state;
    vb_options options = {
        .arguments = (char *[]){"scene.glb", NULL},
        .camera.frame = VB_NONE,
        .settings = {.width = SIDE, .height = SIDE, .samples = 1, .shadows = VB_OFF, .ambient_occlusion = VB_OFF},
    };
    assert_succeeds(vb_viewer_open(&viewer, &options, &error), error);
    viewer.settings.keep_on_device = false;
    viewer.stage.device = vb_device_create(NULL, &error);
    assert_succeeds(viewer.stage.device, error);
    step(0);
    return 0;
}

static int close_viewer(void **state) {
    (void)state;
    vb_stage_close(&viewer.stage);
    vb_device_destroy(viewer.stage.device);
    return 0;
}

static bool click(float x, float y, bool focus) {
    viewer.pick = (vb_click){true, focus, x, y};
    step(0);
    return viewer.selection.found;
}

static const uint8_t *corner_color(void) {
    vb_image picture;
    step(0);
    assert_succeeds(vb_renderer_output(viewer.stage.renderer, VB_OUTPUT_COLOR, 0, &picture, &error), error);
    return picture.pixels;
}

static void a_click_finds_the_draw_and_the_point(void **state) {
    (void)state;
    assert_true(click(51, 12, false));
    assert_string_equal(viewer.selection.facts[4].text, "1");
    double on_blue = 7 * tan(M_PI / 8) * 19.5 / 32;
    assert_true(hypot(viewer.selection.point[0] - on_blue, viewer.selection.point[1] - on_blue) < 1e-4);
    assert_true(fabs(viewer.selection.point[2] + 2) < 1e-4);
    assert_false(click(-5, 1000, false));

    assert_true(click(51, 12, true));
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
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_false(vb_viewer_drop(&viewer, names[i]));
        assert_true(viewer.alarming && strstr(viewer.notice.message, names[i]));
        assert_string_equal(viewer.stage.name, "scene.glb");
        assert_true(click(32, 32, false));
    }
}

static void a_dropped_map_stays_for_the_next_scene(void **state) {
    (void)state;
    float green[2][4] = {{0, 0.5f, 0, 1}, {0, 0.5f, 0, 1}};
    assert_succeeds(vb_image_save("green.exr", &(vb_image){2, 1, 4, VB_FLOAT32, green}, &error), error);
    assert_true(vb_viewer_drop(&viewer, "green.exr"));
    assert_true(corner_color()[0] < 20 && corner_color()[1] > 150);

    assert_int_equal(remove("green.exr") | link("scene.glb", "other.glb"), 0);
    vb_navigation_orbit(vb_viewer_steer(&viewer), 2, 0);
    assert_true(vb_viewer_drop(&viewer, "./other.glb"));
    assert_string_equal(viewer.stage.name, "other.glb");
    assert_true(viewer.navigation.camera.eye[2] == 5);
    assert_true(corner_color()[0] < 20 && corner_color()[1] > 150);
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
    assert_memory_equal(picture.pixels, corner_color(), (size_t)4 * SIDE * SIDE);
    vb_image_free(&picture);
}

static void the_flight_plays_and_repeats_until_the_user_steers(void **state) {
    (void)state;
    assert_true(vb_viewer_drop(&viewer, "demo:town:1"));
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

#define VIEWER_TEST(name) cmocka_unit_test_setup_teardown(name, open_viewer, close_viewer)

int main(void) {
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(a_click_finds_the_draw_and_the_point),
        VIEWER_TEST(frozen_culling_outlasts_a_click_and_a_switch),
        VIEWER_TEST(a_bad_file_keeps_the_scene_and_says_why),
        VIEWER_TEST(a_dropped_map_stays_for_the_next_scene),
        VIEWER_TEST(a_refused_setting_is_undone),
        VIEWER_TEST(a_screenshot_replaces_nothing),
        VIEWER_TEST(the_flight_plays_and_repeats_until_the_user_steers),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_scene, leave_scratch);
}
