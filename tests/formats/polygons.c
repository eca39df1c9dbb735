#include "support/test.h"

#include "convert/polygon.h"

enum { MOST = 200 };

// The triangles cover the polygon once if none is turned over, and their areas add up to its own.
static void assert_covered(double points[][2], uint32_t count, const vb_transform *placement) {
    vb_polygon_corner corners[MOST];
    uint32_t triangles[MOST][3];
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] =
            (vb_polygon_corner){vb_transform_point(placement, (vb_vec3){points[i][0], points[i][1], 0}), .vertex = i};
        area += points[i][0] * points[(i + 1) % count][1] - points[i][1] * points[(i + 1) % count][0];
    }
    assert_true(vb_polygon_split(corners, count, triangles[0], NULL));
    for (uint32_t i = 0; i + 2 < count; i++) {
        const double *a = points[triangles[i][0]], *b = points[triangles[i][1]], *c = points[triangles[i][2]];
        double own = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        assert_true(own > -1e-9);
        area -= own;
    }
    assert_true(fabs(area) < 1e-9);
}

static void stars_are_covered_once_in_any_plane(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        double points[MOST][2];
        uint32_t count = (uint32_t)random_between(&seed, 4, round % 10 ? 12 : MOST);
        for (uint32_t i = 0; i < count; i++) {
            double radius = random_between(&seed, 0.05, 1),
                   angle = 2 * VB_PI * (i + random_between(&seed, 0, 0.9)) / count;
            points[i][0] = radius * cos(angle);
            points[i][1] = radius * sin(angle);
        }
        vb_transform placement;
        for (int i = 0; i < 12; i++)
            placement.m[i / 4][i % 4] = random_between(&seed, -1, 1);
        assert_covered(points, count, &placement);
    }
}

static void holes_notches_and_straight_corners_are_kept(void **state) {
    (void)state;
    double frame[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    double comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 2}, {4, 2}, {4, 1}, {3, 1},
                        {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    assert_covered(frame, VB_COUNT_OF(frame), &VB_IDENTITY);
    assert_covered(comb, VB_COUNT_OF(comb), &VB_IDENTITY);
}

// It has ears only at its two ends, and a search that went round for each would pass the limit on steps.
static void a_long_spiral_is_split(void **state) {
    (void)state;
    enum { SIDE = 20000 };
    static vb_polygon_corner corners[2 * SIDE];
    static uint32_t triangles[3 * 2 * SIDE];
    for (uint32_t i = 0; i < SIDE; i++) {
        double angle = 1 + i * 0.01;
        vb_vec3 way = {cos(angle), sin(angle), 0};
        corners[i].position = vb_scale(way, angle + 1);
        corners[2 * SIDE - 1 - i].position = vb_scale(way, angle);
    }
    assert_true(vb_polygon_split(corners, 2 * SIDE, triangles, NULL));
}

static void a_convex_one_is_a_fan_from_its_first_corner(void **state) {
    (void)state;
    vb_polygon_corner corners[] = {
        {{0, 0, 0}, .vertex = 5}, {{1, 0, 0}, .vertex = 6}, {{1, 1, 0}, .vertex = 7}, {{0, 1, 0}, .vertex = 8}};
    uint32_t triangles[6];
    assert_true(vb_polygon_split(corners, 4, triangles, NULL));
    assert_memory_equal(triangles, ((uint32_t[]){5, 6, 7, 5, 7, 8}), sizeof triangles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stars_are_covered_once_in_any_plane),
        cmocka_unit_test(holes_notches_and_straight_corners_are_kept),
        cmocka_unit_test(a_long_spiral_is_split),
        cmocka_unit_test(a_convex_one_is_a_fan_from_its_first_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
