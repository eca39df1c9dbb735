// Skins, morph targets, points, lines and wind, as a program gives them.
#include "scenes.h"
#include "support/posing.h"

static vb_primitive rigged_triangle(void) {
    static const uint16_t joints[] = {0, 9, 1, 0, 0, 0};
    static const float weights[] = {5, 0, 1, 3, 0, 0}, offsets[] = {0, 0, 1, 0, 0, 2, 0, 0, -3};
    static const vb_morph_target target = {.positions = offsets};
    vb_primitive primitive = unit_triangle();
    primitive.influence_count = 2;
    primitive.joints = joints;
    primitive.weights = weights;
    primitive.targets = &target;
    primitive.target_count = 1;
    return primitive;
}

static void assert_at(const vb_scene *scene, size_t draw, size_t vertex, vb_vec3 expected) {
    vb_vec3 found = world_vertex(scene, draw, vertex);
    vb_box box = vb_draw_bounds(scene, draw);
    assert_true(vb_length(vb_sub(found, expected)) < 1e-6);
    assert_true(vb_length(vb_sub(vb_min3(vb_max3(found, box.lower), box.upper), found)) < 1e-6);
}

static void each_instance_has_its_own_pose_within_its_bounds(void **state) {
    (void)state;
    vb_error error;
    vb_scene *scene = new_scene();
    uint32_t mesh = add_mesh(scene, rigged_triangle(), 1);
    vb_instance first = add_instance(scene, mesh, translation(10, 0, 0));
    add_instance(scene, mesh, VB_IDENTITY);
    vb_transform joints[] = {translation(0, 4, 0), translation(0, -8, 0)};
    assert_succeeds(vb_scene_set_joints(scene, first, joints, 2, &error), error);
    assert_succeeds(vb_scene_set_morph_weights(scene, first, (const float[]){-2}, 1, &error), error);
    assert_at(scene, 0, 0, (vb_vec3){10, 4, -2});
    assert_at(scene, 0, 1, (vb_vec3){11, 1, -4});
    assert_at(scene, 0, 2, (vb_vec3){10, 1, 6}); // no joint moves it
    assert_at(scene, 1, 1, (vb_vec3){1, 0, 0});
    assert_succeeds(vb_scene_set_morph_weights(scene, first, NULL, 0, &error), error);
    assert_at(scene, 0, 0, (vb_vec3){10, 4, 0});
    vb_scene_destroy(scene);
}

static void a_bad_pose_or_wind_is_refused_and_changes_nothing(void **state) {
    (void)state;
    vb_error error;
    vb_scene *scene = new_scene();
    vb_instance rigged = add_instance(scene, add_mesh(scene, rigged_triangle(), 1), VB_IDENTITY);
    vb_instance rigid = add_instance(scene, add_mesh(scene, unit_triangle(), 1), VB_IDENTITY);
    uint64_t version = scene->journal.version;
    vb_transform joints[] = {translation(0, 4, 0), translation(NAN, 0, 0)};
    assert_false(vb_scene_set_joints(scene, rigged, joints, 1, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "has 2 joints, not 1");
    assert_false(vb_scene_set_joints(scene, rigged, joints, 2, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "joint 1");
    assert_false(vb_scene_set_joints(scene, rigid, joints, 1, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "neither a skin nor morph targets");
    assert_false(vb_scene_set_morph_weights(scene, rigged, (const float[]){1, 1}, 2, &error));
    assert_false(vb_scene_set_morph_weights(scene, rigged, (const float[]){INFINITY}, 1, &error));
    assert_false(vb_scene_set_morph_weights(scene, (vb_instance){0}, (const float[]){1}, 1, &error));
    assert_false(vb_scene_set_wind(scene, &(vb_wind){{0, 0, 0}, 1, 1}, &error));
    assert_false(vb_scene_set_wind(scene, &(vb_wind){{1, 0, 0}, -1, 1}, &error));
    assert_at(scene, 0, 0, (vb_vec3){0, 0, 0});
    assert_int_equal(scene->journal.version, version);
    vb_scene_destroy(scene);
}

static void assert_refused(vb_primitive primitive, vb_status status, const char *words) {
    vb_error error;
    vb_scene *scene = new_scene();
    assert_int_equal(vb_scene_add_mesh(scene, &(vb_mesh){NULL, &primitive, 1}, &error), VB_NONE);
    assert_error(&error, status, words);
    vb_scene_destroy(scene);
}

static void a_bad_rig_or_topology_is_refused(void **state) {
    (void)state;
    vb_primitive bad[6];
    for (size_t i = 0; i < VB_COUNT_OF(bad); i++)
        bad[i] = rigged_triangle();
    bad[0].weights = NULL;
    assert_refused(bad[0], VB_ERROR_ARGUMENT, "a skin needs");
    bad[1].weights = (const float[6]){[3] = -1};
    assert_refused(bad[1], VB_ERROR_ARGUMENT, "weight of vertex 1");
    bad[2].targets = &(vb_morph_target){.normals = (const float[9]){[8] = NAN}};
    assert_refused(bad[2], VB_ERROR_ARGUMENT, "morph target 0: the offset of vertex 2");
    bad[3].target_count = VB_MAX_TARGETS + 1;
    assert_refused(bad[3], VB_ERROR_LIMIT, "morph targets");
    bad[4].topology = VB_POINTS + 1;
    assert_refused(bad[4], VB_ERROR_ARGUMENT, "topology");
    bad[5].topology = VB_LINES;
    bad[5].triangle_count = 2;
    assert_refused(bad[5], VB_ERROR_ARGUMENT, "too few for 2 lines");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instance_has_its_own_pose_within_its_bounds),
        cmocka_unit_test(a_bad_pose_or_wind_is_refused_and_changes_nothing),
        cmocka_unit_test(a_bad_rig_or_topology_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
