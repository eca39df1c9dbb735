#include "formats/archive.h"
#include "formats/load.h"

#define VERTICES \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1000' y='0' z='0'/><vertex x='0' y='2000' z='3000'/></vertices>"
#define MESH(triangles) "<mesh>" VERTICES "<triangles>" triangles "</triangles></mesh>"
#define TRIANGLE(more) "<triangle v1='0' v2='1' v3='2' " more "/>"
#define OBJECT "<object id='1' name='peg'>" MESH(TRIANGLE("")) "</object>"
#define MODEL(attributes, resources, items) \
    "<model " attributes "><resources>" resources "</resources><build>" items "</build></model>"
#define ITEM "<item objectid='1'/>"

static vb_bytes bytes_of(const char *text) {
    return (vb_bytes){(const uint8_t *)text, strlen(text)};
}

static void write_package(const char *model, const char *other_name, vb_bytes other) {
    vb_bytes package = make_package(bytes_of(model), other_name, other);
    keep_seed(model, strlen(model));
    write_file("a.3mf", package.data, package.size);
    vb_bytes_free(&package);
}

static vb_scene *load_model(const char *model) {
    write_package(model, NULL, (vb_bytes){0});
    return load_under(NULL, "a.3mf");
}

static void it_comes_in_metres_with_y_up(void **state) {
    (void)state;
    vb_scene *scene = load_model(MODEL("", OBJECT, ITEM));
    assert_corner(scene, 0, 2, 0, 3, -2);
    assert_string_equal(vb_draw_instance(scene, 0)->name, "peg");
    assert_string_equal(warnings, "");
    vb_scene_destroy(scene);
    scene = load_model(MODEL("unit='inch'", OBJECT, ITEM));
    assert_corner(scene, 0, 1, 25.4, 0, 0);
    vb_scene_destroy(scene);
    assert_lists("a.3mf", "");
}

static void components_share_meshes_and_may_lie_in_other_parts(void **state) {
    (void)state;
    write_package(MODEL("",
                        "<object id='1' name='pair'><components><component p:path='/3D/other.model' objectid='1'/>"
                        "<component p:path='/3D/other.model' objectid='1' transform='0 1 0 -1 0 0 0 0 1 5000 0 0'/>"
                        "</components></object>",
                        "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 0 0 7000'/>"),
                  "3D/other.model", bytes_of(MODEL("", OBJECT, ITEM)));
    vb_scene *scene = load_under(NULL, "a.3mf");
    assert_true(vb_scene_get_info(scene).instances == 2 && vb_scene_get_info(scene).meshes == 1);
    assert_string_equal(vb_draw_instance(scene, 1)->name, "pair");
    assert_corner(scene, 0, 1, 1, 7, 0);
    assert_corner(scene, 1, 1, 5, 7, -1);
    vb_scene_destroy(scene);
}

static void each_triangle_has_its_own_properties(void **state) {
    (void)state;
    vb_bytes picture;
    save_texel("skin.png", 1, 2, 3);
    assert_true(vb_file_read("skin.png", SIZE_MAX, &picture, NULL));
    write_package(MODEL("",
                        "<basematerials id='2'><base name='red' displaycolor='#FFBC00'/><base name='glass' "
                        "displaycolor='#0000FF80'/></basematerials>"
                        "<m:colorgroup id='3'><m:color color='#000000'/><m:color color='#00ff00'/></m:colorgroup>"
                        "<m:texture2d id='4' path='/skin.png' tilestyleu='mirror'/>"
                        "<m:texture2dgroup id='5' texid='4'><m:tex2coord u='0.5' v='0.25'/></m:texture2dgroup>"
                        "<m:multiproperties id='6' pids='2 5'><m:multi pindices='1'/></m:multiproperties>"
                        "<m:compositematerials id='7' matid='2' matindices='0 1'><m:composite values='.2 "
                        ".8'/></m:compositematerials>"
                        "<object id='1' pid='2' pindex='0'>" MESH(
                            TRIANGLE("") TRIANGLE("p1='1'") TRIANGLE("pid='3' p1='0' p3='1'") TRIANGLE("pid='5' p1='0'")
                                TRIANGLE("pid='6' p1='0'") TRIANGLE("pid='7' p1='0'") "<b:beamlattice/>") "</object>",
                        ITEM),
                  "skin.png", picture);
    vb_bytes_free(&picture);
    vb_scene *scene = load_under(NULL, "a.3mf");
    assert_xyz(CORNER(scene, 0, colors, 4, 1), 0, 0, 0);
    assert_xyz(CORNER(scene, 0, colors, 4, 2), 0, 1, 0);
    assert_xyz(material_of(scene, 1)->base_color, 1, 0.5029, 0);
    assert_true(material_of(scene, 2)->alpha_mode == VB_ALPHA_BLEND && primitive_of(scene, 2)->triangle_count == 2);
    const vb_texture *texture = &material_of(scene, 3)->textures[VB_TEXTURE_BASE_COLOR];
    assert_texel(scene, texture, "\1\2\3\377");
    assert_true(texture->sampler.wrap_u == VB_WRAP_MIRROR && CORNER(scene, 3, uvs[0], 2, 5)[1] == 0.75f);
    assert_warned("<beamlattice> is left out");
    vb_scene_destroy(scene);
}

static vb_scene *load_project(const char *model, const char *name, const char *settings) {
    write_package(model, name, bytes_of(settings));
    return load_under(NULL, "a.3mf");
}

