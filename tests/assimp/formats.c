#include "base/scratch.h"

#include "assimp/import.h"
#include "base/file.h"
#include "scene/scene.h"

#include <sys/stat.h>

#define CORNERS "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
#define PLY_VERTICES "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES "element face 1\nproperty list uchar int vertex_indices\nend_header\n"

static char warnings[4096];

static void remember(void *user, vb_log_level level, const char *message) {
    (void)user;
    assert_int_not_equal(level, VB_LOG_ERROR);
    if (level == VB_LOG_WARNING)
        (void)snprintf(warnings, sizeof warnings, "%s", message);
}

static vb_scene *load_under(const char *root, const char *path) {
    vb_error error;
    *warnings = '\0';
    vb_scene *scene = vb_assimp_import(path, &(vb_load_options){.root = root, .callbacks.log = remember}, &error);
    assert_succeeds(scene, error);
    return scene;
}

static vb_scene *load_text(const char *path, const char *text) {
    write_text(path, text);
    return load_under(NULL, path);
}

static const vb_material *material_of(const vb_scene *scene, size_t primitive) {
    return &scene->materials.items[scene->primitives.items[primitive].data.material];
}

static void save_texel(const char *path, uint8_t red, uint8_t green, uint8_t blue) {
    vb_error error;
    assert_succeeds(vb_image_save(path, &(vb_image){1, 1, 3, VB_UINT8, (uint8_t[]){red, green, blue}}, &error), error);
}

static void assert_texel(const vb_scene *scene, const vb_texture *texture, const char *bytes) {
    assert_int_not_equal(texture->image, VB_NONE);
    assert_memory_equal(scene->images.items[texture->image].pixels, bytes, 4);
}

static void obj_keeps_objects_uvs_and_materials(void **state) {
    (void)state;
    write_text("a b.mtl", "\xEF\xBB\xBFnewmtl red\r\nKd 1 0.25 0\r\nNs 30\r\nd 0.5\r\n");
    vb_scene *scene =
        load_text("a.OBJ", "\xEF\xBB\xBFmtllib a b.mtl\r\n" CORNERS "vt 0 0.25\r\no wall\r\nusemtl red\r\n"
                           "f 1/1 2/1 3/1 4/1\r\no second\r\nf -4 -3 -2");
    assert_string_equal(warnings, "");
    assert_int_equal(vb_scene_get_info(scene).triangles, 3);
    assert_string_equal(scene->instances.items[0].name, "wall");
    assert_string_equal(scene->instances.items[1].name, "second");
    assert_true(scene->primitives.items[0].data.uvs[0][1] == 0.75f);
    const vb_material *red = material_of(scene, 0);
    assert_string_equal(red->name, "red");
    assert_memory_equal(red->base_color, ((float[]){1, 0.25f, 0, 0.5f}), sizeof red->base_color);
    assert_true(red->alpha_mode == VB_ALPHA_BLEND && red->two_sided && red->metallic == 0);
    assert_float_equal(red->roughness, 0.5, 1e-6);
    vb_scene_destroy(scene);
}

