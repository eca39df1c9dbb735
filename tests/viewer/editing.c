// Selecting, changing and adding to the scene, as the pictures show it.
#include "viewer/session.h"

#include "viewer/edits.h"

#include <math.h>

enum { PICTURE_BYTES = 4 * SIDE * SIDE };

static uint8_t remembered[PICTURE_BYTES];

static void remember_picture(void) {
    memcpy(remembered, color_at(0, 0), PICTURE_BYTES);
}

static bool picture_is_as_before(void) {
    return memcmp(remembered, color_at(0, 0), PICTURE_BYTES) == 0;
}

static vb_guest *last_guest(void) {
    return &viewer.stage.guests[viewer.stage.guest_count - 1];
}

static void a_selection_names_its_draws_and_leaves_the_picture_alone(void **state) {
    (void)state;
    remember_picture();
    assert_true(click(51, 12, false));
    assert_int_equal(viewer.selection.draws.words[0], 2);
    assert_true(picture_is_as_before());
    assert_true(viewer.stage.settings.outputs & VB_OUTPUT_BIT(VB_OUTPUT_IDS));
    vb_viewer_select(&viewer, 0);
    assert_int_equal(viewer.selection.draws.words[0], 3);
    assert_false(click(2, 62, false));
    assert_true(viewer.selection.row == VB_NONE && viewer.selection.draws.word_count == 0);
}

static void what_is_hidden_shows_what_is_behind(void **state) {
    (void)state;
    remember_picture();
    assert_true(click(36, 28, false));
    vb_viewer_toggle(&viewer, VB_TRAIT_VISIBLE);
    assert_true(click(36, 28, false));
    assert_true(fabs(viewer.selection.point[2] + 2) < 1e-4);
    vb_viewer_show_all(&viewer);
    assert_true(picture_is_as_before());
}

static void zooming_puts_the_selection_in_the_middle(void **state) {
    (void)state;
    assert_true(click(51, 12, false));
    vb_viewer_frame_selection(&viewer);
    const double *target = viewer.navigation.camera.target;
    assert_true(hypot(hypot(target[0] - 1, target[1] - 1), target[2] + 2) < 1e-6);
}

static void a_material_changes_and_goes_back(void **state) {
    (void)state;
    remember_picture();
    assert_true(click(24, 40, false));
    uint32_t number = viewer.selection.material;
    vb_material material;
    assert_succeeds(vb_scene_get_material(viewer.stage.scene, number, &material, &error), error);
    material.roughness = 2;
    assert_false(vb_edit_material(&viewer.stage, number, &material, &error));
    assert_false(vb_is_edited(&viewer.stage, VB_KIND_MATERIAL, number));

    material.roughness = 1;
    for (int i = 0; i < 2; i++) {
        material.base_color[i] = (float)i;
        assert_succeeds(vb_edit_material(&viewer.stage, number, &material, &error), error);
        assert_succeeds(vb_scene_get_material(viewer.stage.scene, number, &material, &error), error);
    }
    const uint8_t *green = color_at(24, 40);
    assert_true(green[1] > 2 * green[0]);
    assert_succeeds(vb_revert(&viewer.stage, VB_KIND_MATERIAL, number, &error), error);
    assert_true(picture_is_as_before() && !vb_is_edited(&viewer.stage, VB_KIND_MATERIAL, number));
}

static void a_new_light_of_any_type_lights_what_the_camera_sees(void **state) {
    (void)state;
    assert_succeeds(vb_scene_adjust_environment(viewer.stage.scene, 0, 0, &error), error);
    for (vb_light_type type = VB_LIGHT_DIRECTIONAL; type <= VB_LIGHT_SPOT; type++) {
        assert_int_equal(color_at(32, 32)[0], 0);
        vb_light light = vb_light_from_camera(type, &viewer.navigation);
        uint32_t number = vb_scene_add_light(viewer.stage.scene, &light, &error);
        assert_true(color_at(32, 32)[0] > 200);
        remember_picture();
        light.intensity /= 10;
        assert_succeeds(vb_edit_light(&viewer.stage, number, &light, &error), error);
        assert_uint_in_range(color_at(32, 32)[0], 50, 150);
        assert_succeeds(vb_revert(&viewer.stage, VB_KIND_LIGHT, number, &error), error);
        assert_true(picture_is_as_before());
        assert_succeeds(vb_scene_remove_light(viewer.stage.scene, number, &error), error);
    }
}

