#include "formats/load.h"

#define CORNERS "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"

static void it_keeps_objects_uvs_and_materials(void **state) {
    (void)state;
    write_text("a b.mtl", "\xEF\xBB\xBFnewmtl red\r\nKd 1 0.25 0\r\n");
    vb_scene *scene = load_text("a.OBJ", "\xEF\xBB\xBFmtllib a b.mtl\r\n" CORNERS "vt 0 0.25\r\nf 1 2 3\r\no wall\r\n"
                                         "usemtl red # a remark\r\nf 1/1 2/1 3/1 4/1\r\no second\r\nf -4 -3 -2");
    assert_string_equal(warnings, "");
    assert_int_equal(vb_scene_get_info(scene).triangles, 4);
    assert_xyz(material_of(scene, 0)->base_color, 0.6, 0.6, 0.6);
    assert_true(primitive_of(scene, 1)->uvs[0][1] == 0.75f && !primitive_of(scene, 2)->uvs[0]);
    assert_string_equal(material_of(scene, 1)->name, "red");
    assert_ptr_equal(material_of(scene, 1), material_of(scene, 2));
    assert_true(material_of(scene, 1)->two_sided);
    vb_scene_destroy(scene);
}

static void objects_name_instances_and_groups_name_meshes(void **state) {
    (void)state;
    vb_scene *scene = load_text("a.obj", CORNERS "g loose\nf 1 2 3\no Dining Chair\ng seat\nf 1 2 3\ng seat\nf 1 2 4\n"
                                                 "g Leg #2\nf 1 2 3\no Table\nf 1 2 3\no Dining Chair\nf 1 2 3\n");
    static const char *const names[][2] = {{"loose", "loose"},
                                           {"Dining Chair", "seat"},
                                           {"Dining Chair", "Leg #2"},
                                           {"Table", "Table"},
                                           {"Dining Chair", "Dining Chair"}};
    assert_int_equal(scene->draws.count, VB_COUNT_OF(names));
    for (uint32_t i = 0; i < VB_COUNT_OF(names); i++) {
        vb_draw_info draw;
        assert_true(vb_scene_draw_info(scene, i, &draw));
        assert_string_equal(draw.instance_name, names[i][0]);
        assert_string_equal(draw.mesh_name, names[i][1]);
        assert_int_equal(primitive_of(scene, i)->triangle_count, i == 1 ? 2 : 1);
    }
    vb_scene_destroy(scene);
}

static void untidy_text_gives_the_same_triangle(void **state) {
    (void)state;
    static const char *const cases[] = {
        "v 2 0 0 # one\r\n\r\n  v 0 3 0 1 1 1 1\r\n\tv 0 0 4\r\n\tf 1 2 3 # 4",
        "v 2 .0 .0\rv 0, 3,0 0\rv 0 0 .4e1\rvt .5 .5\rvn -1.#IND -1.#IND -1.#IND\rf 1/1/1 2/1/1 3/1/1",
        "V 2 0 0 1\nV 0 3 \\\n0\nV 0 0 4D0\n# C:\\models\\\nF 1 \\\r\n 2\\\n3\n\x1A",
        "f 1/5/ 2// 3/0/7\nv 2 0 0\n\xEF\xBB\xBFv 0 3 0\rv 0 0 4\ns 1\n",
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_text("a.obj", cases[i]);
        assert_int_equal(vb_scene_get_info(scene).triangles, 1);
        assert_corner(scene, 0, 0, 2, 0, 0);
        assert_corner(scene, 0, 1, 0, 3, 0);
        assert_corner(scene, 0, 2, 0, 0, 4);
        vb_scene_destroy(scene);
    }
}

static void points_and_lines_are_kept(void **state) {
    (void)state;
    vb_scene *scene = load_text("mixed.obj", CORNERS "f 1 2 3\nl 1 2 3 -1\np 4 1\nf 1 2\n");
    vb_scene_info info = vb_scene_get_info(scene);
    assert_true(info.triangles == 1 && info.lines == 4 && info.points == 2 && !*warnings);
    assert_corner(scene, 1, 4, 2, 1, 0);
    assert_corner(scene, 1, 5, 0, 1, 0);
    vb_scene_destroy(scene);
    scene = load_text("cloud.obj", "o cloud\nv 0 0 0\nv 1 0 0\nvn 0 0 1\nvn 0 1 0\n");
    assert_int_equal(vb_scene_get_info(scene).points, 2);
    assert_xyz(CORNER(scene, 0, normals, 3, 1), 0, 1, 0);
    assert_warned("drawn as points");
    vb_scene_destroy(scene);
}

