#include "formats/load.h"

#define TRIANGLE "2 0 0\n0 3 0\n0 0 4\n"

static void any_header_gives_the_same_triangle(void **state) {
    (void)state;
    static const char *const cases[] = {
        "# a remark\nOFF\n3 1 0\n" TRIANGLE "3 0 1 2 7 # an entry of a colour map\n",
        "OFF3 1 0\r\n" TRIANGLE "3 0 1 2",
        "3 1\n" TRIANGLE "3 0 1 2\n",
        "4OFF 3 1 3\n4 0 0 2\n0 3 0 1\n0 0 2 0.5\n3 0 1 2\n",
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_text("a.off", cases[i]);
        assert_true(vb_scene_get_info(scene).triangles == 1 && !primitive_of(scene, 0)->colors && !*warnings);
        assert_xyz(vb_scene_get_info(scene).upper, 2, 3, 4);
        vb_scene_destroy(scene);
    }
}

static void vertices_and_faces_have_attributes(void **state) {
    (void)state;
    vb_scene *scene = load_text("a.off", "STCNOFF\n1 0 0\n1 2 3  0 1 0  1 0 0 1  0.5 0.25\n");
    const vb_primitive *point = primitive_of(scene, 0);
    assert_xyz(point->normals, 0, 1, 0);
    assert_xyz(point->colors, 1, 0, 0);
    assert_true(point->topology == VB_POINTS && point->uvs[0][1] == 0.75f);
    vb_scene_destroy(scene);
    scene = load_text("a.off", "OFF\n3 4 0\n" TRIANGLE "3 0 1 2\n3 0 1 2 255 188 0\n3 0 1 2 0 0 255 255\n3 0 1 2\n");
    assert_xyz(CORNER(scene, 0, colors, 4, 2), 1, 0.5029, 0);
    assert_xyz(CORNER(scene, 0, colors, 4, 3), 0, 0, 1);
    assert_true(!primitive_of(scene, 1)->colors && primitive_of(scene, 1)->triangle_count == 2);
    vb_scene_destroy(scene);
}

static void a_face_may_run_over_lines(void **state) {
    (void)state;
    vb_scene *scene = load_text("a.off", "OFF\n3 2 0\n" TRIANGLE "3 0 \n1 \n2 \n\n3\n2 1 0\n");
    assert_true(vb_scene_get_info(scene).triangles == 2 && !*warnings);
    assert_memory_equal(CORNER(scene, 0, positions, 3, 2), CORNER(scene, 0, positions, 3, 3), sizeof(float[3]));
    vb_scene_destroy(scene);
}

static void bad_files_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"OFF\n", "counts of vertices"},
        {"OFF\n4000000000 0 0\n", "cut short"},
        {"OFF\n3 2 0\n" TRIANGLE "3 0 1 2\n", "cut short"},
        {"OFF\n3 1 0\n" TRIANGLE "3 0 1\n", "line 6: a face is"},
        {"OFF\n3 1 0\n" TRIANGLE "3 0 1 3\n", "line 6: index 3 is out of range"},
        {"OFF\n3 2 0\n" TRIANGLE "3 0 1\n2 0 1\n", "cut short"},
        {"NOFF\n3 0 0\n" TRIANGLE, "line 3: a vertex needs 6 numbers"},
    };
    assert_malformed("bad.off", cases, VB_COUNT_OF(cases));
    write_text("bad.off", "OFF BINARY\n");
    assert_refused("bad.off", VB_ERROR_UNSUPPORTED, "only as text");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_header_gives_the_same_triangle),
        cmocka_unit_test(vertices_and_faces_have_attributes),
        cmocka_unit_test(a_face_may_run_over_lines),
        cmocka_unit_test(bad_files_are_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
