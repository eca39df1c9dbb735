// Changing and removing things, one kind at a time.
#include "scenes.h"

static const vb_image WHITE = {1, 1, 4, VB_UINT8, (uint8_t[]){255, 255, 255, 255}};

static bool has_changed(const vb_scene *scene, uint64_t since, vb_change_kind kind, uint32_t index) {
    vb_changes changes = vb_changes_since(&scene->journal, since, 1u << kind);
    vb_change change;
    return vb_changes_next(&changes, &change) && change.index == index && !vb_changes_next(&changes, &change);
}

static void a_stale_number_never_names_another_thing(void **state) {
    (void)state;
    vb_error error;
    vb_scene *scene = new_scene();
    vb_light light = {.type = VB_LIGHT_POINT};
    for (uint32_t number = 0; number < 1000; number++) {
        light.intensity = (float)number;
        assert_int_equal(vb_scene_add_light(scene, &light, NULL), number);
        assert_true(number < 3 || vb_scene_remove_light(scene, number - 2, NULL));
    }
    uint32_t listed[3];
    assert_true(vb_scene_list(scene, VB_KIND_LIGHT, listed, 3) == 3 && scene->lights.count == 4);
    assert_memory_equal(listed, ((uint32_t[]){0, 998, 999}), sizeof listed);
    for (uint32_t number = 0; number < 1000; number++) {
        bool found = vb_scene_get_light(scene, number, &light, &error);
        assert_true(found == (number == 0 || number > 997) && (!found || light.intensity == (float)number));
    }
    assert_error(&error, VB_ERROR_ARGUMENT, "there is no light 997: it was removed");
    scene->registries[VB_KIND_LIGHT].next_number = VB_NONE; // as after a very long life
    assert_int_equal(vb_scene_add_light(scene, &light, &error), VB_NONE);
    assert_error(&error, VB_ERROR_LIMIT, "in its life");
    vb_scene_destroy(scene);
}