static void each_face_has_only_its_own_attributes(void **state) {
    (void)state;
    write_text("green.mtl", "newmtl green\nKd 0 1 0\n");
    vb_scene *scene = load_text("a.obj", "mtllib green.mtl\nv 0 0 1 255 188 0\nv 1 0 1 0 0 0\nv 0 1 1 0 0 0\n" CORNERS
                                         "vn 0 0 1\nusemtl green\nf 1 2 3\nf 4//1 5//1 6//1\nf 4 6 7\n");
    assert_string_equal(warnings, "");
    assert_xyz(CORNER(scene, 0, colors, 4, 0), 1, 0.5029, 0);
    assert_xyz(material_of(scene, 0)->base_color, 1, 1, 1);
    assert_xyz(material_of(scene, 1)->base_color, 0, 1, 0);
    assert_true(!primitive_of(scene, 1)->colors && primitive_of(scene, 1)->normals && !primitive_of(scene, 2)->normals);
    vb_scene_destroy(scene);
    scene = load_text("painted.obj", CORNERS "#MRGB ff000000ffff0000\n#MRGB ff0000ffff000000\nf 1 2 3 4\n");
    assert_xyz(CORNER(scene, 0, colors, 4, 1), 1, 0, 0);
    assert_xyz(CORNER(scene, 0, colors, 4, 2), 0, 0, 1);
    vb_scene_destroy(scene);
}

static void far_parts_keep_their_precision_and_near_ones_their_origin(void **state) {
    (void)state;
    vb_scene *scene =
        load_text("a.obj", "v 500000.101 5400000.102 7\nv 500000.3 5400000.1 7\nv 500000.3 5400000.24 7\n"
                           "v -9e6 0.001 0\nv -9000000.001 0 0\nv -9e6 0 0\nv 50 0 0\nv 51 0 0\nv 50 1 0\n"
                           "o a\nf 1 2 3\no b\nf 4 5 6\no c\nf 7 8 9\n");
    assert_near(corner_at(scene, 0, 0), (vb_vec3){500000.101, 5400000.102, 7}, 1e-7);
    assert_near(corner_at(scene, 1, 1), (vb_vec3){-9000000.001, 0, 0}, 1e-7);
    assert_xyz(CORNER(scene, 2, positions, 3, 0), 50, 0, 0);
    vb_scene_destroy(scene);
}

static void twins_show_only_their_fronts(void **state) {
    (void)state;
    write_text("sides.mtl", "newmtl outer\nnewmtl inner\n");
    vb_scene *scene = load_text("a.obj", "mtllib sides.mtl\n" CORNERS "v -0 0 0\nv 0 0 1\nvn 0 0 1\nusemtl outer\n"
                                         "f 1 2 3 4\nf 1 2 6\ng back\nusemtl inner\nf 3//1 2//1 5//1 4//1\n");
    assert_true(material_of(scene, 0)->two_sided && primitive_of(scene, 0)->triangle_count == 1);
    assert_true(!material_of(scene, 1)->two_sided && primitive_of(scene, 1)->triangle_count == 2);
    assert_false(material_of(scene, 2)->two_sided);
    assert_xyz(CORNER(scene, 2, normals, 3, 0), 0, 0, -1);
    vb_scene_destroy(scene);
}

static void the_front_is_where_the_normals_point(void **state) {
    (void)state;
    vb_scene *scene = load_text("a.obj", CORNERS "vn 0 0 1\nf 1//1 2//1 3//1\nf 4//1 3//1 1//1\n");
    for (size_t first = 0; first < 6; first += 3) {
        vb_vec3 a = corner_at(scene, 0, first), b = corner_at(scene, 0, first + 1), c = corner_at(scene, 0, first + 2);
        assert_true(vb_cross(vb_sub(b, a), vb_sub(c, a)).z > 0);
    }
    vb_scene_destroy(scene);
}

