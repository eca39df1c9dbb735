#include "support/test.h"

#include "base/maths.h"

static void assert_near(vb_vec3 a, vb_vec3 b) {
    assert_true(vb_length(vb_sub(a, b)) < 1e-12);
}

// Scales by (2, 3, -1), turns a quarter about Y, then moves 10 along X.
static vb_transform example(void) {
    return vb_transform_compose((vb_vec3){10, 0, 0}, (double[]){0, sqrt(0.5), 0, sqrt(0.5)}, (vb_vec3){2, 3, -1});
}

static void composing_scales_then_rotates_then_moves(void **state) {
    (void)state;
    vb_transform transform = example();
    assert_near(vb_transform_point(&transform, (vb_vec3){1, 1, 1}), (vb_vec3){9, 3, -2});
    assert_true(fabs(vb_transform_determinant(&transform) + 6) < 1e-12);
}

static void multiplying_applies_the_inner_first(void **state) {
    (void)state;
    vb_transform outer = example(), inner = {{{1, 2, 0, 4}, {0, 1, 3, 5}, {7, 0, 1, 6}}};
    vb_transform both = vb_transform_multiply(&outer, &inner);
    vb_vec3 point = {0.5, -2, 3};
    assert_near(vb_transform_point(&both, point), vb_transform_point(&outer, vb_transform_point(&inner, point)));
}

static void a_box_follows_its_transform(void **state) {
    (void)state;
    vb_transform transform = example();
    vb_box box = vb_transform_box(&transform, (vb_box){{0, 0, 0}, {1, 1, 1}});
    assert_near(box.lower, (vb_vec3){9, 0, -2});
    assert_near(box.upper, (vb_vec3){10, 3, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(composing_scales_then_rotates_then_moves),
        cmocka_unit_test(multiplying_applies_the_inner_first),
        cmocka_unit_test(a_box_follows_its_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
