// Takes, skins and blend shapes.
#include "fbx/document.h"

// Keys at 1 and 2 seconds, in a take that starts at 1 and ends at 4.
#define CURVE(id, values, more)      \
    OBJECT("AnimationCurve", id, "", \
           more ARRAY("KeyTime", 2, "46186158000,92372316000") ARRAY("KeyValueFloat", 2, values))
#define FLAGS(flags, data) \
    ARRAY("KeyAttrFlags", 1, flags) ARRAY("KeyAttrDataFloat", 4, data) ARRAY("KeyAttrRefCount", 1, "2")
#define TAKE                                                                                                    \
    OBJECT("AnimationStack", 10, "", PROPERTIES(P("LocalStart", "46186158000") P("LocalStop", "184744632000"))) \
    OBJECT("AnimationLayer", 11, "", "") OBJECT("AnimationCurveNode", 12, "", "")
#define DRIVES(owner, property, part) OO(11, 10) OO(12, 11) OP(12, owner, property) OP(13, 12, "d|" part)
#define PLACED OO(2, 0) OO(1, 2)

static void curves_are_followed_between_and_past_their_keys(void **state) {
    (void)state;
#define SLIDING(more) TRIANGLE("") MODEL(2, P("Lcl Translation", "9,0,5")) TAKE CURVE(13, "0,1", more)
#define AFTER(kind) "Post-Extrapolation: {\nType: " kind "\nRepetition: -1\n}\n"
    static const struct {
        const char *objects;
        double seconds, x;
    } cases[] = {
        {SLIDING(""), 0.2, 0.2},
        {SLIDING(""), 2.2, 1},
        {SLIDING(FLAGS("2", "0,0,0,0")), 0.99, 0},
        {SLIDING(FLAGS("258", "0,0,0,0")), 0.01, 1},
        {SLIDING(FLAGS("24840", "0,0,0,0")), 0.2, 0.104},
        {SLIDING(FLAGS("1032", "1077936128,0,0,0")), 0.5, 0.875}, // a slope of 3
        {SLIDING(FLAGS("50332680", "0,0,65545000,0")), 0.8, 0.5}, // handles that reach 0.9 and 0.1
        {SLIDING(AFTER("R")), 1.2, 0.2},
        {SLIDING(AFTER("M")), 1.2, 0.8},
        {SLIDING(AFTER("A")), 2.2, 2.2},
        {SLIDING(AFTER("K")), 2.5, 2.5},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_fbx(cases[i].objects, PLACED DRIVES(2, "Lcl Translation", "X"));
        assert_true(vb_scene_get_info(scene).duration == 3 && !*warnings);
        assert_corner(scene, 0, 1, 9, 1, 5);
        set_time(scene, cases[i].seconds);
        assert_corner(scene, 0, 1, cases[i].x, 1, 5);
        vb_scene_destroy(scene);
    }
}

static void a_whole_turn_goes_round_its_pivot(void **state) {
    (void)state;
    vb_scene *scene = load_fbx(TRIANGLE("") MODEL(2, P("RotationPivot", "3,0,0")) TAKE CURVE(13, "0,360", ""),
                               PLACED DRIVES(2, "Lcl Rotation", "Z"));
    set_time(scene, 0.5);
    assert_corner(scene, 0, 0, 5, 0, 0);
    vb_scene_destroy(scene);
}

static void a_layer_adds_by_its_weight(void **state) {
    (void)state;
    vb_scene *scene =
        load_fbx(TRIANGLE("") MODEL(2, "") TAKE CURVE(13, "0,2", "")
                     OBJECT("AnimationLayer", 14, "", PROPERTIES(P("Weight", "25")))
                         OBJECT("AnimationCurveNode", 15, "", PROPERTIES(P("d|X", "8"))),
                 PLACED OP(15, 2, "Lcl Translation") DRIVES(2, "Lcl Translation", "X") OO(14, 10) OO(15, 14));
    set_time(scene, 0.5);
    assert_corner(scene, 0, 1, 3, 1, 0);
    vb_scene_destroy(scene);
}

static void a_child_declines_a_scale_that_changes(void **state) {
    (void)state;
    vb_scene *scene = load_fbx(TRIANGLE("") MODEL(2, P("Lcl Translation", "1,0,0") P("InheritType", "2")) MODEL(3, "")
                                   TAKE CURVE(13, "1,5", ""),
                               OO(3, 0) OO(2, 3) OO(1, 2) DRIVES(3, "Lcl Scaling", "X"));
    set_time(scene, 0.5);
    assert_corner(scene, 0, 0, 4, 0, 0);
    vb_scene_destroy(scene);
}

// The joint stands at (0, 1, 0), has all of one corner and half of the next, and moves along X.
static void a_skin_follows_its_joints(void **state) {
    (void)state;
#define CLUSTER(id, weights, y)                                    \
    OBJECT("Deformer", id, "Cluster",                              \
           ARRAY("Indexes", 2, "0,1") ARRAY("Weights", 2, weights) \
               ARRAY("Transform", 16, "1,0,0,0,0,1,0,0,0,0,1,0,0," y ",0,1"))
    vb_scene *scene = load_fbx(
        TRIANGLE("") MODEL(2, P("GeometricTranslation", "0,0,7")) MODEL(3, P("Lcl Translation", "0,1,0")) MODEL(4, "")
            OBJECT("Deformer", 5, "Skin", "") CLUSTER(6, "1,0.5", "-1") CLUSTER(7, "0,0.5", "0")
                TAKE CURVE(13, "0,8", ""),
        PLACED OO(3, 0) OO(4, 0) OO(5, 1) OO(6, 5) OO(7, 5) OO(3, 6) OO(4, 7) DRIVES(3, "Lcl Translation", "X"));
    assert_corner(scene, 0, 0, 1, 0, 7);
    set_time(scene, 0.5);
    assert_corner(scene, 0, 0, 5, 0, 7);
    assert_corner(scene, 0, 1, 2, 1, 7);
    assert_corner(scene, 0, 2, 0, 0, 8);
    vb_scene_destroy(scene);
}