static void a_dropped_file_stands_where_it_lands_and_leaves_no_trace(void **state) {
    (void)state;
    remember_picture();
    vb_scene_info before = vb_scene_get_info(viewer.stage.scene);
    uint32_t rows = viewer.stage.tree.count;
    vb_viewer_drop(&viewer, "scene.glb", 24, 40);
    finish_loading();
    assert_false(picture_is_as_before());
    assert_int_equal(viewer.selection.row, rows);
    assert_int_equal(viewer.selection.draws.words[0], 12);

    double lower[3], upper[3], side = 5 * tan(M_PI / 8) / 32;
    vb_branch_bounds(viewer.stage.scene, &viewer.stage.tree.rows[rows], lower, upper);
    assert_true(fabs(lower[1] + 8.5 * side) < 1e-4 && fabs((lower[0] + upper[0]) / 2 + 7.5 * side) < 1e-4);
    assert_true(fabs(upper[1] - lower[1] - 3) < 1e-6 && fabs(lower[2] + upper[2]) < 1e-4);

    last_guest()->turn = 90;
    last_guest()->scale = 2;
    assert_succeeds(vb_guest_move(last_guest(), viewer.stage.scene, &error), error);
    vb_branch_bounds(viewer.stage.scene, &viewer.stage.tree.rows[rows], lower, upper);
    assert_true(fabs(lower[1] + 8.5 * side) < 1e-4 && fabs(upper[0] - lower[0] - 4) < 1e-6);

    vb_viewer_select(&viewer, rows + 1);
    vb_viewer_remove_selection(&viewer);
    vb_scene_info after = vb_scene_get_info(viewer.stage.scene);
    assert_true(after.meshes == before.meshes && after.materials == before.materials && after.models == 0);
    assert_true(viewer.stage.tree.count == rows && picture_is_as_before());

    vb_viewer_select(&viewer, 0);
    vb_viewer_remove_selection(&viewer);
    assert_true(viewer.stage.tree.count == rows && strstr(viewer.notice.message, "Only a file that was added"));
}

static void files_dropped_together_suit_the_view_side_by_side(void **state) {
    (void)state;
    vb_navigation_zoom(vb_viewer_steer(&viewer), 3);
    const char *paths[] = {"scene.glb", "missing.glb", "scene.glb"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        vb_viewer_drop(&viewer, paths[i], 32, 32);
    finish_loading();
    assert_true(viewer.alarming && strstr(viewer.notice.message, "missing.glb"));
    assert_int_equal(viewer.stage.guest_count, 2);
    const vb_guest *first = &viewer.stage.guests[0], *second = last_guest();
    double view_height = 2 * viewer.navigation.camera.eye[2] * tan(M_PI / 8);
    assert_true(fabs(3 * first->scale / view_height - 0.3) < 1e-4);
    assert_true(fabs(second->position[0] - first->position[0] - 3 * first->scale) < 1e-6);
}

static void a_saved_scene_has_the_edits_and_the_kept_view(void **state) {
    (void)state;
    assert_true(drop("scene.glb"));
    vb_navigation_orbit(vb_viewer_steer(&viewer), 0.5, 0);
    vb_viewer_keep_camera(&viewer);
    vb_viewer_export(&viewer);
    assert_string_equal(viewer.notice.message, "Saved visbuf-0001.glb");
    vb_scene *saved = vb_scene_load("visbuf-0001.glb", NULL, &error);
    vb_camera camera;
    assert_succeeds(saved && vb_scene_find_camera(saved, "view 2", &camera, &error), error);
    assert_true(fabs(camera.eye[0] - viewer.navigation.camera.eye[0]) < 1e-5);
    assert_int_equal(vb_scene_get_info(saved).instances, 4);
    vb_scene_destroy(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(a_selection_names_its_draws_and_leaves_the_picture_alone),
        VIEWER_TEST(what_is_hidden_shows_what_is_behind),
        VIEWER_TEST(zooming_puts_the_selection_in_the_middle),
        VIEWER_TEST(a_material_changes_and_goes_back),
        VIEWER_TEST(a_new_light_of_any_type_lights_what_the_camera_sees),
        VIEWER_TEST(a_dropped_file_stands_where_it_lands_and_leaves_no_trace),
        VIEWER_TEST(files_dropped_together_suit_the_view_side_by_side),
        VIEWER_TEST(a_saved_scene_has_the_edits_and_the_kept_view),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_scene, leave_scratch);
}
