// LOD errors on real scans and CAD parts, and tangents against an exporter's.
#include "cook/cuts.h"
#include "cook/tangents.h"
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

static void check_tangents(const vb_primitive *stored) {
    vb_error error;
    vb_primitive made;
    void *block;
    assert_succeeds(vb_tangents_generate(stored, 0, &made, &block, &error), error);
    for (size_t corner = 0; corner < (size_t)stored->triangle_count * 3; corner++) {
        const float *theirs = stored->tangents + (size_t)stored->indices[corner] * 4;
        const float *ours = made.tangents + (size_t)made.indices[corner] * 4;
        assert_true(ours[3] == theirs[3]);
        assert_true(vb_dot(vb_normalize(VB_VEC3(ours)), VB_VEC3(theirs)) > 0.999);
    }
    free(block);
}

static void tangents_match_an_exporter(void **state) {
    (void)state;
    vb_error error;
    const char *path = corpus_file("khronos/AnisotropyRotationTest/glTF-Binary/AnisotropyRotationTest.glb");
    vb_scene *scene = vb_scene_load(path, NULL, &error);
    assert_succeeds(scene, error);
    int checked = 0;
    for (size_t i = 0; i < scene->primitives.count; i++) {
        if (scene->primitives.items[i].data.tangents) {
            check_tangents(&scene->primitives.items[i].data);
            checked++;
        }
    }
    assert_true(checked > 0);
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scan_keeps_within_its_errors),
        cmocka_unit_test(cad_parts_keep_within_their_errors),
        cmocka_unit_test(tangents_match_an_exporter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
