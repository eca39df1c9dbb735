// OBJ's material libraries, and what all formats share: maps, and the rule on which files may be read.
#include "formats/load.h"

#include <sys/stat.h>

#define SQUARE "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"

// Of a square with the material that the text describes.
static vb_scene *load_material(const char *text) {
    char library[512];
    (void)snprintf(library, sizeof library, "newmtl m\n%s\n", text);
    write_text("a.mtl", library);
    return load_text("a.obj", "mtllib a.mtl\n" SQUARE "usemtl m\nf 1 2 3 4\n");
}

static void factors_become_gltf(void **state) {
    (void)state;
    static const struct {
        const char *text;
        float color[3], alpha, roughness;
    } cases[] = {
        {"Kd 1 0.25 0\nNs 30\nd 0.5", {1, 0.25f, 0}, 0.5f, 0.5f},
        {"KD 0.5\nTr 0.25\nPr 0.3\nNs 30", {0.5f, 0.5f, 0.5f}, 0.75f, 0.3f},
        {"kd 255 51 0 # bytes\nd -halo 0.4\nTr 1", {1, 0.2f, 0}, 0.4f, 1},
        {"d 0", {0.6f, 0.6f, 0.6f}, 1, 1},
        {"Kd 0 0 0\nKe 1 1 1\nmap_Kd gone.png\nmap_Ke gone.png", {0.6f, 0.6f, 0.6f}, 1, 1},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_material(cases[i].text);
        const vb_material *material = material_of(scene, 0);
        assert_near(VB_VEC3(material->base_color), VB_VEC3(cases[i].color), 1e-6);
        assert_float_equal(material->base_color[3], cases[i].alpha, 1e-6);
        assert_int_equal(material->alpha_mode, cases[i].alpha < 1 ? VB_ALPHA_BLEND : VB_ALPHA_OPAQUE);
        assert_float_equal(material->roughness, cases[i].roughness, 1e-6);
        assert_true(material->metallic == 0 && material->emissive[0] == 0);
        vb_scene_destroy(scene);
    }
    vb_scene_destroy(load_material("Kd spectral oak.rfl\nmap_Ks shine.png"));
    assert_warned("\"Kd spectral oak.rfl\" is left out");
    assert_warned("map_Ks maps are left out");
}

static void maps_are_found_and_packed(void **state) {
    (void)state;
    assert_int_equal(mkdir("library", 0700), 0);
    save_texel("library/color.png", 1, 2, 3);
    save_texel("hole.png", 9, 9, 9);
    save_texel("normal.png", 128, 128, 255);
    write_text("library/m.mtl", "newmtl leaf\nKd 0 0 0\nmap_Kd color.png\nmap_d C:\\Users\\someone\\hole.png\n"
                                "map_Bump -bm 0.5 normal.png\nmap_Pr hole.png\nnewmtl rough\nmap_Bump hole.png\n");
    vb_scene *scene =
        load_text("maps.obj", SQUARE "usemtl leaf\nf 1 2 3\nusemtl rough\nf 1 2 4\nmtllib library/m.mtl\n");
    assert_string_equal(warnings, "maps.obj: its height maps are left out\n");
    const vb_material *leaf = material_of(scene, 0);
    assert_true(leaf->alpha_mode == VB_ALPHA_MASK && leaf->base_color[0] == 1 && leaf->normal_scale == 0.5f);
    assert_texel(scene, &leaf->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\11");
    assert_texel(scene, &leaf->textures[VB_TEXTURE_NORMAL], "\200\200\377\377");
    assert_texel(scene, &leaf->textures[VB_TEXTURE_METALLIC_ROUGHNESS], "\377\11\377\377");
    assert_int_equal(material_of(scene, 1)->textures[VB_TEXTURE_NORMAL].image, VB_NONE);
    vb_scene_destroy(scene);
}

static void a_map_has_options_and_any_name(void **state) {
    (void)state;
    save_texel("-2 Map #1.png", 1, 2, 3);
    static const char *const cases[] = {
        "map_Kd -s 2 3 1 -o 0.5 0.25 0 -clamp on \"-2 Map #1.png\"",
        "MAP_KD -blendu off -s 2 3 -o .5 .25 -mm 0 1 -clamp on -2 Map #1.png # a remark",
        "map_Kd -2 Map #1.png -clamp on -s 2 3 -o 0.5 0.25",
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_material(cases[i]);
        const vb_texture *texture = &material_of(scene, 0)->textures[VB_TEXTURE_BASE_COLOR];
        assert_texel(scene, texture, "\1\2\3\377");
        assert_true(texture->scale[0] == 2 && texture->scale[1] == 3 && texture->sampler.wrap_v == VB_WRAP_CLAMP);
        assert_true(texture->offset[0] == 0.5f && texture->offset[1] + 3 == 0.75f); // V is down
        vb_scene_destroy(scene);
    }
}

static void steep_alpha_masks_and_level_alpha_blends(void **state) {
    (void)state;
    static const struct {
        uint8_t alphas[4];
        vb_alpha_mode mode;
    } cases[] = {{{0, 100, 255, 255}, VB_ALPHA_MASK}, {{100, 100, 255, 255}, VB_ALPHA_BLEND}, {{0}, VB_ALPHA_OPAQUE}};
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        uint8_t texels[16] = {0};
        for (size_t x = 0; x < 4; x++)
            texels[4 * x + 3] = cases[i].alphas[x];
        assert_true(vb_image_save("alpha.png", &(vb_image){4, 1, 4, VB_UINT8, texels}, NULL));
        vb_scene *scene = load_material("map_Kd alpha.png");
        assert_int_equal(material_of(scene, 0)->alpha_mode, cases[i].mode);
        vb_scene_destroy(scene);
    }
}