static void what_is_in_use_cannot_be_removed(void **state) {
    (void)state;
    vb_error error;
    vb_scene *scene = new_scene();
    assert_true(vb_scene_remove_image(scene, vb_scene_add_image(scene, &WHITE, NULL), NULL));
    vb_material material = vb_material_default();
    material.textures[VB_TEXTURE_EMISSIVE].image = 0;
    assert_int_equal(vb_scene_add_material(scene, &material, &error), VB_NONE);
    assert_error(&error, VB_ERROR_ARGUMENT, "no image 0: it was removed");
    uint32_t image = material.textures[VB_TEXTURE_EMISSIVE].image = vb_scene_add_image(scene, &WHITE, NULL);
    vb_primitive triangle = unit_triangle();
    triangle.material = vb_scene_add_material(scene, &material, NULL);
    uint32_t mesh = add_mesh(scene, triangle, 2);
    vb_instance instance = add_instance(scene, mesh, VB_IDENTITY);

    assert_false(vb_scene_remove_mesh(scene, mesh, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "mesh 0 is still in use, by 1 of the scene's instances");
    assert_false(vb_scene_remove_material(scene, triangle.material, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "material 0 is still in use, by 2");
    assert_false(vb_scene_remove_image(scene, image, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "image 1 is still in use");
    assert_true(vb_scene_get_material(scene, 0, &material, NULL) && material.textures[VB_TEXTURE_EMISSIVE].image == 1);
    material.textures[VB_TEXTURE_EMISSIVE].image = VB_NONE;
    assert_true(vb_scene_set_material(scene, 0, &material, NULL) && vb_scene_remove_image(scene, image, NULL));
    assert_true(vb_scene_remove_instance(scene, instance, NULL) && vb_scene_remove_mesh(scene, mesh, NULL) &&
                vb_scene_remove_material(scene, 0, NULL));
    vb_scene_destroy(scene);
}

static void flags_follow_the_materials_that_are_drawn(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_material leaf = vb_material_default();
    leaf.forward = true;
    leaf.sway = 1;
    vb_instance_style style = vb_instance_style_default();
    style.material = vb_scene_add_material(scene, &leaf, NULL);
    vb_instance instance = add_instance(scene, add_mesh(scene, unit_triangle(), 2), VB_IDENTITY);
    assert_true(!scene->swaying_materials);
    assert_true(vb_scene_set_instance(scene, instance, &style, NULL));
    assert_true(scene->swaying_materials == 1);
    vb_draw_info draw;
    assert_true(vb_scene_draw_info(scene, 1, &draw) && draw.material == style.material);
    assert_false(vb_scene_remove_material(scene, style.material, NULL));

    uint64_t version = scene->journal.version;
    leaf.roughness = 2;
    assert_true(!vb_scene_set_material(scene, style.material, &leaf, NULL) && scene->journal.version == version);
    leaf.roughness = 0.5f;
    assert_true(vb_scene_set_material(scene, style.material, &leaf, NULL));
    assert_true(scene->swaying_materials && has_changed(scene, version, VB_CHANGE_MATERIAL, 0));
    style.visible = false;
    assert_true(vb_scene_set_instance(scene, instance, &style, NULL) && vb_box_is_empty(scene->bounds));
    style.color[3] = 2;
    assert_false(vb_scene_set_instance(scene, instance, &style, NULL));
    assert_true(vb_scene_remove_instance(scene, instance, NULL) && !scene->swaying_materials);
    vb_scene_destroy(scene);
}

static void updated_vertices_move_every_instances_bounds(void **state) {
    (void)state;
    enum { COUNT = 173 };
    vb_error error;
    vb_scene *scene = new_scene();
    float positions[3 * COUNT] = {0};
    vb_primitive points = {COUNT, COUNT, positions, .material = VB_NONE, .topology = VB_POINTS};
    uint32_t mesh = add_mesh(scene, points, 2);
    add_instance(scene, mesh, translation(10, 10, 10));
    for (int i = 0; i < 3 * COUNT; i++) {
        uint64_t version = scene->journal.version;
        positions[i] = i % 2 ? NAN : -INFINITY;
        assert_false(vb_scene_update_mesh(scene, mesh, 1, &(vb_vertices){COUNT, .positions = positions}, &error));
        assert_true(strstr(error.message, "NaN or infinite") && scene->journal.version == version);
        positions[i] = -3;
        assert_true(vb_scene_update_mesh(scene, mesh, 1, &(vb_vertices){COUNT, .positions = positions}, NULL));
        assert_true(has_changed(scene, version, VB_CHANGE_VERTICES, 1) &&
                    has_changed(scene, version, VB_CHANGE_DRAW, 1));
        vb_scene_info info = vb_scene_get_info(scene);
        assert_true(info.lower[i % 3] == 7 && info.lower[(i + 1) % 3] == 10);
        positions[i] = 0;
    }
    assert_true(!scene->primitives.items[0].updated && scene->primitives.items[1].updated == VB_UPDATED_POSITIONS);
    assert_false(vb_scene_update_mesh(scene, mesh, 1, &(vb_vertices){3, .positions = positions}, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "has 173 vertices, not 3");
    assert_false(vb_scene_update_mesh(scene, mesh, 2, &(vb_vertices){COUNT, .positions = positions}, NULL));

    uint64_t version = scene->journal.version;
    assert_true(
        vb_scene_update_mesh(scene, mesh, 0, &(vb_vertices){COUNT, .colors = (float[4 * COUNT]){[5] = 1}}, NULL));
    assert_true(has_changed(scene, version, VB_CHANGE_PRIMITIVE, 0));
    assert_true(vb_scene_get_primitive(scene, mesh, 0, &points, NULL) && points.colors[5] == 1 &&
                points.indices[9] == 9);
    vb_scene_destroy(scene);
}

static void images_and_cameras_change_in_place(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_image image;
    assert_int_equal(vb_scene_add_image(scene, &WHITE, NULL), 0);
    for (uint8_t step = 0; step < 2; step++) {
        uint64_t version = scene->journal.version;
        assert_true(vb_scene_update_image(scene, 0, &(vb_image){2, 1, 4, VB_UINT8, (uint8_t[8]){[7] = step}}, NULL));
        assert_true(vb_scene_get_image(scene, 0, &image, NULL) && ((uint8_t *)image.pixels)[7] == step);
        assert_true(has_changed(scene, version, VB_CHANGE_IMAGE, 0));
    }
    assert_false(vb_scene_update_image(scene, 0, &(vb_image){1, 1, 3, VB_UINT8, WHITE.pixels}, NULL));

    const char *name;
    vb_camera camera;
    for (int i = 0; i < 3; i++) {
        assert_int_equal(vb_scene_add_camera(scene, i == 2 ? "last" : NULL, &(vb_camera){.eye = {i + 1}}, NULL), i);
        assert_true(i != 1 || vb_scene_remove_camera(scene, 0, NULL));
    }
    assert_true(vb_scene_default_camera(scene, 1).eye[0] == 2 && !vb_scene_find_camera(scene, "0", &camera, NULL));
    assert_true(vb_scene_set_camera(scene, 2, &(vb_camera){.eye = {9}}, NULL) &&
                !vb_scene_set_camera(scene, 2, &(vb_camera){0}, NULL));
    assert_true(vb_scene_find_camera(scene, "last", &camera, NULL) && camera.eye[0] == 9);
    assert_true(vb_scene_get_camera(scene, 2, &name, NULL, NULL) && strcmp(name, "last") == 0);
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stale_number_never_names_another_thing),
        cmocka_unit_test(what_is_in_use_cannot_be_removed),
        cmocka_unit_test(flags_follow_the_materials_that_are_drawn),
        cmocka_unit_test(updated_vertices_move_every_instances_bounds),
        cmocka_unit_test(images_and_cameras_change_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
