// The real program in a real window, under validation, driven by keys and the mouse.
#include "cli/runner.h"
#include "viewer/desktop.h"

#define LOOK "--samples 1 --shadows off --ambient-occlusion off"

static const char *screenshot(void) {
    static char names[16][32];
    static size_t count;
    char *name = names[count++ % COUNT_OF(names)];
    drive("key --window 0 p");
    assert_int_equal(sscanf(next_line(), "Saved %31s", name), 1);
    return name;
}

static void assert_rendered(const char *picture, const char *options) {
    run_visbuf(0, "render scene.glb -o expected.png --lod-error 1 " LOOK " %s", options);
    if (!same_files(picture, "expected.png"))
        fail_msg("%s is not what %s draws", picture, options);
}

static void it_orbits_identifies_resizes_and_quits(void **state) {
    (void)state;
    open_desktop("scene.glb --size 160x120 --validate " LOOK);
    const char *first = screenshot();
    assert_rendered(first, "--size 160x120");

    drive("mousemove 70 70 click 1");
    assert_non_null(strstr(next_line(), "; draw: 0;"));
    drive("mousemove 115 25 click 1");
    assert_non_null(strstr(next_line(), "; draw: 1;"));
    drive("mousemove 5 110 click 1");
    assert_string_equal(next_line(), "background");

    drive("mousemove 80 60 mousedown 1 mousemove 100 70 mouseup 1");
    assert_false(same_files(screenshot(), first));
    drive("key --window 0 r");
    assert_true(same_files(screenshot(), first));

    drive("windowsize --sync %1 521 151 key --window 0 3");
    assert_rendered(screenshot(), "--size 201x151 --debug cluster");
    drive("key --window 0 t v");
    assert_rendered(screenshot(), "--size 201x151 --debug validate --derivatives quad");
    drive("key --window 0 v Tab");
    await_rest();
    assert_rendered(screenshot(), "--size 521x151");

    drive("key --window 0 space windowunmap --sync %1"); // playing, it would draw for ever
    await_rest();
    drive("windowsize %1 90 70 windowmap --sync %1 windowfocus --sync %1");
    assert_rendered(screenshot(), "--size 90x70");

    drive("key --window 0 ctrl+q");
    assert_int_equal(await_exit(), 0);
}

// Whether the picture has the highlight's orange between the two cards.
static bool is_outlined(void) {
    await_rest();
    for (int x = 0; x < 320; x++)
        if (screen_color(x, 200) >> 8 == 0xFFA6)
            return true;
    return false;
}

static void type_path(const char *path) {
    drive("mousemove 480 75 click 1");
    await_rest();
    char command[64];
    snprintf(command, sizeof command, "type --window 0 %s", path);
    drive(command);
    drive("key --window 0 Return");
}

static void it_outlines_hides_and_adds_on_screen_alone(void **state) {
    (void)state;
    open_desktop("scene.glb --size 320x480 --validate " LOOK);
    const char *first = screenshot();
    assert_false(is_outlined());
    drive("mousemove 150 250 click 1");
    assert_non_null(strstr(next_line(), "; draw: 0;"));
    assert_true(is_outlined());
    assert_true(same_files(screenshot(), first));
    drive("key --window 0 h");
    assert_false(is_outlined() || same_files(screenshot(), first));
    drive("key --window 0 h Escape");
    assert_false(is_outlined());

    type_path("scene.glb");
    assert_true(is_outlined());
    assert_false(same_files(screenshot(), first));
    drive("key --window 0 Delete");
    assert_true(same_files(screenshot(), first));

    type_path("demo:town");
    drive("key --window 0 ctrl+q");
    assert_int_equal(await_exit(), 0);
}

static void it_says_what_stops_it(void **state) {
    (void)state;
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    assert_fails(1, "cannot open a window", "view scene.glb");
    assert_fails(1, "missing.glb", "view missing.glb");
    assert_fails(2, "did you mean --shadows?", "view scene.glb --shadow off");
    assert_non_null(strstr(run_visbuf(0, "view --help")->out, "Usage: visbuf view SCENE"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(it_orbits_identifies_resizes_and_quits, close_desktop),
        cmocka_unit_test_teardown(it_outlines_hides_and_adds_on_screen_alone, close_desktop),
        cmocka_unit_test(it_says_what_stops_it),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_scene, leave_scratch);
}
