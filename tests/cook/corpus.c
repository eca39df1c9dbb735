// LOD errors on real scans and CAD parts.
#include "cook/cuts.h"
#include "scene/scene.h"

static void check_file(const char *name, uint32_t triangle_budget) {
    vb_error error;
    vb_scene *scene = vb_scene_load(corpus_file(name), NULL, &error);
    assert_succeeds(scene, error);
    uint32_t checked = 0;
    for (size_t i = 0; i < scene->primitives.count && checked < triangle_budget; i++) {
        const vb_primitive *primitive = &scene->primitives.items[i].data;
        if (primitive->triangle_count < 500)
            continue;
        vb_cooked cooked = cook_checked(primitive, VB_NONE, true);
        assert_true(check_errors(&cooked) > 0.5);
        assert_true(triangles_in(&cooked.clusters[cooked.cluster_count - 1]) <= 12);
        checked += primitive->triangle_count;
        vb_cooked_free(&cooked);
    }
    assert_true(checked >= triangle_budget);
    vb_scene_destroy(scene);
}

static void a_scan_keeps_within_its_errors(void **state) {
    (void)state;
    check_file("highpoly/stanford/lucy.glb", 30000);
}

static void cad_parts_keep_within_their_errors(void **state) {
    (void)state;
    check_file("highpoly/cad/2CylinderEngine/glTF-Binary/2CylinderEngine.glb", 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scan_keeps_within_its_errors),
        cmocka_unit_test(cad_parts_keep_within_their_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
