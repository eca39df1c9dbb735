// KHR_animation_pointer.
#include "import/pointing.h"
#include "support/posing.h"

#include <visbuf/model.h>

static const vb_scene *at(document *doc, double seconds) {
    assert_int_equal(doc->warnings, 0);
    assert_succeeds(vb_scene_set_time(doc->scene, seconds, &doc->error), doc->error);
    return doc->scene;
}

static void a_pointer_moves_a_node_and_one_of_its_weights(void **state) {
    document *doc = *state;
    animate_one_weight(doc);
    load(doc);
    assert_true(vb_length(vb_sub(world_vertex(at(doc, 1), 0, 1), (vb_vec3){2, 7, 2})) < 1e-6);
}

static void a_material_follows_its_pointers_and_returns_to_rest(void **state) {
    document *doc = *state;
    animate_material(doc);
    set(doc, "animations/1", "{'name': 'still'}");
    const vb_material *material = load(doc)->materials.items, rest = *material;
    at(doc, 1);
    assert_values(material->base_color, 0.5f, 0, 0.5f, 0.5f);
    assert_values(material->emissive, 6, 3, 0);
    assert_values(material->sheen_color, 0.5f, 0.25f, 0);
    assert_values(material->textures[VB_TEXTURE_NORMAL].offset, 1, 2);
    assert_true(material->roughness == 0.5f && material->alpha_cutoff == 0.25f && material->normal_scale == 3);

    const uint64_t version = doc->scene->journal.version;
    vb_changes changes = vb_changes_since(&at(doc, 1)->journal, version, 1u << VB_CHANGE_MATERIAL);
    assert_false(vb_changes_next(&changes, &(vb_change){0}));
    changes = vb_changes_since(&at(doc, 2)->journal, version, 1u << VB_CHANGE_MATERIAL);
    assert_true(vb_changes_next(&changes, &(vb_change){0}));

    assert_succeeds(vb_scene_choose_animation(doc->scene, "still", &doc->error), doc->error);
    assert_memory_equal(material, &rest, sizeof rest);
}

static void values_are_converted_and_kept_in_range(void **state) {
    document *doc = *state;
    set(doc, PRIMITIVE "material", "0");
    set(doc, "materials/0/extensions",
        "{'KHR_materials_pbrSpecularGlossiness': {}, 'KHR_materials_emissive_strength': {'emissiveStrength': 4}}");
    point(doc, "/materials/0/extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor", 0, 1.5f);
    point(doc, "/materials/0/emissiveFactor", 0, 0, 0, 1, -1, 0.5f);
    const vb_material *material = load(doc)->materials.items;
    at(doc, 1);
    assert_values(&material->roughness, 0.25f);
    assert_values(material->emissive, 2, 0, 1);
    at(doc, 2);
    assert_values(&material->roughness, 0);
}

static void every_holder_of_a_light_or_camera_follows(void **state) {
    document *doc = *state;
    animate_lights_and_cameras(doc);
    const vb_scene *scene = load(doc);
    assert_true(scene->lights.count == 2 && scene->lights.items[1].intensity == 7);
    assert_true(at(doc, 0)->lights.items[0].inner_angle == 0.25f);
    at(doc, 1);
    for (const vb_light *light = scene->lights.items; light < scene->lights.items + 2; light++) {
        assert_values(light->color, 0.5f, 0, 0.5f);
        assert_true(light->intensity == 10 && light->range == 4 && light->outer_angle == 0.75f &&
                    light->inner_angle == 0.5f);
    }
    const vb_camera lens = scene->cameras.items[0].camera, plan = scene->cameras.items[1].camera;
    assert_double_equal(lens.fov, 1.5 * 180 / VB_PI, 1e-9);
    assert_true(lens.near_plane == 2 && plan.ortho_height == 6 && plan.min_aspect == 2);
}