static void a_slicers_aids_among_components_are_not_drawn(void **state) {
    (void)state;
#define COMPONENT(x) "<component objectid='1' transform='1 0 0 0 1 0 0 0 1 " x " 0 0'/>"
#define PART(kind, extruder) "<part id='1' subtype='" kind "'><metadata key='extruder' value='" extruder "'/></part>"
    static const char model[] =
        MODEL("", OBJECT "<object id='2'>" COMPONENT("1000") COMPONENT("2000") COMPONENT("3000") "</object>",
              "<item objectid='2'/>");
    static const char *const cases[][2] = {
        {PART("modifier_part", "0") PART("normal_part", "1") PART("support_blocker", "1"), NULL},
        {PART("support_enforcer", "1") PART("normal_part", "1") PART("negative_part", "1"), "negative volumes"},
        {PART("modifier_part", "2") PART("normal_part", "1") PART("modifier_part", "0"), "its filaments"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        buffer settings = {0};
        append(&settings, "<config><object id='2'>%s</object></config>", cases[i][0]);
        vb_scene *scene = load_project(model, "Metadata/model_settings.config", settings.items);
        assert_int_equal(vb_scene_get_info(scene).instances, 1);
        assert_corner(scene, 0, 0, 2, 0, 0);
        if (cases[i][1])
            assert_warned(cases[i][1]);
        else
            assert_string_equal(warnings, "");
        vb_scene_destroy(scene);
        free(settings.items);
    }
    vb_scene *scene = load_project(model, "Metadata/model_settings.config",
                                   "<config><object id='2'><part id='7' subtype='modifier_part'/></object></config>");
    assert_int_equal(vb_scene_get_info(scene).instances, 3); // since its first component is another object
    vb_scene_destroy(scene);
    scene = load_project(model, "Metadata/model_settings.config", "<config><object id='2'>");
    assert_int_equal(vb_scene_get_info(scene).instances, 3);
    assert_warned("modifiers may be drawn as solids");
    vb_scene_destroy(scene);
}

static void a_slicers_aids_among_triangles_are_not_drawn(void **state) {
    (void)state;
#define VOLUME(first, last, kind) \
    "<volume firstid='" first "' lastid='" last "'><metadata key='volume_type' value='" kind "'/></volume>"
    static const char model[] = MODEL(
        "",
        "<object id='1'>" MESH(TRIANGLE("") TRIANGLE("") "<triangle v1='1' v2='2' v3='0'/>" TRIANGLE("")) "</object>",
        ITEM);
    static const char settings[] = "<config><object id='1'>" VOLUME("0", "1", "ParameterModifier")
        VOLUME("2", "2", "ModelPart") VOLUME("3", "3", "SupportBlocker") "</object></config>";
    vb_scene *scene = load_project(model, "Metadata/Slic3r_PE_model.config", settings);
    assert_int_equal(vb_scene_get_info(scene).triangles, 1);
    assert_corner(scene, 0, 0, 1, 0, 0);
    assert_string_equal(warnings, "");
    vb_scene_destroy(scene);
}

static void bad_files_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<model>", "not valid XML"},
        {MODEL("unit='ell'", OBJECT, ITEM), "\"ell\", is none of 3MF's"},
        {MODEL("", "<object id='1'><components><component objectid='1'/></components></object>", ITEM),
         "no object before this"},
        {MODEL("", "<object id='1'>" MESH("<triangle v1='0' v2='1' v3='3'/>") "</object>", ITEM),
         "index 3 is out of range"},
        {MODEL("", "<colorgroup id='2'/><object id='1'>" MESH(TRIANGLE("pid='2' p1='0'")) "</object>", ITEM),
         "0 properties"},
        {MODEL("", OBJECT, "<item objectid='1' p:path='/gone.model'/>"), "holds no \"/gone.model\""},
        {MODEL("", OBJECT, "<item objectid='1' transform='1 0 0'/>"), "twelve numbers"},
        {MODEL("", OBJECT, ""), "no faces"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        write_package(cases[i][0], NULL, (vb_bytes){0});
        assert_refused("a.3mf", VB_ERROR_FORMAT, cases[i][1]);
    }
    write_text("a.3mf", MODEL("", OBJECT, ITEM));
    assert_refused("a.3mf", VB_ERROR_FORMAT, "not a ZIP file");
}

static void components_that_multiply_are_refused_before_they_do(void **state) {
    (void)state;
    buffer model = {0};
    append(&model, "<model><resources>" OBJECT);
    for (int i = 1; i < 40; i++)
        append(&model, "<object id='%d'><component objectid='%d'/><component objectid='%d'/></object>", i + 1, i, i);
    write_package(model.items, NULL, (vb_bytes){0});
    free(model.items);
    assert_refused("a.3mf", VB_ERROR_LIMIT, "instances");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_in_metres_with_y_up),
        cmocka_unit_test(components_share_meshes_and_may_lie_in_other_parts),
        cmocka_unit_test(each_triangle_has_its_own_properties),
        cmocka_unit_test(a_slicers_aids_among_components_are_not_drawn),
        cmocka_unit_test(a_slicers_aids_among_triangles_are_not_drawn),
        cmocka_unit_test(bad_files_are_explained),
        cmocka_unit_test(components_that_multiply_are_refused_before_they_do),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