static void maps_are_found_and_packed(void **state) {
    (void)state;
    assert_int_equal(mkdir("library", 0700), 0);
    save_texel("library/color.png", 1, 2, 3);
    save_texel("hole.png", 9, 9, 9);
    save_texel("normal.png", 128, 128, 255);
    write_text("library/m.mtl", "newmtl leaf\nKd 0 0 0\nmap_Kd color.png\nmap_d C:\\Users\\someone\\hole.png\n"
                                "map_Bump -bm 1 normal.png\nmap_Pr hole.png\nnewmtl rough\nmap_Bump hole.png\n");
    vb_scene *scene =
        load_text("maps.obj", "mtllib library/m.mtl\n" CORNERS "usemtl leaf\nf 1 2 3\nusemtl rough\nf 1 2 4\n");
    assert_string_equal(warnings, "");
    const vb_material *leaf = material_of(scene, 0);
    assert_true(leaf->alpha_mode == VB_ALPHA_MASK && leaf->base_color[0] == 1 && leaf->roughness == 1);
    assert_texel(scene, &leaf->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\11");
    assert_texel(scene, &leaf->textures[VB_TEXTURE_NORMAL], "\200\200\377\377");
    assert_texel(scene, &leaf->textures[VB_TEXTURE_METALLIC_ROUGHNESS], "\377\11\377\377");
    assert_int_equal(material_of(scene, 1)->textures[VB_TEXTURE_NORMAL].image, VB_NONE);
    vb_scene_destroy(scene);
}

static void a_material_is_found_despite_spaces_or_is_warned_of(void **state) {
    (void)state;
    save_texel("wood.png", 1, 2, 3);
    write_text("wood.mtl", "newmtl old oak \t\nmap_Kd wood.png  \n");
    vb_scene *scene = load_text("wood.obj", "mtllib wood.mtl  \n" CORNERS "usemtl old oak \nf 1 2 3 4\n");
    assert_true(scene->images.count == 1 && !*warnings);
    vb_scene_destroy(scene);
    vb_scene_destroy(load_text("wood.obj", "mtllib wood.mtl\n" CORNERS "usemtl ash\nf 1 2 3\n"));
    assert_non_null(strstr(warnings, "has no \"ash\""));
    write_text("wood.mtl", "\xFF\xFEn");
    vb_scene_destroy(load_text("wood.obj", "mtllib wood.mtl\n" CORNERS "usemtl ash\nf 1 2 3\n"));
    assert_non_null(strstr(warnings, "wood.mtl: it is text in UTF-16"));
}

static void nothing_outside_the_root_is_read(void **state) {
    (void)state;
    assert_int_equal(mkdir("inner", 0700), 0);
    save_texel("outer.png", 1, 2, 3);
    write_text("outer.mtl", "newmtl m\nmap_Kd outer.png\n");
    write_text("inner/own.mtl", "newmtl m\nmap_Kd ../outer.png\n");
    assert_int_equal(symlink("../outer.mtl", "inner/link.mtl"), 0);
    static const char *const libraries[] = {"../outer.mtl", "own.mtl", "link.mtl"};
    for (size_t i = 0; i < VB_COUNT_OF(libraries); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "mtllib %s\n" CORNERS "usemtl m\nf 1 2 3\n", libraries[i]);
        vb_scene *scene = load_text("inner/a.obj", text);
        assert_non_null(strstr(warnings, "lies outside"));
        assert_int_equal(scene->images.count, 0);
        vb_scene_destroy(scene);
    }
    write_text("inner/a.obj", "mtllib ../outer.mtl\n" CORNERS "usemtl m\nf 1 2 3\n");
    vb_scene *scene = load_under(".", "inner/a.obj");
    assert_int_equal(scene->images.count, 1);
    vb_scene_destroy(scene);
}

static void ply_colors_are_srgb(void **state) {
    (void)state;
    vb_scene *scene =
        load_text("a.ply", PLY_VERTICES "property uchar red\nproperty uchar green\nproperty uchar blue\n" PLY_FACES
                                        "0 0 0 255 188 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n");
    const float *color = scene->primitives.items[0].data.colors;
    assert_true(color[0] == 1 && color[2] == 0 && color[3] == 1 && material_of(scene, 0)->base_color[0] == 1);
    assert_float_equal(color[1], 0.5029, 1e-4);
    vb_scene_destroy(scene);
}

static void points_and_lines_are_kept(void **state) {
    (void)state;
    vb_scene *scene = load_text("cloud.ply", PLY_VERTICES "end_header\n0 0 0\n1 0 0\nnan nan nan\n");
    assert_int_equal(vb_scene_get_info(scene).points, 2);
    vb_scene_destroy(scene);
    scene = load_text("mixed.obj", CORNERS "f 1 2 3\nl 1 2 3\np 4\n");
    vb_scene_info info = vb_scene_get_info(scene);
    assert_true(info.triangles == 1 && info.lines == 2 && info.points == 1);
    vb_scene_destroy(scene);
}

