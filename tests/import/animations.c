// Animations: their interpolation, the choice among them, and what they carry.
#include "document.h"
#include "support/posing.h"

static void assert_near(vb_vec3 actual, double x, double y, double z) {
    if (!(vb_length(vb_sub(actual, (vb_vec3){x, y, z})) < 1e-5))
        fail_msg("(%.9g, %.9g, %.9g) is not (%.9g, %.9g, %.9g)", actual.x, actual.y, actual.z, x, y, z);
}

// An animation of one channel of node 0, with keys at 1 and 3 seconds.
static void animate(document *doc, int index, const char *path, const char *interpolation, int output) {
    char place[32];
    (void)snprintf(place, sizeof place, "animations/%d", index);
    set(doc, place,
        "{'name': '%s', 'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}],"
        " 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': '%s'}}]}",
        path, add_floats(doc, (const float[]){1, 3}, 2, "SCALAR"), output, interpolation, path);
}

static void slide(document *doc, const char *interpolation) {
    animate(doc, 0, "translation", interpolation, add_floats(doc, (const float[]){0, 2, 0, 0, 6, 8}, 2, "VEC3"));
}

// Where the vertex at (1, 0, 0) is.
static vb_vec3 vertex_at(document *doc, double seconds) {
    assert_succeeds(vb_scene_set_time(doc->scene, seconds, &doc->error), doc->error);
    return world_vertex(doc->scene, 0, 1);
}

static void linear_and_step_keys_hold_at_their_ends_and_repeat(void **state) {
    document *doc = *state;
    slide(doc, "LINEAR");
    assert_near(world_vertex(load(doc), 0, 1), 1, 0, 0);
    assert_near(vertex_at(doc, -5), 1, 2, 0);
    assert_near(vertex_at(doc, 0), 1, 2, 0);
    assert_near(vertex_at(doc, 1.5), 1, 3, 2);
    assert_near(vertex_at(doc, 3), 1, 6, 8);
    assert_near(vertex_at(doc, 4.5), 1, 3, 2);
    assert_near(vertex_at(doc, 6), 1, 6, 8);
    set(doc, "animations/0/samplers/0/interpolation", "'STEP'");
    load(doc);
    assert_near(vertex_at(doc, 2.999), 1, 2, 0);
    assert_near(vertex_at(doc, 3), 1, 6, 8);
}

static void rotations_turn_steadily_and_the_short_way(void **state) {
    document *doc = *state;
    // The second key is a third of a turn about z, with its sign flipped.
    const float keys[] = {0, 0, 0, 1, 0, 0, -0.8660254f, -0.5f};
    animate(doc, 0, "rotation", "LINEAR", add_floats(doc, keys, 2, "VEC4"));
    load(doc);
    for (int step = 0; step <= 8; step++)
        assert_near(vertex_at(doc, 1 + step / 4.0), cos(step * VB_PI / 12), sin(step * VB_PI / 12), 0);
}

static void splines_follow_the_hermite_formula(void **state) {
    document *doc = *state;
    const float keys[] = {9, 9, 9, 1, 1, 1, 4, 0, 0, -3, 0, 0, 2, 1, 1, 9, 9, 9};
    animate(doc, 0, "scale", "CUBICSPLINE", add_floats(doc, keys, 6, "VEC3"));
    load(doc);
    for (int step = 0; step <= 8; step++) {
        double t = step / 8.0, t2 = t * t, t3 = t2 * t, span = 2;
        double x =
            (2 * t3 - 3 * t2 + 1) * 1 + span * (t3 - 2 * t2 + t) * 4 + (-2 * t3 + 3 * t2) * 2 + span * (t3 - t2) * -3;
        assert_near(vertex_at(doc, 1 + span * t), x, 0, 0);
    }
    const float turns[24] = {[7] = 1, [18] = 1};
    animate(doc, 0, "rotation", "CUBICSPLINE", add_floats(doc, turns, 6, "VEC4"));
    load(doc);
    assert_near(vertex_at(doc, 2), 0, 1, 0); // normalised
}

static void weights_are_animated(void **state) {
    document *doc = *state;
    add_floats(doc, (const float[9]){[4] = 1}, 3, "VEC3");
    add_floats(doc, (const float[9]){[5] = 1}, 3, "VEC3");
    set(doc, PRIMITIVE "targets", "[{'POSITION': 1}, {'POSITION': 2}]");
    set(doc, "meshes/0/weights", "[7, 7]");
    animate(doc, 0, "weights", "LINEAR", add_floats(doc, (const float[]){0, 4, 2, 0}, 4, "SCALAR"));
    assert_near(world_vertex(load(doc), 0, 1), 1, 7, 7);
    assert_near(vertex_at(doc, 1.5), 1, 0.5, 3);
}

