// Where things are, and whether they show.
#include "fbx/document.h"

static void it_comes_in_metres_with_y_up_and_shares_meshes(void **state) {
    (void)state;
    write_fbx("a.fbx", P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1") P("UnitScaleFactor", "2.54"),
              TRIANGLE("") MODEL(2, "") MODEL(3, P("Lcl Translation", "10,0,0")), OO(2, 0) OO(3, 0) OO(1, 2) OO(1, 3));
    vb_scene *scene = load_under(NULL, "a.fbx");
    assert_true(vb_scene_get_info(scene).instances == 2 && vb_scene_get_info(scene).meshes == 1 && !*warnings);
    assert_string_equal(vb_draw_instance(scene, 1)->name, "n3");
    assert_corner(scene, 1, 1, 0.254, 0, -0.0254);
    assert_corner(scene, 1, 2, 0.254, 0.0254, 0);
    vb_scene_destroy(scene);
}

// The triangle is on model 3, a child of model 2. This is where its corner at (1, 0, 0) ends.
static void each_part_of_a_transform_counts(void **state) {
    (void)state;
#define TURNED P("Lcl Rotation", "0,0,90")
#define STRETCHED MODEL(2, P("Lcl Scaling", "2,3,1"))
    static const struct {
        const char *objects;
        vb_vec3 corner;
    } cases[] = {
        {TRIANGLE("") MODEL(2, P("GeometricTranslation", "5,0,0")) MODEL(3, TURNED P("GeometricScaling", "2,1,1")),
         {0, 2, 0}},
        {TRIANGLE("") MODEL(2, "") MODEL(3, P("PostRotation", "0,0,90")), {0, -1, 0}},
        {TRIANGLE("") MODEL(2, "") MODEL(3, TURNED P("PreRotation", "90,0,0")), {0, 0, 1}},
        {TRIANGLE("") MODEL(2, "") MODEL(3, TURNED P("PreRotation", "90,0,0") P("RotationActive", "0")), {0, 1, 0}},
        {TRIANGLE("") MODEL(2, "") MODEL(3, P("Lcl Rotation", "90,0,90") P("RotationOrder", "5")), {0, 0, 1}},
        {TRIANGLE("") MODEL(2, "") MODEL(3, TURNED P("RotationPivot", "3,0,0") P("RotationOffset", "0,0,7")),
         {3, -2, 7}},
        {TRIANGLE("") MODEL(2, "")
             MODEL(3, TURNED P("Lcl Scaling", "2,2,2") P("ScalingPivot", "3,0,0") P("ScalingOffset", "0,5,0")),
         {-5, -1, 0}},
        {TRIANGLE("") STRETCHED MODEL(3, TURNED P("Lcl Translation", "1,0,0") P("InheritType", "1")), {2, 3, 0}},
        {TRIANGLE("") STRETCHED MODEL(3, TURNED P("Lcl Translation", "1,0,0") P("InheritType", "0")), {2, 2, 0}},
        {TRIANGLE("") STRETCHED MODEL(3, TURNED P("Lcl Translation", "1,0,0") P("InheritType", "2")), {2, 1, 0}},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_fbx(cases[i].objects, OO(2, 0) OO(3, 2) OO(1, 3));
        assert_near(corner_at(scene, 0, 0), cases[i].corner, 1e-9);
        vb_scene_destroy(scene);
    }
}

static void hidden_nodes_and_coarser_levels_are_not_drawn(void **state) {
    (void)state;
    vb_scene *scene =
        load_fbx(TRIANGLE("") MODEL(2, P("Visibility", "0")) MODEL(3, "") MODEL(4, P("Visibility Inheritance", "0"))
                     OBJECT("Model", 5, "LodGroup", "") MODEL(6, "") MODEL(7, "") MODEL(8, "")
                         OBJECT("CollectionExclusive", 9, "DisplayLayer", PROPERTIES(P("Show", "0"))),
                 OO(2, 0) OO(3, 2) OO(4, 2) OO(5, 0) OO(6, 5) OO(7, 5) OO(1, 2) OO(1, 3) OO(1, 4) OO(1, 6) OO(1, 7)
                     OO(8, 0) OO(1, 8) OO(8, 9));
    assert_int_equal(scene->draws.count, 2);
    assert_string_equal(vb_draw_instance(scene, 0)->name, "n4");
    assert_string_equal(vb_draw_instance(scene, 1)->name, "n6");
    vb_scene_destroy(scene);
    scene = load_fbx(TRIANGLE("") MODEL(2, P("Visibility", "0")), OO(2, 0) OO(1, 2));
    assert_int_equal(scene->draws.count, 0);
    assert_warned("all of its meshes are hidden");
    vb_scene_destroy(scene);
}