static void untidy_text_gives_the_same_triangle(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a.obj", "v 2 0 0 # one\r\n\r\n  v 0 3 0 1 1 1 1\r\n\tv 0 0 4\r\n\tf 1 2 3 # 4"},
        {"a.obj", "v 2 .0 .0\rv .5 3 0\rv 0 0 .4e1\rvt .5 .5\rvn -1.#IND -1.#IND -1.#IND\rf 1/1/1 2/1/1 3/1/1"},
        {"a.ply", PLY_VERTICES PLY_FACES "2 0 0\n0 3 0\n0.00000 0 4\n3 0 1 2"},
        {"a.stl", "SOLID\nFACET NORMAL -nan(ind) 0 0\nOUTER LOOP\nVERTEX 2 0 0\nVERTEX 0 3 0\nVERTEX 0 0 .4E1\n"
                  "ENDLOOP\nENDFACET\nENDSOLID"},
        {"a.ply", "\xEF\xBB\xBF" PLY_VERTICES PLY_FACES "\n2 0 0\r\n\r\n  0 3 0\n\n0 0 4\n\n3 0 1 2"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_text(cases[i][0], cases[i][1]);
        vb_scene_info info = vb_scene_get_info(scene);
        assert_true(info.triangles == 1 && info.upper[0] == 2 && info.upper[1] == 3 && info.upper[2] == 4);
        vb_scene_destroy(scene);
    }
}

static void a_ply_file_that_is_cut_anywhere_is_refused(void **state) {
    (void)state;
    static const char text[] = PLY_VERTICES PLY_FACES "2 0 0\n0 3 0\n0 0 4\n3 0 1 2";
    static const char binary[] =
        "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\n"
        "property uchar z\nelement face 1\nproperty list ushort uchar vertex_indices\nend_header\n"
        "\n\0\0"
        "\0\3\0"
        "\0\0\4"
        "\0\3\0\1\2";
    const vb_bytes files[] = {{(const uint8_t *)text, sizeof text - 1}, {(const uint8_t *)binary, sizeof binary - 1}};
    for (size_t i = 0; i < VB_COUNT_OF(files); i++) {
        for (size_t size = 0; size <= files[i].size; size++) {
            vb_error error;
            write_file("cut.ply", files[i].data, size);
            vb_scene *scene = vb_assimp_import("cut.ply", NULL, &error);
            assert_int_equal(scene != NULL, size == files[i].size);
            assert_true(scene ? vb_scene_get_info(scene).upper[2] == 4 : error.status == VB_ERROR_FORMAT);
            vb_scene_destroy(scene);
        }
    }
}

static void stl_loads_as_text_and_as_binary(void **state) {
    (void)state;
    write_text("text.stl", "solid s\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\n"
                           "endloop\nendfacet\nendsolid s\n");
    uint8_t binary[84 + 50] = {'s', 'o', 'l', 'i', 'd', [80] = 1}; // many binary files start as text ones do
    memcpy(binary + 84, (float[]){0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0}, 48);
    write_file("binary.stl", binary, sizeof binary);
    for (int i = 0; i < 2; i++) {
        vb_scene *scene = load_under(NULL, i ? "binary.stl" : "text.stl");
        vb_scene_info info = vb_scene_get_info(scene);
        assert_true(info.triangles == 1 && info.upper[0] == 2 && !*warnings);
        vb_scene_destroy(scene);
    }
}

// In inches, with Z up: one triangle, and the same again ten inches along X.
static const char fbx[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
    "GlobalSettings: {\nVersion: 1000\nProperties70: {\n"
    "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"UpAxisSign\", \"int\", \"Integer\", \"\",1\n"
    "P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\nP: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
    "P: \"CoordAxis\", \"int\", \"Integer\", \"\",0\nP: \"CoordAxisSign\", \"int\", \"Integer\", \"\",1\n"
    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n}\n}\n"
    "Objects: {\nGeometry: 1, \"Geometry::sail\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,10,0,0,0,0,100\n}\n"
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
    "Model: 2, \"Model::fore\", \"Mesh\" {\nVersion: 232\n}\n"
    "Model: 3, \"Model::aft\", \"Mesh\" {\nVersion: 232\nProperties70: {\n"
    "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",10,0,0\n}\n}\n}\n"
    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",3,0\nC: \"OO\",1,2\nC: \"OO\",1,3\n}\n";