// Only for its warnings.
static void load_saved_by(const char *program, const char *objects, const char *connections) {
    buffer file = {0};
    append(&file, "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nSceneInfo: {\n");
    append(&file, PROPERTIES(P("LastSaved|ApplicationName", "\"%s\"")) "}\n}\n", program);
    append(&file, "Objects: {\n%s}\nConnections: {\n%s}\n", objects, connections);
    write_buffer("a.fbx", &file);
    vb_scene_destroy(load_under(NULL, "a.fbx"));
}

static void layered_turns_that_maya_may_blend_differently_are_warned_of(void **state) {
    (void)state;
#define LAYERED(order)                                              \
    TRIANGLE("")                                                    \
    MODEL(2, P("RotationOrder", order))                             \
    TAKE CURVE(13, "0,90", "") OBJECT("AnimationLayer", 14, "", "") \
        OBJECT("AnimationCurveNode", 15, "", PROPERTIES(P("d|Y", "30")))
    static const char connections[] =
        PLACED OP(15, 2, "Lcl Rotation") DRIVES(2, "Lcl Rotation", "X") OO(14, 10) OO(15, 14);
    load_saved_by("Maya", LAYERED("0"), connections);
    assert_string_equal(warnings, "");
    load_saved_by("Maya", LAYERED("2"), connections);
    assert_warned("rotation order is not XYZ");
}

static void a_skin_that_maya_moves_with_its_node_is_warned_of(void **state) {
    (void)state;
#define SHIFT(name, x) ARRAY(name, 16, "1,0,0,0,0,1,0,0,0,0,1,0," x ",0,0,1")
#define SKINNED(x)                                              \
    TRIANGLE("")                                                \
    MODEL(2, P("Lcl Translation", x ",0,0"))                    \
    MODEL(3, "")                                                \
    MODEL(4, "")                                                \
    TAKE CURVE(13, "0,8", "") OBJECT("Deformer", 5, "Skin", "") \
        OBJECT("Deformer", 6, "Cluster",                        \
               ARRAY("Indexes", 1, "0") ARRAY("Weights", 1, "1") SHIFT("Transform", "1") SHIFT("TransformLink", "3"))
#define MOVING(owner) \
    OO(4, 0) OO(2, 4) OO(1, 2) OO(3, 0) OO(5, 1) OO(6, 5) OO(3, 6) DRIVES(owner, "Lcl Translation", "X")
    static const struct {
        const char *program, *objects, *connections;
        bool is_warned;
    } cases[] = {{"Maya", SKINNED("4"), MOVING(3), false},
                 {"Maya", SKINNED("5"), MOVING(3), true},
                 {"Maya", SKINNED("4"), MOVING(4), true},
                 {"3ds Max", SKINNED("5"), MOVING(4), false}};
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        load_saved_by(cases[i].program, cases[i].objects, cases[i].connections);
        assert_int_equal(strstr(warnings, "Maya also moves one") != NULL, cases[i].is_warned);
    }
}

// At 50% the first corner is moved by (0, 1, 0), and at 100% by (0, 0, 4).
static void a_slider_passes_through_its_shapes(void **state) {
    (void)state;
#define SHAPE(id, offset) OBJECT("Geometry", id, "Shape", ARRAY("Indexes", 1, "0") ARRAY("Vertices", 3, offset))
    vb_scene *scene =
        load_fbx(TRIANGLE("") MODEL(2, "") OBJECT("Deformer", 3, "BlendShape", "")
                     OBJECT("Deformer", 4, "BlendShapeChannel", "DeformPercent: 25\n" ARRAY("FullWeights", 2, "50,100"))
                         SHAPE(5, "0,1,0") SHAPE(6, "0,0,4") TAKE CURVE(13, "-50,200", ""),
                 PLACED OO(3, 1) OO(4, 3) OO(5, 4) OO(6, 4) DRIVES(4, "DeformPercent", "DeformPercent"));
    assert_corner(scene, 0, 0, 1, 0.5, 0);
    static const double cases[][3] = {{0, -1, 0}, {0.4, 1, 0}, {0.5, 0.5, 2}, {0.8, -1, 8}};
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        set_time(scene, cases[i][0]);
        assert_corner(scene, 0, 0, 1, cases[i][1], cases[i][2]);
        assert_corner(scene, 0, 1, 0, 1, 0);
    }
    vb_scene_destroy(scene);
}

static void other_animations_are_named(void **state) {
    (void)state;
    vb_scene_destroy(
        load_fbx(TRIANGLE("") MODEL(2, "") TAKE CURVE(13, "1,0", ""), PLACED DRIVES(2, "Visibility", "Visibility")));
    assert_warned("the animation of Visibility is left out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curves_are_followed_between_and_past_their_keys),
        cmocka_unit_test(a_whole_turn_goes_round_its_pivot),
        cmocka_unit_test(a_layer_adds_by_its_weight),
        cmocka_unit_test(a_child_declines_a_scale_that_changes),
        cmocka_unit_test(a_skin_follows_its_joints),
        cmocka_unit_test(layered_turns_that_maya_may_blend_differently_are_warned_of),
        cmocka_unit_test(a_skin_that_maya_moves_with_its_node_is_warned_of),
        cmocka_unit_test(a_slider_passes_through_its_shapes),
        cmocka_unit_test(other_animations_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