static void a_material_is_found_despite_spaces_or_is_warned_of(void **state) {
    (void)state;
    save_texel("wood.png", 1, 2, 3);
    write_text("wood.mtl", "newmtl old oak \t\nmap_Kd wood.png  \n");
    vb_scene *scene = load_text("wood.obj", "mtllib wood.mtl  \n" SQUARE "usemtl old oak \nf 1 2 3 4\n");
    assert_true(scene->images.count == 1 && !*warnings);
    vb_scene_destroy(scene);
    vb_scene_destroy(load_text("wood.obj", "mtllib wood.mtl\n" SQUARE "usemtl ash\nf 1 2 3\n"));
    assert_warned("has no \"ash\"");
    write_text("wood.mtl", "\xFF\xFEn");
    vb_scene_destroy(load_under(NULL, "wood.obj"));
    assert_warned("wood.mtl: it is text in UTF-16");
}

static void libraries_are_found_in_a_list_and_in_any_case(void **state) {
    (void)state;
    assert_int_equal(mkdir("Wood", 0700), 0);
    save_texel("Wood/Oak [1].PNG", 1, 2, 3);
    write_text("Wood/first one.mtl", "newmtl oak\nmap_Kd oak [1].png\n");
    write_text("Second.mtl", "newmtl red\nKd 1 0 0\n");
    vb_scene *scene = load_text("two.obj", "mtllib wood\\first one.MTL \t second.mtl # two\n" SQUARE
                                           "usemtl oak\nf 1 2 3\nusemtl red\nf 1 3 4\n");
    assert_string_equal(warnings, "");
    assert_texel(scene, &material_of(scene, 0)->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\377");
    assert_true(material_of(scene, 1)->base_color[0] == 1);
    vb_scene_destroy(scene);
    write_text("SECOND.mtl", "newmtl red\n");
    vb_scene_destroy(load_under(NULL, "two.obj"));
    assert_warned("several have it in other cases");
}

static void nothing_outside_the_root_is_read(void **state) {
    (void)state;
    assert_int_equal(mkdir("inner", 0700), 0);
    save_texel("outer.png", 1, 2, 3);
    write_text("outer.mtl", "newmtl m\nmap_Kd outer.png\n");
    write_text("inner/own.mtl", "newmtl m\nmap_Kd ../outer.png\n");
    assert_int_equal(symlink("../outer.mtl", "inner/link.mtl"), 0);
    static const char *const libraries[] = {"own.mtl", "link.mtl", "../outer.mtl"};
    for (size_t i = 0; i < VB_COUNT_OF(libraries); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "mtllib %s\n" SQUARE "usemtl m\nf 1 2 3\n", libraries[i]);
        vb_scene *scene = load_text("inner/a.obj", text);
        assert_warned("lies outside");
        assert_int_equal(scene->images.count, 0);
        vb_scene_destroy(scene);
    }
    vb_scene *scene = load_under(".", "inner/a.obj");
    assert_int_equal(scene->images.count, 1);
    vb_scene_destroy(scene);
}

static void files_are_listed_without_loading(void **state) {
    (void)state;
    write_text("skin.png", "not decoded");
    write_text("listed.mtl", "newmtl a\nmap_Kd missing.png\nnewmtl b\nmap_Kd skin.png\n");
    write_text("listed.obj", "mtllib listed.mtl\nf 7 8 9\n");
    assert_lists("listed.obj", "/listed.mtl/skin.png");
}

static void a_gazebo_models_textures_are_found_under_the_root(void **state) {
    (void)state;
    static const char *const folders[] = {"desk", "desk/meshes", "desk/materials", "desk/materials/textures"};
    for (size_t i = 0; i < VB_COUNT_OF(folders); i++)
        assert_int_equal(mkdir(folders[i], 0700), 0);
    save_texel("desk/materials/textures/oak.png", 1, 2, 3);
    write_text("desk/meshes/a.mtl", "newmtl m\nmap_Kd oak.png\n");
    vb_scene *scene =
        load_text("desk/meshes/a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    assert_int_equal(vb_scene_get_info(scene).images, 0);
    assert_warned("oak.png");
    vb_scene_destroy(scene);
    scene = load_under("desk", "desk/meshes/a.obj");
    assert_texel(scene, &material_of(scene, 0)->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\377");
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_become_gltf),
        cmocka_unit_test(maps_are_found_and_packed),
        cmocka_unit_test(a_map_has_options_and_any_name),
        cmocka_unit_test(steep_alpha_masks_and_level_alpha_blends),
        cmocka_unit_test(a_material_is_found_despite_spaces_or_is_warned_of),
        cmocka_unit_test(libraries_are_found_in_a_list_and_in_any_case),
        cmocka_unit_test(nothing_outside_the_root_is_read),
        cmocka_unit_test(files_are_listed_without_loading),
        cmocka_unit_test(a_gazebo_models_textures_are_found_under_the_root),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
