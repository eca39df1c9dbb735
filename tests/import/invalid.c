// Each wrong value gets one message, with its place and cause.
#include "document.h"

typedef struct fault {
    const char *path, *value, *words;
} fault;

static void assert_faults(document *doc, const fault *faults, size_t count, vb_status status) {
    for (size_t i = 0; i < count; i++) {
        document_reset(doc);
        set(doc, PRIMITIVE "indices", "%d",
            add_accessor(doc, (const uint8_t[]){0, 1, 2}, 3, "SCALAR", VB_COMPONENT_UINT8));
        set(doc, "materials/0/normalTexture/index", "%d", add_texture(doc, 0));
        set(doc, PRIMITIVE "material", "0");
        set(doc, "textures/0/sampler", "0");
        set(doc, "samplers", "[{}]");
        set(doc, "extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
        set(doc, "nodes/0/extensions/KHR_lights_punctual/light", "0");
        set(doc, faults[i].path, "%s", faults[i].value);
        assert_refused(doc, status, faults[i].words);
    }
}

static void wrong_values_are_named(void **state) {
    static const fault faults[] = {
        {"scene", "1", "scene.glb: \"scene\" is 1, which is out of range: the file has 1"},
        {"scenes/0/nodes", "[0, 1]", "scenes[0].nodes: item 1 is out of range"},
        {"nodes/1", "7", "nodes: item 1 must be an object"},
        {"nodes/0/mesh", "-1", "nodes[0]: \"mesh\" is -1"},
        {"nodes/0/mesh", "0.5", "nodes[0]: \"mesh\" is 0.5"},
        {"nodes/0/mesh", "'0'", "nodes[0]: \"mesh\" must be a number"},
        {"nodes/0/camera", "0", "nodes[0]: \"camera\" is 0"},
        {"nodes/0/skin", "0", "nodes[0]: \"skin\" is 0"},
        {"nodes/0/scale", "[1, 1]", "nodes[0]: \"scale\" must be 3 numbers"},
        {"nodes/0/rotation", "[0, null, 0, 1]", "nodes[0]: \"rotation\" must be 4 numbers"},
        {"nodes/0/scale", "[1e300, 1, 1]", "nodes[0]: the transform is NaN, infinite or too large"},
        {"nodes/0/children", "[0]", "nodes[0]: it is its own ancestor"},
        {"nodes", "[{}, {'children': [0, 2]}, {'children': [1]}]", "the nodes form a cycle"},
        {"nodes", "[{'children': [2]}, {'children': [2]}, {}]",
         "nodes[2]: it is a child of both nodes[0] and nodes[1]"},
        {PRIMITIVE "mode", "7", "meshes[0].primitives[0]: \"mode\" has the unknown value 7"},
        {PRIMITIVE "material", "1", "meshes[0].primitives[0]: \"material\" is 1"},
        {PRIMITIVE "attributes/NORMAL", "2", "primitives[0].attributes: \"NORMAL\" is 2"},
        {PRIMITIVE "attributes/TANGENT", "0", "accessors[0]: its type, VEC3, does not suit TANGENT"},
        {PRIMITIVE "extensions/KHR_draco_mesh_compression", "{'bufferView': 0, 'attributes': {}}",
         "primitives[0]: its Draco data is damaged"},
        {"accessors/0/count", "2", "accessors[1]: index 2 is out of range for 2 vertices"},
        {"accessors/0/count", "4", "accessors[0]: its 4 elements end at byte 48, past the 36 of bufferViews[0]"},
        {"accessors/0/count", "4000000000", "accessors[0]: its 4000000000 elements end at byte 48000000000"},
        {"accessors/0/count", "1e18", "accessors[0]: \"count\" is 1e+18"},
        {"accessors/0/count", "null", "accessors[0]: \"count\" is missing"},
        {"accessors/0/byteOffset", "4", "accessors[0]: its 3 elements end at byte 40"},
        {"accessors/0/type", "'VEC5'", "accessors[0]: \"type\" has the unknown value \"VEC5\""},
        {"accessors/0/componentType", "5124", "accessors[0]: \"componentType\" has the unknown value 5124"},
        {"accessors/1/componentType", "5120", "accessors[1]: indices must be unsigned integers"},
        {"accessors/0/sparse", "{'count': 4}", "accessors[0].sparse: its count is greater"},
        {"accessors/0/sparse",
         "{'count': 3, 'indices': {'bufferView': 1, 'componentType': 5121}, 'values': {'bufferView': 1}}",
         "accessors[0].sparse.values: its 3 elements end at byte 36"},
        {"bufferViews/0/byteStride", "8", "accessors[0]: the byteStride of bufferViews[0], 8, does not suit"},
        {"bufferViews/0/byteOffset", "1000", "bufferViews[0]: it ends at byte 1036"},
        {"bufferViews/0/buffer", "1", "bufferViews[0]: \"buffer\" is 1"},
        {"buffers/0/byteLength", "1000", "buffers[0]: the data is truncated"},
        {"materials/0/alphaMode", "'mask'", "materials[0]: \"alphaMode\" has the unknown value \"mask\""},
        {"materials/0/doubleSided", "1", "materials[0]: \"doubleSided\" must be true or false"},
        {"materials/0/normalTexture/index", "1", "materials[0].normalTexture: \"index\" is 1"},
        {"textures/0/source", "1", "textures[0]: \"source\" is 1"},
        {"samplers/0/wrapT", "1", "samplers[0]: \"wrapT\" has the unknown value 1"},
        {"samplers/0/minFilter", "1", "samplers[0]: \"minFilter\" has the unknown value 1"},
        {"images/0", "{}", "images[0]: \"uri\" is missing"},
        {"images/0/bufferView", "0", "images[0]: not a PNG"},
        {"extensions/KHR_lights_punctual/lights/0/intensity", "-1", "KHR_lights_punctual.lights[0]: a light's colour"},
    };
    assert_faults(*state, faults, VB_COUNT_OF(faults), VB_ERROR_FORMAT);
}

static void unsupported_files_are_named(void **state) {
    static const fault faults[] = {
        {"asset/version", "'1.0'", "this is glTF 1.0"},
        {"asset/version", "'3.0'", "asset: the version is 3"},
        {"asset/minVersion", "'2.1'", "asset: minVersion is 2.1"},
        {"extensionsRequired", "['KHR_materials_unlit', 'ACME_fur']",
         "extensionsRequired: visbuf does not support ACME_fur"},
    };
    assert_faults(*state, faults, VB_COUNT_OF(faults), VB_ERROR_UNSUPPORTED);
}

static void bad_vertices_are_named(void **state) {
    document *doc = *state;
    set(doc, PRIMITIVE "attributes/NORMAL", "%d", add_floats(doc, (const float[12]){[10] = NAN}, 4, "VEC3"));
    assert_refused(doc, VB_ERROR_FORMAT, "attributes: NORMAL has 4 elements, but the primitive has 3 vertices");
    set(doc, PRIMITIVE "attributes", "{'POSITION': 1}");
    set(doc, PRIMITIVE "indices", "%d", add_accessor(doc, (const uint8_t[]){1, 2, 3}, 3, "SCALAR", VB_COMPONENT_UINT8));
    assert_refused(doc, VB_ERROR_FORMAT, "accessors[1]: position 3 is NaN or infinite");
}

// Makes the list that many copies of its first item.
static void repeat(json_t *list, int count) {
    for (int i = 1; i < count; i++)
        json_array_append(list, json_array_get(list, 0));
}

static json_t *first_of(const json_t *object, const char *key) {
    return json_array_get(json_object_get(object, key), 0);
}

// None of these is allocated before it is refused.
static void absurd_counts_are_refused(void **state) {
    static const fault faults[] = {
        {"accessors/0/count", "5000000000", "accessors[0]: its count is 5000000000"},
        {"accessors/0", "{'count': 4000000000, 'type': 'VEC3', 'componentType': 5126}",
         "with no bufferView the limit is 16777216"},
    };
    document *doc = *state;
    assert_faults(doc, faults, VB_COUNT_OF(faults), VB_ERROR_LIMIT);

    document_reset(doc);
    set(doc, "accessors/1", "{'count': 16777217, 'type': 'VEC3', 'componentType': 5126}");
    set(doc, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "1");
    assert_refused(doc, VB_ERROR_LIMIT, "nodes[0]: a scene holds at most 16777216 draws");

    document_reset(doc);
    set(doc, "accessors/1", "{'count': 4000000000, 'type': 'SCALAR', 'componentType': 5125}");
    set(doc, "meshes/0/primitives/0", "{'attributes': {'POSITION': 0}, 'indices': 1, 'mode': 5}");
    assert_refused(doc, VB_ERROR_LIMIT, "triangles, and the limit is 2147483648");

    // 16 GB in each of 10,000 primitives.
    set(doc, PRIMITIVE "mode", "4");
    repeat(json_object_get(first_of(doc->json, "meshes"), "primitives"), 10000);
    assert_refused(doc, VB_ERROR_LIMIT, "would not fit in this machine's memory");
}

// Each asks for terabytes, in pieces that would fit one by one.
static void a_small_file_cannot_fill_the_memory(void **state) {
    static const char large[] = "{'count': 16777215, 'type': 'VEC3', 'componentType': 5126}";
    document *doc = *state;
    set(doc, "accessors/1", large);
    set(doc, "accessors/2", "{'count': 16777215, 'type': 'SCALAR', 'componentType': 5126}");
    set(doc, "animations", "[{'samplers': [{'input': 2, 'output': 1}], 'channels': [{'sampler': 0}]}]");
    repeat(json_object_get(first_of(doc->json, "animations"), "channels"), 20000);
    assert_refused(doc, VB_ERROR_LIMIT, "animations[0]: the decoded scene would not fit");

    document_reset(doc);
    set(doc, "accessors/1", large);
    set(doc, "meshes/0/primitives/0", "{'attributes': {'POSITION': 1}, 'targets': [{'POSITION': 1}]}");
    repeat(json_object_get(first_of(first_of(doc->json, "meshes"), "primitives"), "targets"), 20000);
    assert_refused(doc, VB_ERROR_LIMIT, "targets: the decoded scene would not fit");

    document_reset(doc);
    vb_bytes png = png_file(0);
    memcpy((uint8_t *)png.data + 16, (uint8_t[]){0, 0, 64, 0, 0, 0, 64, 0}, 8); // 16384 x 16384
    set(doc, "images", "[{'bufferView': %d}]", add_view(doc, png.data, png.size));
    vb_bytes_free(&png);
    repeat(json_object_get(doc->json, "images"), 5000);
    for (int i = 0; i < 5000; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "textures/%d", i);
        set(doc, path, "{'source': %d}", i);
        (void)snprintf(path, sizeof path, "materials/%d", i);
        set(doc, path, "{'emissiveTexture': {'index': %d}}", i);
        (void)snprintf(path, sizeof path, "meshes/0/primitives/%d", i);
        set(doc, path, "{'attributes': {'POSITION': 0}, 'material': %d}", i);
    }
    assert_refused(doc, VB_ERROR_LIMIT, "would not fit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(wrong_values_are_named),
        document_test(unsupported_files_are_named),
        document_test(bad_vertices_are_named),
        document_test(absurd_counts_are_refused),
        document_test(a_small_file_cannot_fill_the_memory),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
