// The hierarchy, and what nodes hold: instances, poses, lights and cameras.
#include "document.h"
#include "scene/camera.h"
#include "support/posing.h"

#define QUARTER_TURN_ABOUT_Z "[0, 0, 0.70710678, 0.70710678]"

static void assert_near(vb_vec3 actual, double x, double y, double z) {
    if (!(vb_length(vb_sub(actual, (vb_vec3){x, y, z})) < 1e-6))
        fail_msg("(%.9g, %.9g, %.9g) is not (%.9g, %.9g, %.9g)", actual.x, actual.y, actual.z, x, y, z);
}

static vb_vec3 first_normal(const vb_scene *scene, size_t vertex) {
    return posed_normal(&scene->primitives.items[0].data, scene->instances.items[0].pose, vertex);
}

static void transforms_compose_down_the_tree(void **state) {
    set(*state, "nodes",
        "[{'children': [2, 3], 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 1e7,0,5,1]},"
        " {'mesh': 0, 'name': 'leaf', 'translation': [1, 0, 0]},"
        " {'children': [1], 'rotation': " QUARTER_TURN_ABOUT_Z ", 'scale': [2, 3, 1], 'translation': [0.001, 0, 0]},"
        " {'mesh': 0, 'scale': [0, 0, 0]}]");
    const vb_scene *scene = load(*state);
    assert_true(scene->meshes.count == 1 && scene->draws.count == 2);
    assert_string_equal(scene->instances.items[0].name, "leaf");
    assert_near(world_vertex(scene, 0, 1), 1e7 + 0.001, 4, 5);
    assert_near(world_vertex(scene, 0, 2), 1e7 + 0.001 - 3, 2, 5);
    assert_near(world_vertex(scene, 1, 2), 1e7, 0, 5);
}

static void only_the_default_scene_is_read(void **state) {
    document *doc = *state;
    set(doc, "meshes/1", "{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}");
    set(doc, "materials", "[{'normalTexture': {'index': 0}}]");
    set(doc, "textures", "[{'source': 0}]");
    set(doc, "images", "[{'uri': 'missing.png'}]");
    set(doc, "nodes", "[{'mesh': 1}, {'mesh': 0, 'children': [2]}, {'mesh': 0}, {}]");
    set(doc, "scenes", "[{'nodes': [0]}, {'nodes': [2, 1, 1, 3]}, {}]");
    set(doc, "scene", "1");
    vb_scene_info info = vb_scene_get_info(load(doc));
    assert_true(info.instances == 2 && info.meshes == 1 && info.images == 0);
    set(doc, "scene", "2");
    assert_int_equal(vb_scene_get_info(load(doc)).meshes, 0);
    set(doc, "scene", "null");
    assert_refused(doc, VB_ERROR_IO, "images[0]: cannot read \"missing.png\"");
    set(doc, "scenes", "null");
    set(doc, "nodes/0/mesh", "0");
    assert_int_equal(vb_scene_get_info(load(doc)).instances, 3);
}

static void a_tree_may_be_very_deep(void **state) {
    enum { DEPTH = 100000 };
    document *doc = *state;
    json_t *nodes = json_array();
    for (int i = 0; i < DEPTH; i++)
        json_array_append_new(nodes, json_pack("{s:[i]}", "children", i + 1));
    json_array_append_new(nodes, json_pack("{s:i}", "mesh", 0));
    json_object_set_new(doc->json, "nodes", nodes);
    set(doc, "nodes/0/translation", "[0, 0, 7]");
    assert_near(world_vertex(load(doc), 0, 0), 0, 0, 7);
}

