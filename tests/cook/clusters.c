// Level 0: what is stored, how compactly, and for which odd inputs.
#include "cook/invariants.h"

#include <sched.h>

static test_mesh bumpy_sphere(uint32_t rows) {
    test_mesh mesh = {0};
    add_sphere(&mesh, (sphere_shape){.radius = 1, .bumps = 0.03, .rows = rows});
    return mesh;
}

static void smooth_clusters_are_full_and_compact(void **state) {
    (void)state;
    test_mesh mesh = bumpy_sphere(128);
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL);
    vb_cooked cooked = cook_checked(&primitive, VB_NONE, false);
    assert_int_equal(cooked.attribute_mask, ATTRIBUTE_NORMAL);
    assert_true(cooked.triangle_count > 125 * cooked.cluster_count);
    assert_true(cooked.vertex_count < 0.7 * cooked.triangle_count);
    uint32_t cones = 0, node_cones = 0;
    for (uint32_t i = 0; i < cooked.cluster_count; i++)
        cones += cooked.cluster_bounds[i].cone >> 24 < 64;
    for (uint32_t i = 0; i < cooked.node_count; i++) {
        node_cones += cooked.node_bounds[i].cone >> 24 < 127;
        assert_true(cooked.node_bounds[i].radius < 1);
    }
    assert_true(cones > 0.9 * cooked.cluster_count);
    assert_true(node_cones > cooked.node_count / 2);
    assert_int_equal(cooked.whole.cone >> 24, 127);
    vb_cooked_free(&cooked);
    free_mesh(&mesh);
}

static void unindexed_input_is_welded(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sheet(&mesh, 40);
    flatten(&mesh);
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    vb_cooked cooked = cook_checked(&primitive, VB_NONE, false);
    assert_int_equal(cooked.attribute_count, 41 * 41);
    assert_int_equal(cooked.cluster_count, 25);
    assert_true(cooked.whole.cone >> 24 < 8);
    vb_cooked_free(&cooked);
    free_mesh(&mesh);
}

static void every_attribute_is_kept(void **state) {
    (void)state;
    test_mesh mesh = bumpy_sphere(12);
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    float noise[13 * 25 * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < VB_COUNT_OF(noise); i++)
        noise[i] = (float)random_between(&seed, -1.5, 1.5);
    primitive.tangents = primitive.uvs[1] = primitive.colors = noise;
    for (int needs_tangents = 0; needs_tangents < 2; needs_tangents++) {
        vb_cooked cooked = cook_checked(&primitive, needs_tangents ? 0 : VB_NONE, true);
        assert_int_equal(cooked.attribute_mask, needs_tangents ? 31 : 31 - ATTRIBUTE_TANGENT);
        assert_int_equal(cooked.attribute_stride, 7 + needs_tangents);
        vb_cooked_free(&cooked);
    }
    primitive = primitive_of(&mesh, 0);
    vb_cooked bare = cook_checked(&primitive, VB_NONE, true);
    assert_int_equal(bare.attribute_mask, 0);
    assert_int_equal(bare.attribute_stride, 0);
    vb_cooked_free(&bare);
    free_mesh(&mesh);
}

static void check_and_free(test_mesh *mesh) {
    vb_primitive primitive = primitive_of(mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    vb_cooked cooked = cook_checked(&primitive, 0, true);
    vb_cooked_free(&cooked);
    free_mesh(mesh);
}

static void duplicate_and_degenerate_triangles_survive(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_flange(&mesh, (vb_vec3){0}, 24);
    flatten(&mesh);
    for (uint32_t i = 0; i < 300; i++) {
        add_triangle(&mesh, i * 3, i * 3 + 1, i * 3 + 2);
        add_triangle(&mesh, i * 3 + 1, i * 3 + 2, i * 3);
        add_triangle(&mesh, i, i, i + 1);
        add_triangle(&mesh, 7, 7, 7);
    }
    check_and_free(&mesh);

    add_sheet(&mesh, 1);
    for (uint32_t i = 0; i < 17000; i++)
        add_triangle(&mesh, 0, i % 2, 2);
    check_and_free(&mesh);
}

static void random_triangles_fit_in_clusters(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_cards(&mesh, 300, 0.1);
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 2000; i++)
        add_triangle(&mesh, i % 1200, i * 7 % 1200, (uint32_t)random_between(&seed, 0, 1200));
    check_and_free(&mesh);
}

