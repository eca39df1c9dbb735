#include "formats/load.h"

#include <sys/stat.h>

#define START "ply\nformat ascii 1.0\n"
#define XYZ(type) "property " type " x\nproperty " type " y\nproperty " type " z\n"
#define RGB(type, prefix) \
    "property " type " " prefix "red\nproperty " type " " prefix "green\nproperty " type " " prefix "blue\n"
#define VERTICES "element vertex 3\n" XYZ("float")
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define END "end_header\n"
#define TRIANGLE "2 0 0\n0 3 0\n0 0 4\n"

static void assert_triangle(vb_scene *scene) {
    assert_int_equal(vb_scene_get_info(scene).triangles, 1);
    assert_corner(scene, 0, 0, 2, 0, 0);
    assert_corner(scene, 0, 1, 0, 3, 0);
    assert_corner(scene, 0, 2, 0, 0, 4);
    assert_string_equal(warnings, "");
    vb_scene_destroy(scene);
}

static void untidy_text_gives_the_same_triangle(void **state) {
    (void)state;
    static const char *const cases[] = {
        START VERTICES FACES(1) END TRIANGLE "3.0 0.0 1.0 2.0",
        "\xEF\xBB\xBF" START "made by hand\n" VERTICES FACES(1) END
        "\n2 0 0\r\n\r\ncomment here\n  0 3 0\r0 0 4\n\n3 0 1 2",
        START FACES(1) "element vertex 4\nproperty int Z\nproperty int Y\nproperty int X\n" END
                       "3 0 1 3\n0 0 2\n0 3 0\n9 9 9\n4 0 0\n",
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++)
        assert_triangle(load_text("a.ply", cases[i]));
}

static void append_number(buffer *file, size_t type, double value, bool big_endian) {
    union {
        int64_t whole;
        float single;
        double twice;
        char bytes[8];
    } number = {.whole = (int64_t)value};
    size_t size = (const size_t[]){1, 1, 2, 2, 4, 4, 4, 8}[type];
    if (type == 6)
        number.single = (float)value;
    if (type == 7)
        number.twice = value;
    for (size_t i = 0; i < size; i++)
        append_bytes(file, &number.bytes[big_endian ? size - 1 - i : i], 1);
}

static void every_type_is_read_in_both_orders_and_no_cut_is(void **state) {
    (void)state;
    static const char *const types[] = {"char", "uint8", "short", "ushort", "int32", "uint", "float", "double"};
    for (size_t i = 0; i < 2 * VB_COUNT_OF(types); i++) {
        const char *type = types[i / 2];
        buffer file = {0};
        append(&file,
               "ply\r\nformat binary_%s_endian 1.0\r\nelement vertex 3\r\n" XYZ(
                   "%s") "element face 1\n"
                         "property list %s %s vertex_index\nend_header\r\n",
               i % 2 ? "big" : "little", type, type, type, type, type);
        for (const char *digit = "2000300043012"; *digit; digit++)
            append_number(&file, i / 2, *digit - '0', i % 2);
        if (i == 5)
            assert_cuts_refused("cut.ply", file.items, file.count);
        write_buffer("a.ply", &file);
        assert_triangle(load_under(NULL, "a.ply"));
    }
    static const char text[] = START VERTICES FACES(1) END TRIANGLE "3 0 1 2";
    assert_cuts_refused("cut.ply", text, strlen(text));
}

static void a_large_far_cloud_keeps_its_order_and_precision(void **state) {
    (void)state;
    enum { POINTS = 140000 };
    buffer file = {0};
    append(&file, "ply\nformat binary_little_endian 1.0\nelement vertex %d\n" XYZ("double") END, POINTS);
    for (int i = 0; i < POINTS; i++)
        append_bytes(&file, (double[]){5e5 + i * 1e-4, 54e5 - i * 1e-4, 1}, sizeof(double[3]));
    write_buffer("far.ply", &file);
    vb_scene *scene = load_under(NULL, "far.ply");
    for (size_t i = 0; i < POINTS; i++)
        assert_corner(scene, 0, i, 5e5 + (double)i * 1e-4, 54e5 - (double)i * 1e-4, 1);
    vb_scene_destroy(scene);
}