static void fbx_comes_in_metres_with_y_up_and_shares_meshes(void **state) {
    (void)state;
    vb_scene *scene = load_text("boat.fbx", fbx);
    vb_scene_info info = vb_scene_get_info(scene);
    assert_true(info.instances == 2 && info.meshes == 1);
    assert_string_equal(scene->instances.items[1].name, "aft");
    assert_float_equal(info.upper[0], 0.508, 1e-6);
    assert_float_equal(info.upper[1], 2.54, 1e-6);
    vb_scene_destroy(scene);
}

static void bad_files_are_explained(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"bad.obj", "", "bad.obj: it is empty"},
        {"bad.obj", "# only a remark, but long enough\n", "no faces, lines or points"},
        {"bad.obj", CORNERS "f 1 2 9\n", "out of range"},
        {"bad.obj", "v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "NaN"},
        {"bad.obj", "\xFF\xFEv", "UTF-16"},
        {"bad.stl", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"bad.ply", PLY_VERTICES PLY_FACES "0 0 0\n1 0 0\n0 1 0\n4 0 1 2 7\n", "index 7 is out of range"},
        {"bad.obj", "v 0 0 0\n\nv 1 0\n", "line 3: a vertex is"},
        {"bad.ply", "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n1\n", "cut short"},
        {"bad.ply",
         "ply\nelement vertex 1\nproperty\xC2\xA0"
         "float x\n",
         "line 3: a property"},
        {"bad.obj", "v 0 0 0\nv 1x5 0 0\n", "line 2: a vertex is"},
        {"bad.obj", CORNERS "vt 0 0\nf 1/1 2/1 3/2\n", "line 6: index 2 is out of range for 1 UVs"},
        {"bad.obj", CORNERS "f 1 2 -5\n", "line 5: the corner \"-5\""},
        {"bad.obj", CORNERS "f 1 2 3\nf 1 3", "line 6: it is cut short"},
        {"bad.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n", "cut short"},
        {"bad.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0\n", "line 4: a vertex is"},
        {"bad.ply", PLY_VERTICES "end_header\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n", "line 11: it has more elements"},
        {"bad.ply", PLY_VERTICES "end_header\n0 0 0\n1 x 0\n0 1 0\n", "line 9: a vertex needs"},
        {"bad.ply",
         PLY_VERTICES "element face 1\nproperty list uchar int corners\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
         "no list named vertex_indices"},
        {"bad.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float east\nend_header\n1\n", "named x and y"},
        {"bad.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nendloop\nendfacet\nendsolid\n",
         "line 6: a facet must have three"},
        {"bad.fbx", "not a model", "bad.fbx: "},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_error error;
        write_text(cases[i][0], cases[i][1]);
        assert_null(vb_assimp_import(cases[i][0], NULL, &error));
        assert_error(&error, VB_ERROR_FORMAT, cases[i][2]);
    }
    static const uint8_t unfinished[64] = CORNERS "f 1 2 3\n";
    vb_error error;
    write_file("bad.obj", unfinished, sizeof unfinished);
    assert_null(vb_assimp_import("bad.obj", NULL, &error));
    assert_error(&error, VB_ERROR_FORMAT, "zeros from byte 40");
    write_text("bad.ply", PLY_VERTICES "element tristrips 2\nproperty list int int vertex_indices\nend_header\n"
                                       "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 1 0\n");
    assert_null(vb_assimp_import("bad.ply", NULL, &error));
    assert_error(&error, VB_ERROR_UNSUPPORTED, "triangle strips");
}