// It spans several chunks, whose ends fall among negative indices, continued lines and changes of material.
static void a_large_file_is_read_in_order(void **state) {
    (void)state;
    enum { FACES = 40000 };
    buffer file = {0};
    for (int i = 0; i < FACES; i++)
        append(&file, "v %d 0 0\nv %d 1 0\nv %d 0 \\\n1\nvt %d 0\nusemtl m%d\nf -3/-1 \\\n%d/-1 \\\n-1/%d\n", i, i, i,
               i, i % 2, 3 * i + 2, i + 1);
    write_file("large.obj", file.items, file.count);
    vb_scene *scene = load_under(NULL, "large.obj");
    assert_int_equal(scene->draws.count, 2);
    for (size_t i = 0; i < FACES; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            assert_corner(scene, i % 2, i / 2 * 3 + corner, (double)i, corner == 1, corner == 2);
            assert_true(*CORNER(scene, i % 2, uvs[0], 2, i / 2 * 3 + corner) == (float)i);
        }
    }
    vb_scene_destroy(scene);
    append(&file, "v 1\n");
    write_buffer("large.obj", &file);
    assert_refused("large.obj", VB_ERROR_FORMAT, "line 360001: a vertex is");
}

static void what_is_left_out_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {CORNERS "f 1 2 3\n", "cut short: no face uses 1 of its 4 vertices"},
        {CORNERS "f 1 2 3 4\nv 5 5 5", "cut short: no face uses 1 of its 5 vertices"},
        {CORNERS "f 1 2 3\ncstype bezier\ndeg 3\ncurv 0 1 1 2 3 4\nend\n", "curves and surfaces are left out"},
        {CORNERS "f 1 2 3 4\ncall other.obj\n", "\"call\" lines are left out"},
        {CORNERS "usemtl oak\nf 1 2 3 4\n", "names no material library"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene_destroy(load_text("a.obj", cases[i][0]));
        assert_warned(cases[i][1]);
    }
    write_text("a.obj", CORNERS "surf 0 1 0 1 1 2 3 4\n");
    assert_refused("a.obj", VB_ERROR_UNSUPPORTED, "only curves and surfaces");
}

static void bad_files_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "bad.obj: it is empty"},
        {"# only a remark, but long enough\n", "no faces, lines or points"},
        {CORNERS "f 1 2 9\n", "line 5: index 9 is out of range for 4 vertices"},
        {"v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "NaN"},
        {"\xFF\xFEv", "UTF-16"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"v 0 0 0\n\nv 1 0\n", "line 3: a vertex is"},
        {"v 0 0 0\nv 1x5 0 0\n", "line 2: a vertex is"},
        {"v 0 0 0\nv\xC2\xA0"
         "1 0 0\n",
         "line 2: a vertex is"},
        {CORNERS "vt 0 0\nf 1/1 2/1 3/2\n", "line 6: index 2 is out of range for 1 UVs"},
        {CORNERS "f 1 2 -5\n", "line 5: the corner \"-5\""},
        {CORNERS "f 0 1 2\n", "line 5: the corner \"0\""},
        {CORNERS "f 1 2 3\nf 1 3", "line 6: it is cut short"},
    };
    assert_malformed("bad.obj", cases, VB_COUNT_OF(cases));
    static const uint8_t unfinished[64] = CORNERS "f 1 2 3\n";
    write_file("bad.obj", unfinished, sizeof unfinished);
    assert_refused("bad.obj", VB_ERROR_FORMAT, "zeros from byte 40");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_keeps_objects_uvs_and_materials),
        cmocka_unit_test(objects_name_instances_and_groups_name_meshes),
        cmocka_unit_test(untidy_text_gives_the_same_triangle),
        cmocka_unit_test(points_and_lines_are_kept),
        cmocka_unit_test(each_face_has_only_its_own_attributes),
        cmocka_unit_test(far_parts_keep_their_precision_and_near_ones_their_origin),
        cmocka_unit_test(twins_show_only_their_fronts),
        cmocka_unit_test(the_front_is_where_the_normals_point),
        cmocka_unit_test(a_large_file_is_read_in_order),
        cmocka_unit_test(what_is_left_out_is_named),
        cmocka_unit_test(bad_files_are_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