static void colors_are_srgb_under_any_name_and_scale(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {RGB("uchar", ""), "255 188 0"},
        {RGB("uchar", "diffuse_"), "255.0 188.0 0.0"},
        {RGB("int", ""), "255 188 0"},
        {RGB("ushort", ""), "65535 48316 0"},
        {RGB("float", ""), "1 0.737255 0"},
        {RGB("float", ""), "255 188 0"},
        {"property uint rgb\n", "16759808"},
        {"property float rgb\n", "2.3485493e-38"},
        {"property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n", "9 0.841047 -9"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        buffer file = {0};
        append(&file, START "element vertex 1\n" XYZ("float") "%s" END "0 0 0 %s\n", cases[i][0], cases[i][1]);
        write_buffer("a.ply", &file);
        vb_scene *scene = load_under(NULL, "a.ply");
        assert_xyz(primitive_of(scene, 0)->colors, 1, 0.5029, 0);
        assert_true(primitive_of(scene, 0)->colors[3] == 1 && material_of(scene, 0)->base_color[0] == 1 && !*warnings);
        vb_scene_destroy(scene);
    }
}

static void faces_have_colors_unless_their_vertices_differ(void **state) {
    (void)state;
#define COLORED(last)                                                                                         \
    START VERTICES RGB("uchar", "") FACES(2) RGB("uchar", "") END "0 0 0 0 0 255\n1 0 0 0 0 255\n0 1 0 " last \
                                                                  "\n3 0 1 2 255 0 0\n3 0 1 2 0 255 0\n"
    vb_scene *scene = load_text("a.ply", COLORED("0 0 255"));
    assert_xyz(CORNER(scene, 0, colors, 4, 0), 1, 0, 0);
    assert_xyz(CORNER(scene, 0, colors, 4, 3), 0, 1, 0);
    vb_scene_destroy(scene);
    scene = load_text("a.ply", COLORED("0 0 0"));
    assert_xyz(CORNER(scene, 0, colors, 4, 3), 0, 0, 1);
    vb_scene_destroy(scene);
}

