// Materials, textures, and the layers that give corners their attributes.
#include "fbx/document.h"

#include <sys/stat.h>

#define LAYER(name, mapping, reference, body)                                                                    \
    "LayerElement" name ": 0 {\nMappingInformationType: \"" mapping "\"\nReferenceInformationType: \"" reference \
    "\"\n" body "}\n"
#define MATERIAL(id, properties) OBJECT("Material", id, "", PROPERTIES(properties))
#define TEXTURE(file, properties) OBJECT("Texture", 4, "", "RelativeFilename: \"" file "\"\n" PROPERTIES(properties))
#define PAINTED OO(2, 0) OO(1, 2) OO(3, 2) OP(4, 3, "DiffuseColor")

static void layers_are_mapped_in_every_way(void **state) {
    (void)state;
    vb_scene *scene =
        load_fbx(OBJECT("Geometry", 1, "Mesh",
                        ARRAY("Vertices", 12, "0,0,0,1,0,0,1,1,0,0,1,0") ARRAY("PolygonVertexIndex", 6, "0,1,-3,0,2,-4")
                            LAYER("Normal", "ByPolygon", "Direct", ARRAY("Normals", 6, "0,0,1,0,0.6,0.8"))
                                LAYER("Color", "ByVertice", "IndexToDirect",
                                      ARRAY("Colors", 8, "1,0,0,0,0,0,1,0") ARRAY("ColorIndex", 4, "0,0,0,1"))
                                    LAYER("UV", "ByPolygonVertex", "IndexToDirect",
                                          ARRAY("UV", 4, "0,0,0.5,0.25") ARRAY("UVIndex", 6, "0,0,-1,1,0,0"))
                                        LAYER("Material", "ByPolygon", "IndexToDirect", ARRAY("Materials", 2, "1,0")))
                     MODEL(2, "") MODEL(5, "") MATERIAL(3, P("DiffuseColor", "1,0.5,0") P("DiffuseFactor", "0.5"))
                         MATERIAL(4, ""),
                 OO(2, 0) OO(1, 2) OO(3, 2) OO(4, 2) OO(5, 0) OO(1, 5) OO(4, 5) OO(4, 5));
    assert_xyz(material_of(scene, 0)->base_color, 0.5, 0.25, 0);
    assert_xyz(CORNER(scene, 0, normals, 3, 0), 0, 0.6, 0.8);
    assert_xyz(CORNER(scene, 0, colors, 4, 2), 0, 0, 1);
    assert_true(CORNER(scene, 0, uvs[0], 2, 0)[1] == 0.75f && CORNER(scene, 1, uvs[0], 2, 0)[1] == 1);
    assert_string_equal(material_of(scene, 2)->name, "n4"); // an instance has materials of its own
    assert_int_equal(primitive_of(scene, 2)->triangle_count, 2);
    vb_scene_destroy(scene);
}

static void factors_become_gltf(void **state) {
    (void)state;
#define LOOK(properties) TRIANGLE("") MODEL(2, "") MATERIAL(3, properties)
    static const struct {
        const char *objects;
        vb_vec3 roughness_metallic_alpha;
    } cases[] = {
        {LOOK(P("ShininessExponent", "30") P("ReflectionFactor", "0.5")), {0.5, 0, 1}},
        {LOOK(P("TransparentColor", "1,1,1") P("TransparencyFactor", "0.25")), {0.6, 0, 0.75}},
        {LOOK(P("TransparentColor", "1,1,1") P("Opacity", "0.5")), {0.6, 0, 0.5}},
        {LOOK(P("Maya|specularRoughness", "0.2") P("Maya|metalness", "1") P("Shininess", "30")), {0.2, 1, 1}},
        {LOOK(P("3dsMax|Parameters|roughness", "0.2") P("3dsMax|Parameters|roughness_inv", "1")), {0.8, 0, 1}},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_fbx(cases[i].objects, PAINTED);
        const vb_material *got = material_of(scene, 0);
        assert_near((vb_vec3){got->roughness, got->metallic, got->base_color[3]}, cases[i].roughness_metallic_alpha,
                    1e-6);
        vb_scene_destroy(scene);
    }
    vb_scene *scene =
        load_text("a.fbx", "FBXHeaderExtension: {\nFBXVersion: 7400\nCreator: \"Blender\"\n}\nObjects: {\n" LOOK(
                               P("Shininess", "49") P("ReflectionFactor", "0.5")) "}\nConnections: {\n" PAINTED "}\n");
    assert_xyz(((float[]){material_of(scene, 0)->roughness, material_of(scene, 0)->metallic, 0}), 0.3, 0.5, 0);
    vb_scene_destroy(scene);
}

static void a_texture_chooses_its_uvs_and_moves_them(void **state) {
    (void)state;
#define UV_SET(name, uv) LAYER("UV", "AllSame", "Direct", "Name: \"" name "\"\n" ARRAY("UV", 2, uv))
    save_texel("skin.png", 1, 2, 3);
    vb_scene *scene =
        load_fbx(TRIANGLE(UV_SET("a", "0,0") UV_SET("b", "0,0") UV_SET("c", "0.5,0.25")) MODEL(2, "") MATERIAL(3, "")
                     TEXTURE("D:\\art\\skin.png", P("UVSet", "\"c\"") P("Scaling", "2,4,1") P("Rotation", "0,0,90")
                                                      P("Translation", "3,0,0") P("WrapModeV", "1")),
                 PAINTED);
    const vb_texture *texture = &material_of(scene, 0)->textures[VB_TEXTURE_BASE_COLOR];
    assert_texel(scene, texture, "\1\2\3\377");
    assert_true(texture->sampler.wrap_u == VB_WRAP_REPEAT && texture->sampler.wrap_v == VB_WRAP_CLAMP);
    // With V up, it is scaled to (1, 1), turned to (-1, 1), and shifted to (2, 1).
    const float *uv = CORNER(scene, 0, uvs[texture->uv_set], 2, 0);
    float u = uv[0] * texture->scale[0], v = uv[1] * texture->scale[1], c = cosf(texture->rotation),
          s = sinf(texture->rotation);
    assert_xyz(((float[]){c * u + s * v + texture->offset[0], c * v - s * u + texture->offset[1], 0}), 2, 0, 0);
    vb_scene_destroy(scene);
    assert_lists("a.fbx", "/skin.png");
}

static void a_texture_is_embedded_or_under_the_root(void **state) {
    (void)state;
    // A TGA file of one texel.
    vb_scene *scene =
        load_fbx(LOOK("") TEXTURE("a.tga", "")
                     OBJECT("Video", 5, "Clip",
                            "RelativeFilename: \"a.tga\"\nContent: ,\n\"AAACAAAAAAAAA\",\n\"AAAAQABABgAAwIB\"\n"),
                 PAINTED);
    assert_texel(scene, &material_of(scene, 0)->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\377");
    vb_scene_destroy(scene);
    assert_lists("a.fbx", "");
    save_texel("outer.png", 1, 2, 3);
    assert_int_equal(mkdir("inner", 0700), 0);
    write_fbx("inner/a.fbx", "", LOOK("") TEXTURE("..\\outer.png", ""), PAINTED);
    scene = load_under(NULL, "inner/a.fbx");
    assert_int_equal(scene->images.count, 0);
    assert_warned("lies outside");
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_are_mapped_in_every_way),
        cmocka_unit_test(factors_become_gltf),
        cmocka_unit_test(a_texture_chooses_its_uvs_and_moves_them),
        cmocka_unit_test(a_texture_is_embedded_or_under_the_root),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