static void a_chain_may_be_deep_or_close_on_itself(void **state) {
    (void)state;
    enum { DEPTH = 20000 };
    buffer objects = {0}, connections = {0};
    append(&objects, TRIANGLE(""));
    append(&connections, OO(2, 0) "C: \"OO\",1,%d\nC: \"OO\",2,%d\n", DEPTH + 1, DEPTH + 1);
    for (int id = 2; id < DEPTH + 2; id++) {
        append(&objects, "Model: %d, \"\", \"\" {\n" PROPERTIES(P("Lcl Translation", "1,0,0")) "}\n", id);
        append(&connections, "C: \"OO\",%d,%d\n", id + 1, id);
    }
    vb_scene *scene = load_fbx(objects.items, connections.items);
    assert_corner(scene, 0, 1, DEPTH, 1, 0);
    vb_scene_destroy(scene);
    free(objects.items);
    free(connections.items);
}

static void lines_are_kept(void **state) {
    (void)state;
    vb_scene *scene =
        load_fbx(OBJECT("Geometry", 1, "Line",
                        ARRAY("Points", 9, "1,0,0,0,1,0,0,0,1") ARRAY("PointsIndex", 5, "0,1,-3,2,-1")) MODEL(2, ""),
                 OO(2, 0) OO(1, 2));
    assert_int_equal(vb_scene_get_info(scene).lines, 3);
    assert_corner(scene, 0, 5, 1, 0, 0);
    vb_scene_destroy(scene);
}

static void cameras_and_lights_point_as_fbx_has_them(void **state) {
    (void)state;
#define ATTRIBUTE(id, subclass, properties) OBJECT("NodeAttribute", id, subclass, PROPERTIES(properties))
    vb_scene *scene = load_fbx(
        TRIANGLE("") MODEL(2, "") MODEL(3, P("Lcl Translation", "0,0,5")) MODEL(4, P("Lcl Translation", "0,0,5"))
            MODEL(5, "") ATTRIBUTE(
                6, "Camera", P("ApertureMode", "3") P("FilmHeight", "1") P("FocalLength", "12.7") P("NearPlane", "0.5"))
                ATTRIBUTE(7, "Camera", P("CameraProjectionType", "1") P("OrthoZoom", "0.1")) ATTRIBUTE(
                    8, "Light", P("LightType", "2") P("Color", "1,0,0") P("InnerAngle", "30") P("OuterAngle", "60")),
        OO(2, 0) OO(1, 2) OO(3, 0) OO(6, 3) OO(4, 0) OO(7, 4) OP(2, 4, "LookAtProperty") OO(5, 0) OO(8, 5));
    vb_camera eye, aimed;
    assert_true(vb_scene_find_camera(scene, "n3", &eye, NULL) && vb_scene_find_camera(scene, "n4", &aimed, NULL));
    assert_near(vb_normalize(vb_sub(VB_VEC3(eye.target), VB_VEC3(eye.eye))), (vb_vec3){1, 0, 0}, 1e-9);
    assert_near(vb_normalize(vb_sub(VB_VEC3(aimed.target), VB_VEC3(aimed.eye))), (vb_vec3){0, 0, -1}, 1e-9);
    assert_xyz(eye.up, 0, 1, 0);
    assert_true(vb_scene_default_camera(scene, 1).ortho_height > 0); // the first looks away
    assert_xyz(((double[]){eye.fov, eye.near_plane, aimed.ortho_height}), 90, 0.5, 3);
    const vb_light *spot = scene->lights.items;
    assert_xyz(spot->direction, 0, -1, 0);
    assert_xyz(((double[]){spot->inner_angle, spot->outer_angle, spot->intensity}), VB_PI / 12, VB_PI / 6,
               0.75 * VB_PI);
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_in_metres_with_y_up_and_shares_meshes),
        cmocka_unit_test(each_part_of_a_transform_counts),
        cmocka_unit_test(hidden_nodes_and_coarser_levels_are_not_drawn),
        cmocka_unit_test(a_chain_may_be_deep_or_close_on_itself),
        cmocka_unit_test(lines_are_kept),
        cmocka_unit_test(cameras_and_lights_point_as_fbx_has_them),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
