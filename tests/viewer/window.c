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
    assert_true(same_files(picture, "expected.png"));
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
        cmocka_unit_test(it_says_what_stops_it),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_scene, leave_scratch);
}
