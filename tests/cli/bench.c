#include "cli/runner.h"

#include <math.h>

#define BENCH "bench scene.glb --size 32x32 --frames 7 "

static void json_has_the_spans_and_their_spread(void **state) {
    (void)state;
    json_t *report = parse_report(run_visbuf(0, BENCH "--json --validate"));
    assert_true(json_is_string(json_object_get(report, "device")));
    assert_true(report_number(report, "frames") == 7 && report_number(report, "median_count.triangles") == 4);
    static const char *const spans[] = {"visibility", "gate", "gpu_frame", "cpu_frame"};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        double median = report_number(json_object_get(report, "median_ms"), spans[i]);
        const json_t *spread = json_object_get(json_object_get(report, "spread_ms"), spans[i]);
        double low = json_number_value(json_array_get(spread, 0)), high = json_number_value(json_array_get(spread, 1));
        assert_true(0 < low && low <= median && median <= high);
    }
    assert_true(json_object_size(json_object_get(report, "passes_ms")) > 0);
    assert_true(json_object_size(json_object_get(report, "memory_bytes")) > 0);
    json_decref(report);
}

static void views_and_moving_instances_are_reported(void **state) {
    (void)state;
    json_t *report = parse_report(run_visbuf(0, BENCH "--json --views 5 --moving 0.5 --validate"));
    double views_a_frame = report_number(report, "views_per_second") / report_number(report, "frames_per_second");
    assert_true(views_a_frame > 4.999 && views_a_frame < 5.001);
    assert_true(report_number(report, "moving_instances") == 1);
    assert_true(report_number(report, "median_ms.cpu_moving") >= 0);
    json_decref(report);
}

static void the_default_is_a_table(void **state) {
    (void)state;
    const char *table = run_visbuf(0, BENCH)->out;
    assert_true(strstr(table, "median") && strstr(table, "gpu_frame") && strstr(table, "triangles"));
}

#define TOWN "demo:town:2 --size 32x18 --samples 1 --occlusion off --json "

static double triangles(const char *command, const char *key) {
    json_t *report = parse_report(run_visbuf(0, "%s", command));
    double count = report_number(report, key);
    json_decref(report);
    return count;
}

// Three frames of the flight's 1800 are 0, 600 and 1200.
static void frames_are_spread_over_the_flight(void **state) {
    (void)state;
    double a = triangles("render " TOWN "-o a.png --frame 0", "counts.triangles");
    double b = triangles("render " TOWN "-o a.png --frame 600", "counts.triangles");
    double c = triangles("render " TOWN "-o a.png --frame 1200", "counts.triangles");
    assert_true(a != b && b != c && a != c);
    assert_true(triangles("bench " TOWN "--frames 3", "median_count.triangles") ==
                fmax(fmin(a, b), fmin(fmax(a, b), c)));
    assert_fails(1, "frames 0 to 1799", "render " TOWN "-o a.png --frame 1800");
}

static void a_step_draws_every_world(void **state) {
    (void)state;
    json_t *report = parse_report(run_visbuf(0, "bench demo:worlds:3 --size 32x32 --views 2 --frames 2 --json"));
    assert_true(report_number(report, "worlds") == 3 && report_number(report, "frames") == 4);
    assert_double_equal(report_number(report, "views_per_second") / report_number(report, "frames_per_second"), 1.5,
                        1e-3);
    json_decref(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_the_spans_and_their_spread),
        cmocka_unit_test(views_and_moving_instances_are_reported),
        cmocka_unit_test(a_step_draws_every_world),
        cmocka_unit_test(the_default_is_a_table),
        cmocka_unit_test(frames_are_spread_over_the_flight),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_scene, leave_scratch);
}