static void libraries_are_found_in_a_list_and_in_any_case(void **state) {
    (void)state;
    assert_int_equal(mkdir("Wood", 0700), 0);
    save_texel("Wood/Oak [1].PNG", 1, 2, 3);
    write_text("Wood/first one.mtl", "newmtl oak\nmap_Kd oak [1].png\n");
    write_text("Second.mtl", "newmtl red\nKd 1 0 0\n");
    vb_scene *scene = load_text("two.obj", "mtllib wood\\first one.MTL \t second.mtl # two\n" CORNERS
                                           "usemtl oak\nf 1 2 3\nusemtl red\nf 1 3 4\n");
    assert_string_equal(warnings, "");
    assert_texel(scene, &material_of(scene, 0)->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\377");
    assert_true(material_of(scene, 1)->base_color[0] == 1);
    vb_scene_destroy(scene);
    write_text("SECOND.mtl", "newmtl red\n");
    vb_scene_destroy(load_under(NULL, "two.obj"));
    assert_non_null(strstr(warnings, "several have it in other cases"));
}

static void list_name(void *user, const char *path) {
    size_t used = strlen(user);
    (void)snprintf((char *)user + used, 256 - used, "%s", strrchr(path, '/'));
}

static void files_are_listed_without_loading(void **state) {
    (void)state;
    write_text("skin.png", "not decoded");
    write_text("listed.mtl", "newmtl a\nmap_Kd missing.png\nnewmtl b\nmap_Kd skin.png\n");
    write_text("listed.obj", "mtllib listed.mtl\nf 7 8 9\n");
    write_text("listed.ply", "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 3\n"
                             "property float x\nproperty float y\n" PLY_FACES "0 0\n1 0\n0 1\n3 0 1 2\n");
    write_text("listed.stl", "solid");
    static const char *const cases[][2] = {
        {"listed.obj", "/listed.mtl/skin.png"}, {"listed.ply", "/skin.png"}, {"listed.stl", ""}};
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        char names[256] = "";
        vb_error error;
        assert_succeeds(vb_assimp_list_files(cases[i][0], &(vb_load_options){0}, list_name, names, &error), error);
        assert_string_equal(names, cases[i][1]);
    }
}

static void a_part_of_a_model_is_warned_of(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a.obj", CORNERS "f 1 2 3\n", "cut short: no face uses 1 of its 4 vertices"},
        {"a.obj", CORNERS "f 1 2 3 4\nv 5 5 5", "cut short: no face uses 1 of its 5 vertices"},
        {"a.obj", CORNERS, "drawn as points"},
        {"a.ply",
         PLY_VERTICES "element polygon 1\nproperty list uchar int vertex_indices\nend_header\n"
                      "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
         "\"polygon\" is left out"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene_destroy(load_text(cases[i][0], cases[i][1]));
        assert_non_null(strstr(warnings, cases[i][2]));
    }
    vb_scene_destroy(load_text("a.obj", CORNERS "l 1 -3\np 3 -1"));
    assert_string_equal(warnings, "");
}

static void each_object_keeps_its_own_faces(void **state) {
    (void)state;
    vb_scene *scene =
        load_text("a.obj", CORNERS "o a\ng all\nf 1 2 3\no b\ng all\nf 1 2 3\no c\nf 1 2 4\no b\nf 1 2 3\n");
    static const char *const names[] = {"all", "b", "c", "b"};
    assert_int_equal(scene->instances.count, VB_COUNT_OF(names));
    for (size_t i = 0; i < VB_COUNT_OF(names); i++) {
        assert_string_equal(scene->instances.items[i].name, names[i]);
        assert_int_equal(scene->primitives.items[i].data.triangle_count, 1);
    }
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_keeps_objects_uvs_and_materials),
        cmocka_unit_test(maps_are_found_and_packed),
        cmocka_unit_test(a_material_is_found_despite_spaces_or_is_warned_of),
        cmocka_unit_test(nothing_outside_the_root_is_read),
        cmocka_unit_test(ply_colors_are_srgb),
        cmocka_unit_test(points_and_lines_are_kept),
        cmocka_unit_test(untidy_text_gives_the_same_triangle),
        cmocka_unit_test(a_ply_file_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(stl_loads_as_text_and_as_binary),
        cmocka_unit_test(fbx_comes_in_metres_with_y_up_and_shares_meshes),
        cmocka_unit_test(bad_files_are_explained),
        cmocka_unit_test(libraries_are_found_in_a_list_and_in_any_case),
        cmocka_unit_test(files_are_listed_without_loading),
        cmocka_unit_test(a_part_of_a_model_is_warned_of),
        cmocka_unit_test(each_object_keeps_its_own_faces),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
