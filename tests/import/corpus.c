// Files from real exporters.
#include "base/file.h"
#include "import/import.h"
#include "scene/scene.h"
#include "support/test.h"

static vb_scene *load(const char *name) {
    vb_error error;
    vb_scene *scene = vb_import_file(corpus_file(name), NULL, &error);
    assert_succeeds(scene, error);
    return scene;
}

// What the refusal of this file says, or NULL if it must load.
static const char *expected_refusal(const char *name) {
    static const char *const refusals[][2] = {{"Compatibility_04", "minVersion is 2.1"},
                                              {"Compatibility_05", "FAKE_materials_quantumRendering"}};
    for (size_t i = 0; i < VB_COUNT_OF(refusals); i++)
        if (strstr(name, refusals[i][0]))
            return refusals[i][1];
    return NULL;
}

static void check_file(const char *name, uint64_t triangles) {
    if (expected_refusal(name)) {
        vb_error error;
        assert_null(vb_import_file(corpus_file(name), NULL, &error));
        assert_error(&error, VB_ERROR_UNSUPPORTED, expected_refusal(name));
        return;
    }
    vb_scene *scene = load(name);
    uint64_t found = vb_scene_get_info(scene).triangles;
    vb_scene_destroy(scene);
    if (found != triangles)
        fail_msg("%s has %zu triangles, not %zu", name, (size_t)found, (size_t)triangles);
}

static void every_file_has_its_listed_triangles(void **state) {
    (void)state;
    FILE *index = fopen(corpus_file("INDEX.tsv"), "r");
    assert_non_null(index);
    int files = 0;
    for (char line[4096]; index && fgets(line, sizeof line, index);) {
        char *rest = line, *columns[4]; // path, bytes, triangles, triangles in the scene
        for (size_t i = 0; i < VB_COUNT_OF(columns); i++)
            columns[i] = strsep(&rest, "\t");
        if (columns[3] && (vb_path_has_extension(columns[0], ".gltf") || vb_path_has_extension(columns[0], ".glb"))) {
            check_file(columns[0], strtoull(columns[3], NULL, 10));
            files++;
        }
    }
    assert_true(index && fclose(index) == 0 && files > 100);
}

// Means over the surface, which do not depend on the order of triangles or vertices.
typedef struct surface {
    double area, facing; // the second is the cosine between stored and geometric normals
    vb_vec3 centroid, uv;
} surface;

static void add_triangle(surface *sum, const vb_primitive *primitive, size_t triangle, const vb_transform *transform) {
    const uint32_t *indices = primitive->indices + triangle * 3;
    vb_vec3 corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = vb_transform_point(transform, VB_VEC3(primitive->positions + (size_t)indices[i] * 3));
    vb_vec3 face = vb_cross(vb_sub(corners[1], corners[0]), vb_sub(corners[2], corners[0]));
    double share = vb_length(face) / 6;
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = indices[i];
        sum->area += share;
        sum->centroid = vb_add(sum->centroid, vb_scale(corners[i], share));
        if (primitive->normals)
            sum->facing +=
                vb_dot(face,
                       vb_normalize(vb_transform_direction(transform, VB_VEC3(primitive->normals + vertex * 3)))) /
                6;
        if (primitive->uvs[0])
            sum->uv =
                vb_add(sum->uv,
                       vb_scale((vb_vec3){primitive->uvs[0][vertex * 2], primitive->uvs[0][vertex * 2 + 1], 0}, share));
    }
}

static surface measure(const char *name) {
    vb_scene *scene = load(name);
    surface sum = {0};
    for (size_t i = 0; i < scene->draws.count; i++) {
        vb_scene_draw draw = scene->draws.items[i];
        const vb_primitive *primitive = &scene->primitives.items[draw.primitive].data;
        for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++)
            add_triangle(&sum, primitive, triangle, &scene->instances.items[draw.instance].transform);
    }
    vb_scene_destroy(scene);
    return (surface){sum.area, sum.facing / sum.area, vb_scale(sum.centroid, 1 / sum.area),
                     vb_scale(sum.uv, 1 / sum.area)};
}

static void other_encodings_give_the_same_surface(void **state) {
    (void)state;
    static const struct {
        const char *plain, *other;
        bool same_uvs; // quantised UVs are scaled by a texture transform
    } pairs[] = {
        {"khronos/Duck/glTF/Duck.gltf", "khronos/Duck/glTF-Draco/Duck.gltf", true},
        {"khronos/Duck/glTF/Duck.gltf", "khronos/Duck/glTF-Embedded/Duck.gltf", true},
        {"khronos/Duck/glTF/Duck.gltf", "khronos/Duck/glTF-Quantized/Duck.gltf", false},
        {"khronos/CesiumMan/glTF-Binary/CesiumMan.glb", "khronos/CesiumMan/glTF-Draco/CesiumMan.gltf", true},
        {"khronos/MorphPrimitivesTest/glTF-Binary/MorphPrimitivesTest.glb",
         "khronos/MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf", true},
    };
    for (size_t i = 0; i < VB_COUNT_OF(pairs); i++) {
        surface plain = measure(pairs[i].plain), other = measure(pairs[i].other);
        assert_double_equal(other.area / plain.area, 1, 0.005);
        assert_double_equal(other.facing, plain.facing, 0.005);
        assert_true(plain.facing > 0.9);
        assert_true(vb_length(vb_sub(other.centroid, plain.centroid)) < 0.002 * sqrt(plain.area));
        assert_true(!pairs[i].same_uvs || vb_length(vb_sub(other.uv, plain.uv)) < 0.002);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_has_its_listed_triangles),
        cmocka_unit_test(other_encodings_give_the_same_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