static void a_scan_keeps_its_textures_and_seams(void **state) {
    (void)state;
    save_texel("scan one.png", 1, 2, 3);
    save_texel("scan.png", 4, 5, 6);
    vb_scene *scene = load_text(
        "scan.ply", START
        "comment first\ncomment TextureFile scan one.png\ncomment TextureFile <this>.png\n" VERTICES RGB("uchar", "")
            FACES(4) "property list uchar float texcoord\nproperty int texnumber\n" END
                     "0 0 0 9 9 9\n1 0 0 9 9 9\n0 1 0 9 9 9\n"
                     "3 0 1 2 6 0 0 0 0 0 0 1\n3 0 1 2 6 .25 0 0 0 0 0 0\n3 0 1 2 6 .5 .25 0 0 0 0 0\n3 0 1 2 0 -1\n");
    assert_true(primitive_of(scene, 0)->colors && !primitive_of(scene, 1)->colors && !*warnings);
    assert_texel(scene, &material_of(scene, 1)->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\377");
    assert_texel(scene, &material_of(scene, 2)->textures[VB_TEXTURE_BASE_COLOR], "\4\5\6\377");
    assert_memory_equal(CORNER(scene, 1, uvs[0], 2, 0), ((float[]){0.25f, 1}), sizeof(float[2]));
    assert_memory_equal(CORNER(scene, 1, uvs[0], 2, 3), ((float[]){0.5f, 0.75f}), sizeof(float[2]));
    vb_scene_destroy(scene);
    assert_lists("scan.ply", "/scan one.png/scan.png");
    assert_int_equal(mkdir("inner", 0700), 0);
    scene = load_text("inner/a.ply", START "comment TextureFile ../scan.png\nelement vertex 1\n" XYZ(
                                         "float") "property float s\nproperty float t\n" END "0 0 0 0 0\n");
    assert_int_equal(scene->images.count, 0);
    assert_warned("lies outside");
    vb_scene_destroy(scene);
}

static void points_that_are_not_seen_renumber_no_others(void **state) {
    (void)state;
    vb_scene *scene =
        load_text("a.ply", START "element vertex 5\n" XYZ("float") END "nan 0 0\n1 0 0\n0 inf 0\n2 0 0\nnan nan nan\n");
    assert_int_equal(primitive_of(scene, 0)->triangle_count, 4);
    assert_memory_equal(primitive_of(scene, 0)->indices, ((uint32_t[]){1, 1, 1, 3}), sizeof(uint32_t[4]));
    assert_xyz(vb_scene_get_info(scene).lower, 1, 0, 0);
    vb_scene_destroy(scene);
}

static void strips_and_edges_are_drawn(void **state) {
    (void)state;
    vb_scene *scene = load_text(
        "a.ply", START
        "element vertex 4\n" XYZ("float") "element tristrips 2\nproperty list int int vertex_indices\n" END TRIANGLE
                                          "1 1 1\n8 0 1 2 3 -1 3 2 0\n4 1 1 2 3\n");
    assert_int_equal(primitive_of(scene, 0)->triangle_count, 4);
    assert_memory_equal(primitive_of(scene, 0)->indices, ((uint32_t[]){0, 1, 2, 2, 1, 3, 3, 2, 0, 2, 1, 3}),
                        sizeof(uint32_t[12]));
    vb_scene_destroy(scene);
    scene = load_text("a.ply", START VERTICES
                      "element edge 2\nproperty int vertex1\nproperty int vertex2\n" END TRIANGLE "0 1\n1 2\n");
    assert_int_equal(vb_scene_get_info(scene).lines, 2);
    vb_scene_destroy(scene);
}

static void what_is_left_out_is_named(void **state) {
    (void)state;
    vb_scene_destroy(load_text("a.ply", START "element vertex 1\n" XYZ(
                                            "float") "property float heat\nproperty list uchar int near\n"
                                                     "element polygon 1\nproperty list uchar int vertex_indices\n" END
                                                     "0 0 0 5 1 7 8\n3 0 1 2\n"));
    assert_warned("of each vertex, these are left out: heat, near");
    assert_warned("\"polygon\" is left out");
    assert_warned("more numbers than its header names");
}

static void bad_files_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {START VERTICES FACES(1) END TRIANGLE "4 0 1 2 7\n", "index 7 is out of range"},
        {START VERTICES FACES(1) END TRIANGLE "3 0 1 1.5\n", "index 1.5 is out of range"},
        {START "element vertex 4000000000\nproperty float x\n" END "1\n", "cut short"},
        {"ply\nelement vertex 1\nproperty\xC2\xA0"
         "float x\n",
         "line 3: a property"},
        {START VERTICES END TRIANGLE "0 0 1\n", "line 11: it has more elements"},
        {START VERTICES END "0 0 0\n1 x 0\n0 1 0\n", "line 9: a vertex needs"},
        {START VERTICES "element face 1\nproperty list uchar int corners\n" END TRIANGLE "3 0 1 2\n",
         "no list named vertex_indices"},
        {START "element vertex 1\nproperty float east\n" END "1\n", "named x and y"},
        {START "element vertex 1\n" XYZ("float") END "nan 0 0\n", "all of its points are NaN"},
    };
    assert_malformed("bad.ply", cases, VB_COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_text_gives_the_same_triangle),
        cmocka_unit_test(every_type_is_read_in_both_orders_and_no_cut_is),
        cmocka_unit_test(a_large_far_cloud_keeps_its_order_and_precision),
        cmocka_unit_test(colors_are_srgb_under_any_name_and_scale),
        cmocka_unit_test(faces_have_colors_unless_their_vertices_differ),
        cmocka_unit_test(a_scan_keeps_its_textures_and_seams),
        cmocka_unit_test(points_that_are_not_seen_renumber_no_others),
        cmocka_unit_test(strips_and_edges_are_drawn),
        cmocka_unit_test(what_is_left_out_is_named),
        cmocka_unit_test(bad_files_are_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