static void hidden_nodes_hide_meshes_and_lights_but_not_cameras(void **state) {
    document *doc = *state;
    set(doc, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
    set(doc, "extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
    set(doc, "nodes",
        "[{'children': [1], 'extensions': {'KHR_node_visibility': {'visible': false}}},"
        " {'mesh': 0, 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}]");
    vb_scene_info info = vb_scene_get_info(load(doc));
    assert_true(info.meshes == 0 && info.instances == 0 && info.lights == 0 && info.cameras == 1);
}

static void gpu_instances_lie_inside_their_node(void **state) {
    document *doc = *state;
    add_floats(doc, (const float[]){1, 0, 0, 0, 0, 2}, 2, "VEC3");
    add_accessor(doc, (const int16_t[]){0, 0, 0, 32767, 0, 0, 23170, 23170}, 2, "VEC4", VB_COMPONENT_INT16);
    set(doc, "accessors/2/normalized", "true");
    add_floats(doc, (const float[]){1, 1, 1, 3, 1, 1}, 2, "VEC3");
    set(doc, "nodes/0/scale", "[10, 10, 10]");
    set(doc, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", "{'TRANSLATION': 1, 'ROTATION': 2, 'SCALE': 3}");
    const vb_scene *scene = load(doc);
    assert_int_equal(scene->instances.count, 2);
    assert_near(world_vertex(scene, 0, 1), 20, 0, 0);
    assert_near(world_vertex(scene, 1, 1), 0, 30, 20);
    set(doc, "accessors/3/count", "1");
    assert_refused(doc, VB_ERROR_FORMAT, "SCALE has 1 elements");
}

static void default_morph_weights_are_applied(void **state) {
    document *doc = *state;
    add_floats(doc, (const float[]){0, 0, 2, 0, 0, 4, 0, 0, 6}, 3, "VEC3");
    add_floats(doc, (const float[]){0, 2, 0, 0, 2, 0, 0, 2, 0}, 3, "VEC3");
    add_floats(doc, (const float[]){0, 0, 1, 0, 0, 1, 0, 0, 1}, 3, "VEC3");
    set(doc, PRIMITIVE "attributes/NORMAL", "3");
    set(doc, PRIMITIVE "targets", "[{'POSITION': 1, 'NORMAL': 2}, {'POSITION': 2}]");
    set(doc, "meshes/0/weights", "[0.5, 0]");
    set(doc, "nodes", "[{'mesh': 0}, {'mesh': 0, 'weights': [1, -1]}, {'mesh': 0}]");
    set(doc, "scenes/0/nodes", "[0, 1, 2]");
    const vb_scene *scene = load(doc);
    assert_int_equal(scene->meshes.count, 1);
    assert_near(world_vertex(scene, 0, 1), 1, 0, 2);
    assert_near(world_vertex(scene, 1, 1), 1, -2, 4);
    assert_near(world_vertex(scene, 2, 2), 0, 1, 3);
    assert_near(first_normal(scene, 0), 0, sqrt(0.5), sqrt(0.5));
}

// Vertex 0 follows joint 0, vertex 1 joint 1, and vertex 2 both, through a second set of weights.
static void add_skin(document *doc) {
    const float inverse_binds[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                   1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1};
    add_accessor(doc, (const uint8_t[]){0, 99, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}, 3, "VEC4", VB_COMPONENT_UINT8);
    add_floats(doc, (const float[]){1, 0, 0, 0, 0, 1, 0, 0, 0.5f, 0, 0, 0}, 3, "VEC4");
    add_accessor(doc, (const uint16_t[12]){[11] = 1}, 3, "VEC4", VB_COMPONENT_UINT16);
    add_floats(doc, (const float[12]){[11] = 0.5f}, 3, "VEC4");
    add_floats(doc, (const float[]){1, 0, 0, 0.6f, 0.8f, 0, 1, 0, 0}, 3, "VEC3");
    set(doc, PRIMITIVE "attributes",
        "{'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2, 'JOINTS_1': 3, 'WEIGHTS_1': 4, 'NORMAL': 5}");
    set(doc, "skins", "[{'joints': [1, 2], 'inverseBindMatrices': %d}]", add_floats(doc, inverse_binds, 2, "MAT4"));
    set(doc, "nodes",
        "[{'mesh': 0, 'skin': 0, 'translation': [50, 0, 0]}, {'translation': [1e7, 0, 0], 'children': [2]},"
        " {'translation': [0, 0, 1], 'rotation': " QUARTER_TURN_ABOUT_Z ", 'scale': [0.75, 1, 1]}]");
}

static void skins_take_their_rest_pose(void **state) {
    document *doc = *state;
    add_skin(doc);
    const vb_scene *scene = load(doc);
    assert_near(world_vertex(scene, 0, 0), 1e7, 0, 0);
    assert_near(world_vertex(scene, 0, 1), 1e7 + 1, 0.75, 1);
    assert_near(world_vertex(scene, 0, 2), 1e7, 0.5, 0.5);
    assert_near(first_normal(scene, 0), 1, 0, 0);
    assert_near(first_normal(scene, 1), -sqrt(0.5), sqrt(0.5), 0);

    set(doc, "nodes/1/scale", "[1, 1, -1]");
    scene = load(doc);
    assert_near(world_vertex(scene, 0, 1), 1e7 + 1, 0.75, -1);
    assert_true(vb_transform_determinant(&scene->instances.items[0].transform) < 0);
    set(doc, "skins/0/joints", "[1]");
    assert_refused(doc, VB_ERROR_FORMAT, "JOINTS_0 names joint 1, but the skin has 1");
    set(doc, "skins/0/joints", "[1, 2, 0]");
    assert_refused(doc, VB_ERROR_FORMAT, "skins[0]: it has 3 joints, but only 2");
}

static void a_skinned_primitive_without_joints_follows_its_node(void **state) {
    add_skin(*state);
    set(*state, "nodes/1/translation", "[3, 0, 0]");
    set(*state, PRIMITIVE "attributes", "{'POSITION': 0}");
    assert_near(world_vertex(load(*state), 0, 1), 51, 0, 0);
}

static void lights_are_placed_in_the_world(void **state) {
    document *doc = *state;
    set(doc, "extensions/KHR_lights_punctual/lights",
        "[{'type': 'directional'}, {'type': 'spot', 'color': [1, 0.5, 0], 'intensity': 9, 'range': 4,"
        " 'spot': {'innerConeAngle': 0.25, 'outerConeAngle': 1.5708}}]");
    set(doc, "nodes/0",
        "{'children': [1], 'translation': [1, 2, 3], 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    set(doc, "nodes/1",
        "{'rotation': [-1, 0, 0, 1], 'scale': [5, 5, 5], 'extensions': {'KHR_lights_punctual': {'light': 1}}}");
    assert_int_equal(load(doc)->lights.count, 2);
    const vb_light *sun = doc->scene->lights.items, *spot = sun + 1;
    assert_true(sun->type == VB_LIGHT_DIRECTIONAL && sun->intensity == 1 && sun->range == 0);
    assert_values(sun->direction, 0, 0, -1);
    assert_near(VB_VEC3(spot->position), 1, 2, 3);
    assert_values(spot->direction, 0, -1, 0);
    assert_values(spot->color, 1, 0.5f, 0);
    assert_true(spot->intensity == 9 && spot->range == 4 && spot->inner_angle == 0.25f);
    assert_true(spot->outer_angle == (float)(VB_PI / 2));
}

static void cameras_are_placed_and_named(void **state) {
    document *doc = *state;
    set(doc, "cameras",
        "[{'type': 'perspective', 'name': 'lens', 'perspective': {'yfov': 1, 'znear': 0.5}},"
        " {'type': 'orthographic', 'orthographic': {'xmag': 9, 'ymag': 2, 'znear': 0, 'zfar': 7}},"
        " {'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 5, 'zfar': 1}}]");
    set(doc, "nodes",
        "[{'camera': 1, 'name': 'plan'}, {'camera': 2},"
        " {'camera': 0, 'name': 'rig', 'translation': [1e7, 2, 3], 'rotation': " QUARTER_TURN_ABOUT_Z "}]");
    set(doc, "scenes/0/nodes", "[0, 1, 2]");
    assert_int_equal(load(doc)->cameras.count, 2);
    assert_non_null(strstr(doc->first_warning, "cameras[2] is left out"));
    const vb_scene_camera *cameras = doc->scene->cameras.items;
    assert_string_equal(cameras[0].name, "lens");
    assert_string_equal(cameras[1].name, "plan");
    assert_true(cameras[1].camera.ortho_height == 4 && cameras[1].camera.far_plane == 7);
    assert_true(cameras[0].camera.min_aspect == 0 && cameras[1].camera.min_aspect == 4.5);

    vb_camera_frame frame;
    assert_true(vb_camera_resolve(&cameras[0].camera, doc->scene, &frame, NULL));
    assert_near(frame.eye, 1e7, 2, 3);
    assert_near(frame.back, 0, 0, 1);
    assert_near(frame.up, -1, 0, 0);
    assert_double_equal(frame.tan_half_fov, tan(0.5), 1e-12);
    assert_true(frame.near_plane == 0.5 && isinf(frame.far_plane));
}

static void a_size_that_cannot_be_drawn_is_refused(void **state) {
    document *doc = *state;
    set(doc, "nodes/0/scale", "[1e30, 1e30, 1e30]");
    assert_refused(doc, VB_ERROR_LIMIT, "the scene: it is 1e+30 units across");
    set(doc, "nodes/0/scale", "[1e-30, 1e-30, 1e-30]");
    assert_refused(doc, VB_ERROR_LIMIT, "the scene: it is 1e-30 units across");
    set(doc, "nodes", "[{'mesh': 0, 'scale': [1e-30, 1e-30, 1e-30]}, {'mesh': 0}]");
    set(doc, "scenes/0/nodes", "[0, 1]");
    assert_int_equal(vb_scene_get_info(load(doc)).draws, 2); // shrinking is a way to hide a part

    set(doc, PRIMITIVE "attributes/POSITION", "%d",
        add_floats(doc, (const float[9]){[3] = 1e30f, [7] = 1e30f}, 3, "VEC3"));
    set(doc, "scenes/0/nodes", "[0]");
    assert_refused(doc, VB_ERROR_LIMIT, "mesh 0 \"\": it is 1e+30 units across");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(transforms_compose_down_the_tree),
        document_test(only_the_default_scene_is_read),
        document_test(a_tree_may_be_very_deep),
        document_test(hidden_nodes_hide_meshes_and_lights_but_not_cameras),
        document_test(gpu_instances_lie_inside_their_node),
        document_test(default_morph_weights_are_applied),
        document_test(skins_take_their_rest_pose),
        document_test(a_skinned_primitive_without_joints_follows_its_node),
        document_test(lights_are_placed_in_the_world),
        document_test(cameras_are_placed_and_named),
        document_test(a_size_that_cannot_be_drawn_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