static void bounds_hold_at_any_scale(void **state) {
    (void)state;
    const sphere_shape shapes[] = {{.center = {1e7, -3e6, 0.1}, .radius = 9, .rows = 16},
                                   {.radius = 1e-30, .rows = 16},
                                   {.radius = 1e-43, .rows = 16},
                                   {.radius = 1e25, .rows = 16},
                                   {.radius = 1e37, .rows = 16},
                                   {.center = {1, 2, 3}, .rows = 16}};
    for (size_t i = 0; i < VB_COUNT_OF(shapes); i++) {
        test_mesh mesh = {0};
        add_sphere(&mesh, shapes[i]);
        check_and_free(&mesh);
    }
}

static void an_empty_primitive_has_no_clusters(void **state) {
    (void)state;
    vb_cooked cooked;
    vb_error error;
    vb_cook_input input = {&(vb_primitive){0}, 0};
    assert_succeeds(vb_cook(&input, 1, &(vb_cook_options){.lod = true}, &cooked, &error), error);
    assert_int_equal(cooked.cluster_count, 0);
    vb_cooked_free(&cooked);
}

static void too_many_triangles_are_refused(void **state) {
    (void)state;
    test_mesh mesh = bumpy_sphere(4);
    vb_primitive small = primitive_of(&mesh, 0), huge = {.triangle_count = 1u << 31};
    vb_cooked cooked[2];
    vb_error error;
    assert_false(
        vb_cook((vb_cook_input[]){{&small, VB_NONE}, {&huge, VB_NONE}}, 2, &(vb_cook_options){0}, cooked, &error));
    assert_error(&error, VB_ERROR_LIMIT, "at most 1073741824");
    assert_null(cooked[0].block);
    free_mesh(&mesh);
}

static void one_core_gives_the_same_bytes(void **state) {
    (void)state;
    test_mesh mesh = bumpy_sphere(80);
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    vb_cooked together = cook_checked(&primitive, 0, true);
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    vb_cooked alone = cook_checked(&primitive, 0, true);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_same_cooked(&together, &alone);

    vb_cooked exact = cook_checked(&primitive, 0, false);
    assert_int_equal(exact.cluster_count, alone.levels[0].end_cluster);
    assert_memory_equal(exact.clusters, alone.clusters, exact.cluster_count * sizeof(Cluster));
    assert_memory_equal(exact.vertices, alone.vertices, exact.vertex_count * sizeof(ClusterVertex));
    assert_memory_equal(exact.triangles, alone.triangles, exact.triangle_count * sizeof(uint32_t));
    vb_cooked_free(&exact);
    vb_cooked_free(&alone);
    vb_cooked_free(&together);
    free_mesh(&mesh);
}

typedef struct {
    uint64_t done, total, reports;
    bool wrong;
} progress_log;

static void log_progress(void *user, const char *task, uint64_t done, uint64_t total) {
    progress_log *log = user;
    *log = (progress_log){done, total, log->reports + 1,
                          log->wrong || done <= log->done || done > total || strcmp(task, "cooking") != 0};
}

static void progress_rises_to_its_total(void **state) {
    (void)state;
    test_mesh mesh = bumpy_sphere(32);
    vb_primitive primitive = primitive_of(&mesh, 0);
    vb_cook_input inputs[] = {{&primitive, VB_NONE}, {&primitive, VB_NONE}};
    progress_log log = {0};
    vb_cook_options options = {.lod = true, .callbacks = {.progress = log_progress, .user = &log}};
    vb_cooked cooked[2];
    vb_error error;
    assert_succeeds(vb_cook(inputs, 2, &options, cooked, &error), error);
    assert_false(log.wrong);
    assert_true(log.reports >= 4);
    assert_int_equal(log.done, log.total);
    assert_same_cooked(&cooked[0], &cooked[1]);
    vb_cooked_free(&cooked[0]);
    vb_cooked_free(&cooked[1]);
    free_mesh(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_clusters_are_full_and_compact),
        cmocka_unit_test(unindexed_input_is_welded),
        cmocka_unit_test(every_attribute_is_kept),
        cmocka_unit_test(duplicate_and_degenerate_triangles_survive),
        cmocka_unit_test(random_triangles_fit_in_clusters),
        cmocka_unit_test(bounds_hold_at_any_scale),
        cmocka_unit_test(an_empty_primitive_has_no_clusters),
        cmocka_unit_test(too_many_triangles_are_refused),
        cmocka_unit_test(one_core_gives_the_same_bytes),
        cmocka_unit_test(progress_rises_to_its_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