static void animations_are_chosen_by_name_or_index(void **state) {
    document *doc = *state;
    slide(doc, "LINEAR");
    animate(doc, 1, "scale", "STEP", add_floats(doc, (const float[]){5, 5, 5, 1, 1, 1}, 2, "VEC3"));
    vb_scene_info info = vb_scene_get_info(load(doc));
    vb_animation_info second;
    assert_true(info.animations == 2 && info.duration == 3 && !vb_scene_animation_info(doc->scene, 2, &second));
    assert_true(vb_scene_animation_info(doc->scene, 1, &second) && strcmp(second.name, "scale") == 0);
    assert_near(vertex_at(doc, 1), 1, 2, 0);
    assert_succeeds(vb_scene_choose_animation(doc->scene, "scale", &doc->error), doc->error);
    assert_near(world_vertex(doc->scene, 0, 1), 5, 0, 0);
    assert_succeeds(vb_scene_choose_animation(doc->scene, "all", &doc->error), doc->error);
    assert_near(world_vertex(doc->scene, 0, 1), 5, 2, 0);
    assert_succeeds(vb_scene_choose_animation(doc->scene, "0", &doc->error), doc->error);
    assert_near(world_vertex(doc->scene, 0, 1), 1, 2, 0);
    assert_false(vb_scene_choose_animation(doc->scene, "2", &doc->error));
    assert_error(&doc->error, VB_ERROR_ARGUMENT, "numbered 0 to 1");
    assert_false(vb_scene_set_time(doc->scene, NAN, &doc->error));
}

static void children_lights_and_cameras_follow_and_nothing_else_changes(void **state) {
    document *doc = *state;
    slide(doc, "LINEAR");
    set(doc, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
    set(doc, "extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
    set(doc, "nodes",
        "[{'children': [2]}, {'mesh': 0},"
        " {'mesh': 0, 'camera': 0, 'translation': [3, 0, 0], 'extensions': {'KHR_lights_punctual': {'light': 0}}}]");
    set(doc, "scenes/0/nodes", "[0, 1]");
    const vb_scene *scene = load(doc);
    uint64_t version = scene->journal.version;
    assert_near(vertex_at(doc, 2), 4, 4, 4);
    assert_near(VB_VEC3(scene->lights.items[0].position), 3, 4, 4);
    assert_near(VB_VEC3(vb_scene_default_camera(scene, 1).eye), 3, 4, 4);
    vertex_at(doc, 2);
    vb_changes changes = vb_changes_since(&scene->journal, version, 1u << VB_CHANGE_DRAW);
    assert_true(vb_changes_next(&changes, &(vb_change){0}) && !vb_changes_next(&changes, &(vb_change){0}));

    vb_draw_info moving;
    assert_true(vb_scene_draw_info(scene, 0, &moving) && vb_scene_remove_instance(doc->scene, moving.instance, NULL));
    assert_succeeds(vb_scene_set_time(doc->scene, 1, &doc->error), doc->error);
}

static void a_node_with_a_matrix_keeps_the_parts_that_are_not_animated(void **state) {
    document *doc = *state;
    uint64_t seed = 1;
    slide(doc, "LINEAR");
    for (int round = 0; round < 20; round++) {
        vb_node_parts parts = {.translation = {9, 9, 9}};
        for (int i = 0; i < 7; i++)
            *(i < 4 ? &parts.rotation[i] : &parts.scale[i - 4]) = random_between(&seed, -2, 2);
        const vb_transform t = vb_transform_from_parts(&parts);
        set(doc, "nodes/0/matrix", "[%.9g, %.9g, %.9g, 0, %.9g, %.9g, %.9g, 0, %.9g, %.9g, %.9g, 0, 9, 9, 9, 1]",
            t.m[0][0], t.m[1][0], t.m[2][0], t.m[0][1], t.m[1][1], t.m[2][1], t.m[0][2], t.m[1][2], t.m[2][2]);
        load(doc);
        assert_near(vertex_at(doc, 3), t.m[0][0], 6 + t.m[1][0], 8 + t.m[2][0]);
        assert_near(world_vertex(doc->scene, 0, 2), t.m[0][1], 6 + t.m[1][1], 8 + t.m[2][1]);
    }
}

static void a_channel_that_cannot_play_is_left_out_with_a_warning(void **state) {
    static const char *const faults[][3] = {
        {"animations/0/channels/0/target", "{'path': 'pointer'}", "cannot be animated"},
        {"nodes/0/matrix", "[1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]", "cannot be animated"},
        {"animations/0/samplers/0/interpolation", "'CUBICSPLINE'", "wrongly counted"},
        {"animations/0/samplers/0/input", "3", "out of order"},
    };
    document *doc = *state;
    for (size_t i = 0; i < VB_COUNT_OF(faults); i++) {
        document_reset(doc);
        slide(doc, "LINEAR");
        assert_int_equal(add_floats(doc, (const float[]){3, 1}, 2, "SCALAR"), 3);
        set(doc, faults[i][0], "%s", faults[i][1]);
        load(doc);
        assert_true(doc->warnings == 1 && strstr(doc->first_warning, faults[i][2]));
        assert_near(vertex_at(doc, 2), 1, 0, 0);
    }
    set(doc, "animations/0/channels/0/sampler", "1");
    assert_refused(doc, VB_ERROR_FORMAT, "animations[0].channels[0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(linear_and_step_keys_hold_at_their_ends_and_repeat),
        document_test(rotations_turn_steadily_and_the_short_way),
        document_test(splines_follow_the_hermite_formula),
        document_test(weights_are_animated),
        document_test(animations_are_chosen_by_name_or_index),
        document_test(children_lights_and_cameras_follow_and_nothing_else_changes),
        document_test(a_node_with_a_matrix_keeps_the_parts_that_are_not_animated),
        document_test(a_channel_that_cannot_play_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