static void what_is_hidden_at_rest_can_appear(void **state) {
    document *doc = *state;
    animate_visibility(doc);
    const vb_scene *scene = load(doc);
    for (int step = 0; step < 4; step++) {
        const bool shown = step == 2;
        assert_int_equal(vb_draw_is_shown(scene, 1), shown);
        assert_true(vb_draw_is_shown(scene, 0) && scene->lights.items[0].intensity == (shown ? 7 : 0));
        assert_true(scene->bounds.upper.x == (shown ? 6 : 1));
        at(doc, step + 1);
    }
}

static void a_light_that_grows_from_nothing_is_kept(void **state) {
    document *doc = *state;
    set(doc, "extensions/KHR_lights_punctual/lights", "[{'type': 'directional', 'intensity': 7}]");
    set(doc, "nodes/0", "{'scale': [0, 0, 0], 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    point(doc, "/nodes/0/scale", 0, 0, 0, 1, 1, -1);
    const vb_light *light = load(doc)->lights.items;
    assert_true(doc->scene->lights.count == 1 && light->intensity == 0);
    assert_true(at(doc, 1)->lights.items[0].intensity == 7 && light->direction[2] == 1);
}

static void each_placement_has_its_own_lights_at_its_own_scale(void **state) {
    document *doc = *state;
    animate_lights_and_cameras(doc);
    animate_material(doc);
    load(doc);
    vb_error error;
    vb_scene *scene = vb_scene_create(&error);
    const vb_material other = vb_material_default();
    assert_int_equal(vb_scene_add_material(scene, &other, &error), 0);
    const uint32_t model = vb_scene_adopt_model(scene, doc->scene, &error);
    doc->scene = scene;
    const vb_transform twice = {{{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}}};
    assert_int_equal(vb_scene_place(scene, &(vb_placement_desc){.model = model}, &error), 0);
    assert_int_equal(vb_scene_place(scene, &(vb_placement_desc){model, .transform = &twice}, &error), 1);
    assert_succeeds(vb_placement_set_time(scene, 0, 2, &error), error);
    const vb_light *lights = at(doc, 1)->lights.items;
    assert_true(lights[0].intensity == 20 && lights[0].range == 6 && lights[2].intensity == 40 && lights[2].range == 8);
    assert_true(scene->materials.items[0].roughness == 1 && scene->materials.items[1].roughness == 0.5f);
}

static void a_pointer_to_nothing_is_left_out_with_a_warning(void **state) {
    static const char *const pointers[] = {"",
                                           "/nodes/1/scale",
                                           "/nodes/0x/scale",
                                           "/nodes/0",
                                           "/nodes/0/scale/0",
                                           "/materials/0/extras/glow",
                                           "/materials/0/normalTexture/",
                                           "/materials/0/alphaCutoffs",
                                           "/meshes/0/name",
                                           "/cameras/0/perspective/zfar",
                                           "/cameras/0/orthographic/ymag",
                                           "/nodes/99999999999999999999999/scale"};
    document *doc = *state;
    for (size_t i = 0; i < VB_COUNT_OF(pointers); i++) {
        document_reset(doc);
        set(doc, PRIMITIVE "material", "0");
        set(doc, "materials", "[{}]");
        set(doc, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
        set(doc, "nodes/0/camera", "0");
        point(doc, pointers[i], 0, 1);
        assert_int_equal(load(doc)->graph.channels.count, 0);
        assert_true(doc->warnings == 1 && strstr(doc->first_warning, "cannot be animated"));
    }
    point(doc, "/materials/0/emissiveFactor", 0, 1);
    assert_refused(doc, VB_ERROR_FORMAT, "SCALAR, does not suit output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(a_pointer_moves_a_node_and_one_of_its_weights),
        document_test(a_material_follows_its_pointers_and_returns_to_rest),
        document_test(values_are_converted_and_kept_in_range),
        document_test(every_holder_of_a_light_or_camera_follows),
        document_test(what_is_hidden_at_rest_can_appear),
        document_test(a_light_that_grows_from_nothing_is_kept),
        document_test(each_placement_has_its_own_lights_at_its_own_scale),
        document_test(a_pointer_to_nothing_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
