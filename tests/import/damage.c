// Truncated and mutated files, and failing allocations: a consistent scene or an error, and under the sanitizers no
// leak.
#include "document.h"

// A little of everything, so that damage reaches every reader.
static void enrich(document *doc) {
    add_accessor(doc, (const uint16_t[]){2, 1, 2, 1}, 4, "SCALAR", VB_COMPONENT_UINT16);
    add_floats(doc, (const float[]){0, 0, 1, 0, 0, 0, 0, 1, 0}, 3, "VEC3");
    add_accessor(doc, (const uint8_t[12]){1, 0, 0, 0, 1, 1}, 3, "VEC4", VB_COMPONENT_UINT8);
    add_floats(doc, (const float[32]){1, [5] = 1, [10] = 1, [16] = 1, [21] = 1, [26] = 1}, 2, "MAT4");
    add_texture(doc, 9);
    set(doc, "accessors/0/sparse",
        "{'count': 1, 'indices': {'bufferView': 1, 'componentType': 5123}, 'values': {'bufferView': 2}}");
    set(doc, "meshes/0",
        "{'name': 'm', 'weights': [0.5], 'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 2, 'TANGENT': 3,"
        " 'COLOR_0': 3, 'JOINTS_0': 3, 'WEIGHTS_0': 3}, 'indices': 1, 'mode': 5, 'material': 0, 'targets': "
        "[{'POSITION': 2}]},"
        " {'attributes': {'POSITION': 0}, 'extensions': {'KHR_materials_variants': {'mappings': [{'material': 0, "
        "'variants': [0]}]}}},"
        " {'attributes': {'POSITION': 0}}]}");
    set(doc, "materials/0",
        "{'alphaMode': 'MASK', 'emissiveFactor': [1, 1, 1], 'normalTexture': {'index': 0, 'texCoord': 2,"
        " 'extensions': {'KHR_texture_transform': {'scale': [2, 2]}}}}");
    set(doc, "textures/0/sampler", "0");
    set(doc, "samplers", "[{'wrapS': 33071}]");
    set(doc, "skins", "[{'joints': [1, 2], 'inverseBindMatrices': 4}]");
    set(doc, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
    set(doc, "extensions",
        "{'KHR_lights_punctual': {'lights': [{'type': 'spot', 'spot': {'outerConeAngle': 1}}]},"
        " 'KHR_materials_variants': {'variants': [{'name': 'v'}]}}");
    set(doc, "nodes",
        "[{'mesh': 0, 'skin': 0, 'name': 'n', 'children': [1, 2]},"
        " {'camera': 0, 'rotation': [0, 1, 0, 1], 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
        " {'mesh': 0, 'scale': [1, 2, 3], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 2, "
        "'ROTATION': 3}}}}]");
    add_floats(doc, (const float[]){0, 1, 2}, 3, "SCALAR");
    set(doc, "animations",
        "[{'name': 'a', 'samplers': [{'input': 5, 'output': 3, 'interpolation': 'LINEAR'}, {'input': 5, 'output': 5}],"
        " 'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'rotation'}},"
        " {'sampler': 1, 'target': {'node': 0, 'path': 'weights'}}]}]");
    doc->options.variant = "v";
    assert_int_equal(vb_scene_get_info(load(doc)).triangles, 16);
}

static void assert_every_prefix_fails(document *doc, const char *path, const char *scene_path) {
    vb_bytes whole;
    assert_succeeds(try_file(doc, scene_path) && vb_file_read(path, SIZE_MAX, &whole, &doc->error), doc->error);
    for (size_t size = 0; size < whole.size; size++) {
        write_file(path, whole.data, size);
        assert_false(try_file(doc, scene_path));
        assert_int_equal(doc->error.status, VB_ERROR_FORMAT);
    }
    write_file(path, whole.data, whole.size);
    vb_bytes_free(&whole);
}

static void truncation_at_any_length_is_an_error(void **state) {
    document *doc = *state;
    enrich(doc);
    assert_every_prefix_fails(doc, "scene.glb", "scene.glb");
    write_gltf(doc, "scene.gltf", "data.bin");
    write_file("data.bin", doc->binary.items, doc->binary.count);
    assert_every_prefix_fails(doc, "scene.gltf", "scene.gltf");
    assert_every_prefix_fails(doc, "data.bin", "scene.gltf");
}

static void changed_bytes_are_survived(void **state) {
    document *doc = *state;
    enrich(doc);
    uint64_t seed = 4;
    int loaded = 0;
    for (int round = 0; round < 2000; round++) {
        vb_bytes file = glb_file(doc);
        double first = round % 4 ? (double)(file.size - doc->binary.count) : 0; // mostly in the binary chunk
        for (int i = 0; i < 3; i++)
            ((uint8_t *)file.data)[(size_t)random_between(&seed, first, (double)file.size)] =
                (uint8_t)random_between(&seed, 0, 256);
        write_file("scene.glb", file.data, file.size);
        vb_bytes_free(&file);
        loaded += try_file(doc, "scene.glb");
    }
    assert_true(loaded > 200 && loaded < 1800);
}

// Puts each odd value in place of each member and item under `parent` in turn. Returns how many of those files loaded.
static int replace_each_value(document *doc, json_t *parent, const json_t *odd_values) {
    int loaded = 0;
    void *member = json_object_iter(parent);
    for (size_t item = 0; member || item < json_array_size(parent); item++) {
        json_t *original = json_incref(member ? json_object_iter_value(member) : json_array_get(parent, item));
        for (size_t i = 0; i <= json_array_size(odd_values); i++) {
            json_t *value = i < json_array_size(odd_values) ? json_array_get(odd_values, i) : original;
            assert_int_equal(member ? json_object_iter_set(parent, member, value) : json_array_set(parent, item, value),
                             0);
            loaded += value != original && try_glb(doc);
        }
        loaded += replace_each_value(doc, original, odd_values);
        json_decref(original);
        member = member ? json_object_iter_next(parent, member) : NULL;
    }
    return loaded;
}

static void any_value_anywhere_is_survived(void **state) {
    document *doc = *state;
    enrich(doc);
    json_t *odd_values =
        json_loads("[null, true, \"\", [], {}, -1, 0, 1, 2, 3, 0.5, 5121, 4294967295, 1e300, -1e-300]", 0, NULL);
    int loaded = replace_each_value(doc, doc->json, odd_values);
    json_decref(odd_values);
    assert_true(loaded > 200); // so the changes were not all stopped by one early check
    assert_int_equal(vb_scene_get_info(load(doc)).triangles, 16);
}

// The linker sends our own allocations here. The one that brings this to zero fails.
static atomic_long allocations_left;

void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return --allocations_left == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return --allocations_left == 0 ? NULL : __real_realloc(block, size);
}

static void each_failed_allocation_is_reported(void **state) {
    document *doc = *state;
    enrich(doc);
    write_gltf(doc, "scene.gltf", "data.bin");
    write_file("data.bin", doc->binary.items, doc->binary.count);
    long failures = 0;
    for (;; failures++) {
        allocations_left = failures + 1;
        vb_scene *scene = vb_import_file("scene.gltf", &doc->options, &doc->error);
        vb_scene_destroy(scene);
        if (allocations_left > 0)
            break;
        assert_null(scene);
        assert_error(&doc->error, VB_ERROR_MEMORY, "out of host memory");
    }
    allocations_left = 0;
    assert_true(failures > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(truncation_at_any_length_is_an_error),
        document_test(changed_bytes_are_survived),
        document_test(any_value_anywhere_is_survived),
        document_test(each_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
