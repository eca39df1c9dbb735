// Accessors, topology, compression and the repair of attributes.
#include "document.h"

#include <meshoptimizer.h>

static void every_component_type_is_read(void **state) {
    static const int8_t bytes[] = {-128, -127, 0, 1, 64, 127};
    static const uint8_t unsigned_bytes[] = {0, 1, 51, 128, 254, 255};
    static const int16_t shorts[] = {-32768, -32767, 0, 1, 300, 32767};
    static const uint16_t unsigned_shorts[] = {0, 1, 13107, 32768, 65534, 65535};
    static const uint32_t words[] = {0, 1, 2, 3, 70000, 0x80000000};
    static const struct {
        const void *data;
        vb_component_type type;
        float values[6], greatest;
    } cases[] = {
        {bytes, VB_COMPONENT_INT8, {-128, -127, 0, 1, 64, 127}, 127},
        {unsigned_bytes, VB_COMPONENT_UINT8, {0, 1, 51, 128, 254, 255}, 255},
        {shorts, VB_COMPONENT_INT16, {-32768, -32767, 0, 1, 300, 32767}, 32767},
        {unsigned_shorts, VB_COMPONENT_UINT16, {0, 1, 13107, 32768, 65534, 65535}, 65535},
        {words, VB_COMPONENT_UINT32, {0, 1, 2, 3, 70000, 0x1p31f}, 0x1p32f},
    };
    document *doc = *state;
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        document_reset(doc);
        set(doc, PRIMITIVE "attributes/TEXCOORD_0", "%d", add_accessor(doc, cases[i].data, 3, "VEC2", cases[i].type));
        set(doc, PRIMITIVE "attributes/TEXCOORD_1", "%d", add_accessor(doc, cases[i].data, 3, "VEC2", cases[i].type));
        set(doc, "accessors/2/normalized", "true");
        const vb_primitive *primitive = load_primitive(doc);
        assert_floats(primitive->uvs[0], cases[i].values, 6);
        for (size_t c = 0; c < 6; c++)
            assert_values(&primitive->uvs[1][c], fmaxf(cases[i].values[c] / cases[i].greatest, -1));
    }
}

static void every_index_type_is_read(void **state) {
    const void *indices[] = {(const uint8_t[]){2, 0, 1}, (const uint16_t[]){2, 0, 1}, (const uint32_t[]){2, 0, 1}};
    const vb_component_type types[] = {VB_COMPONENT_UINT8, VB_COMPONENT_UINT16, VB_COMPONENT_UINT32};
    for (size_t i = 0; i < 3; i++) {
        set(*state, PRIMITIVE "indices", "%d", add_accessor(*state, indices[i], 3, "SCALAR", types[i]));
        assert_memory_equal(load_primitive(*state)->indices, indices[2], 12);
    }
}

static void colours_get_an_alpha(void **state) {
    document *doc = *state;
    const uint8_t colors[] = {255, 0, 51, 0, 255, 0, 0, 0, 255, 51, 51, 51};
    set(doc, PRIMITIVE "attributes/COLOR_0", "%d", add_accessor(doc, colors, 3, "VEC3", VB_COMPONENT_UINT8));
    assert_values(load_primitive(doc)->colors, 1, 0, 0.2f, 1, 0, 1, 0, 1, 0, 0, 1, 1);
    set(doc, PRIMITIVE "attributes/COLOR_0", "%d", add_accessor(doc, colors, 3, "VEC4", VB_COMPONENT_UINT8));
    assert_values(load_primitive(doc)->colors, 1, 0, 0.2f, 0, 1, 0, 0, 0, 1, 0.2f, 0.2f, 0.2f);
}

static void interleaved_and_unaligned_data_is_read(void **state) {
    document *doc = *state;
    const float vertices[3][6] = {{1, 2, 3, -1, 10, 11}, {4, 5, 6, -1, 12, 13}, {7, 8, 9, -1, 14, 15}};
    uint8_t shifted[1 + sizeof vertices] = {0};
    memcpy(shifted + 1, vertices, sizeof vertices);
    add_view(doc, shifted, sizeof shifted);
    set(doc, "bufferViews/1/byteStride", "24");
    set(doc, "accessors",
        "[{'bufferView': 1, 'byteOffset': 1, 'count': 3.0, 'type': 'VEC3', 'componentType': 5126},"
        " {'bufferView': 1, 'byteOffset': 17, 'count': 3, 'type': 'VEC2', 'componentType': 5126}]");
    set(doc, PRIMITIVE "attributes/TEXCOORD_0", "1");
    const vb_primitive *primitive = load_primitive(doc);
    assert_values(primitive->positions, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assert_values(primitive->uvs[0], 10, 11, 12, 13, 14, 15);
}

static void sparse_values_replace_stored_ones_or_zeros(void **state) {
    document *doc = *state;
    add_view(doc, (const uint16_t[]){9, 0, 2}, 6);
    add_view(doc, (const float[]){-1, 5, 6, 7, 8, 9, 10}, 28);
    set(doc, "accessors/0/sparse",
        "{'count': 2, 'indices': {'bufferView': 1, 'byteOffset': 2, 'componentType': 5123},"
        " 'values': {'bufferView': 2, 'byteOffset': 4}}");
    assert_values(load_primitive(doc)->positions, 5, 6, 7, 1, 0, 0, 8, 9, 10);
    set(doc, "accessors/0/bufferView", "null");
    assert_values(load_primitive(doc)->positions, 5, 6, 7, 0, 0, 0, 8, 9, 10);

    set(doc, PRIMITIVE "indices", "%d", add_accessor(doc, (const uint8_t[]){1, 2, 2}, 3, "SCALAR", VB_COMPONENT_UINT8));
    assert_values(load_primitive(doc)->positions, 0, 0, 0, 8, 9, 10);
    set(doc, "accessors/0/sparse/indices/byteOffset", "0");
    assert_refused(doc, VB_ERROR_FORMAT, "accessors[0].sparse: index 9 is out of range");
}

// Vertex i lies at x = i.
static void use_numbered_vertices(document *doc, size_t count) {
    float *positions = vb_alloc(count, sizeof(float[3]), &doc->error);
    assert_succeeds(positions, doc->error);
    for (size_t i = 0; i < count; i++)
        positions[i * 3] = (float)i;
    set(doc, PRIMITIVE "attributes/POSITION", "%d", add_floats(doc, positions, count, "VEC3"));
    free(positions);
}

static void assert_corners(const vb_primitive *primitive, const uint32_t *corners, size_t triangles) {
    assert_int_equal(primitive->triangle_count, triangles);
    for (size_t i = 0; i < triangles * 3; i++)
        assert_true(primitive->positions[(size_t)primitive->indices[i] * 3] == (float)corners[i]);
}

static void strips_and_fans_become_lists(void **state) {
    document *doc = *state;
    use_numbered_vertices(doc, 5);
    assert_corners(load_primitive(doc), (const uint32_t[]){0, 1, 2}, 1);
    set(doc, PRIMITIVE "mode", "5");
    assert_corners(load_primitive(doc), (const uint32_t[]){0, 1, 2, 1, 3, 2, 2, 3, 4}, 3);
    set(doc, PRIMITIVE "mode", "6");
    assert_corners(load_primitive(doc), (const uint32_t[]){1, 2, 0, 2, 3, 0, 3, 4, 0}, 3);
    set(doc, PRIMITIVE "indices", "%d",
        add_accessor(doc, (const uint8_t[]){4, 3, 1, 0}, 4, "SCALAR", VB_COMPONENT_UINT8));
    assert_corners(load_primitive(doc), (const uint32_t[]){3, 1, 4, 1, 0, 4}, 2);
    set(doc, PRIMITIVE "mode", "5");
    assert_corners(load_primitive(doc), (const uint32_t[]){4, 3, 1, 3, 0, 1}, 2);
}

// Large enough for an accessor to be converted in several jobs.
static void only_used_vertices_are_kept(void **state) {
    enum { VERTICES = 700000, TRIANGLES = 200000 };
    static uint32_t indices[TRIANGLES * 3];
    static bool used[VERTICES];
    document *doc = *state;
    uint64_t seed = 3;
    uint32_t distinct = 0;
    for (size_t i = 0; i < VB_COUNT_OF(indices); i++) {
        indices[i] = (uint32_t)random_between(&seed, 1001, VERTICES);
        distinct += !used[indices[i]];
        used[indices[i]] = true;
    }
    use_numbered_vertices(doc, VERTICES);
    set(doc, PRIMITIVE "indices", "%d",
        add_accessor(doc, indices, VB_COUNT_OF(indices), "SCALAR", VB_COMPONENT_UINT32));
    const vb_primitive *primitive = load_primitive(doc);
    assert_int_equal(primitive->vertex_count, distinct);
    assert_corners(primitive, indices, TRIANGLES);
}

static void every_mode_of_points_and_lines_becomes_a_list(void **state) {
    static const struct {
        vb_topology topology;
        uint32_t count, indices[6];
    } modes[] = {{VB_POINTS, 3, {2, 0, 1}},
                 {VB_LINES, 1, {1, 0}},
                 {VB_LINES, 3, {2, 0, 0, 1, 1, 2}},
                 {VB_LINES, 2, {2, 0, 0, 1}}};
    document *doc = *state;
    set(doc, PRIMITIVE "indices", "%d", add_accessor(doc, (const uint8_t[]){2, 0, 1}, 3, "SCALAR", VB_COMPONENT_UINT8));
    for (int mode = 0; mode < 4; mode++) {
        set(doc, PRIMITIVE "mode", "%d", mode);
        const vb_primitive *primitive = load_primitive(doc);
        assert_int_equal(primitive->topology, modes[mode].topology);
        assert_int_equal(primitive->triangle_count, modes[mode].count);
        assert_memory_equal(primitive->indices, modes[mode].indices, vb_index_count(primitive) * sizeof(uint32_t));
        vb_scene_info info = vb_scene_get_info(doc->scene);
        assert_true(info.triangles == 0 && (mode ? info.lines : info.points) == modes[mode].count && !doc->warnings);
    }
}

static void bad_normals_are_repaired_or_dropped(void **state) {
    document *doc = *state;
    set(doc, PRIMITIVE "attributes/NORMAL", "%d",
        add_floats(doc, (const float[]){0, 0, 0, NAN, 0, 1, 0, 3, 4}, 3, "VEC3"));
    assert_values(load_primitive(doc)->normals, 0, 0, 1, 0, 0, 1, 0, 0.6f, 0.8f);
    assert_int_equal(doc->warnings, 1);
    set(doc, PRIMITIVE "attributes/NORMAL", "%d", add_floats(doc, (const float[9]){INFINITY}, 3, "VEC3"));
    assert_null(load_primitive(doc)->normals);
}

static void bad_tangents_and_uvs_are_repaired_or_dropped(void **state) {
    document *doc = *state;
    const float tangents[] = {2, 0, 0, -1, 0, 1, 0, 0, NAN, 0, 0, NAN};
    set(doc, PRIMITIVE "attributes/TANGENT", "%d", add_floats(doc, tangents, 3, "VEC4"));
    assert_null(load_primitive(doc)->tangents); // there are no normals yet
    set(doc, PRIMITIVE "attributes/NORMAL", "%d",
        add_floats(doc, (const float[]){0, 0, 1, 0, 0, 1, 0, 0, 1}, 3, "VEC3"));
    assert_values(load_primitive(doc)->tangents, 1, 0, 0, -1, 0, 1, 0, 1, 1, 0, 0, 1);
    set(doc, PRIMITIVE "attributes/TANGENT", "%d", add_floats(doc, (const float[12]){1, 0, 0, 1}, 3, "VEC4"));
    assert_null(load_primitive(doc)->tangents);
    set(doc, PRIMITIVE "attributes/TEXCOORD_0", "%d",
        add_floats(doc, (const float[]){1, NAN, 2, 3, INFINITY, 4}, 3, "VEC2"));
    assert_values(load_primitive(doc)->uvs[0], 1, 0, 2, 3, 0, 4);
}

// Adds a compressed view whose fallback is buffers[1], which has no data.
static int add_meshopt_view(document *doc, const uint8_t *encoded, size_t size, const char *members, size_t count,
                            size_t stride) {
    size_t offset = doc->binary.count;
    int view = add_view(doc, encoded, size);
    char path[32];
    (void)snprintf(path, sizeof path, "bufferViews/%d", view);
    set(doc, "buffers/1", "{'byteLength': 1000}");
    set(doc, path,
        "{'buffer': 1, 'byteLength': %zu, 'extensions': {'%s_meshopt_compression': {'buffer': 0, 'byteOffset': %zu,"
        " 'byteLength': %zu, 'count': %zu, 'byteStride': %zu, %s}}}",
        count * stride, view % 2 ? "EXT" : "KHR", offset, size, count, stride, members);
    return view;
}

static void meshopt_views_are_decoded(void **state) {
    document *doc = *state;
    uint8_t filtered[36], encoded[1024];
    meshopt_encodeFilterExp(filtered, 3, 12, 20, (const float[]){1, 2, 3, 4, 5, 6, 7, 8, 9}, meshopt_EncodeExpSeparate);
    size_t size = meshopt_encodeVertexBuffer(encoded, sizeof encoded, filtered, 3, 12);
    set(doc, "accessors/0/bufferView", "%d",
        add_meshopt_view(doc, encoded, size, "'mode': 'ATTRIBUTES', 'filter': 'EXPONENTIAL'", 3, 12));
    meshopt_encodeFilterColor(filtered, 3, 4, 8, (const float[]){1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0});
    size = meshopt_encodeVertexBuffer(encoded, sizeof encoded, filtered, 3, 4);
    set(doc, "accessors/1", "{'bufferView': %d, 'count': 3, 'type': 'VEC4', 'componentType': 5121, 'normalized': true}",
        add_meshopt_view(doc, encoded, size, "'mode': 'ATTRIBUTES', 'filter': 'COLOR'", 3, 4));
    size = meshopt_encodeIndexSequence(encoded, sizeof encoded, (const unsigned[]){2, 1, 0}, 3);
    set(doc, "accessors/2", "{'bufferView': %d, 'count': 3, 'type': 'SCALAR', 'componentType': 5123}",
        add_meshopt_view(doc, encoded, size, "'mode': 'INDICES'", 3, 2));
    set(doc, "meshes/0/primitives/0", "{'attributes': {'POSITION': 0, 'COLOR_0': 1}, 'indices': 2}");

    const vb_primitive *primitive = load_primitive(doc);
    assert_values(primitive->positions, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assert_values(primitive->colors, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0);
    assert_memory_equal(primitive->indices, ((const uint32_t[]){2, 1, 0}), 12);

    set(doc, "bufferViews/1/extensions/EXT_meshopt_compression/count", "1000000000");
    assert_refused(doc, VB_ERROR_FORMAT, "does not match the data");
    set(doc, "bufferViews/1/extensions/EXT_meshopt_compression/filter", "'QUATERNION'");
    assert_refused(doc, VB_ERROR_FORMAT, "do not go together");
    set(doc, "bufferViews/3/extensions/EXT_meshopt_compression/mode", "'TRIANGLES'");
    assert_refused(doc, VB_ERROR_FORMAT, "bufferViews[3]: its meshopt data is damaged");
}

static void draco_data_is_decoded(void **state) {
    // Two triangles with UVs, from (0, 0, 0) to (2, 1, 3), as draco_encoder writes them.
    static const char encoded[] =
        "\x44\x52\x41\x43\x4F\x02\x02\x01\x01\x00\x00\x00\x04\x02\x01\x02\x00\x00\x01\x1F\xFF\x01\x11\xFF"
        "\x01\x11\x02\xFF\x00\x00\x00\x00\x00\x01\x00\x09\x03\x00\x00\x02\x01\x03\x09\x02\x00\x01\x02\x01"
        "\x01\x01\x00\x0C\x03\x01\x20\x23\x01\x20\x03\x00\xF0\x83\xA8\x2A\x55\x01\x60\x55\x00\x04\x00\x00"
        "\x00\x00\x00\xFF\x07\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x40\x40\x0B"
        "\x05\x01\x01\x00\x0B\x03\x01\x30\x1F\x01\x10\x03\x00\x34\x82\x9C\x00\x31\x03\x02\x00\x00\x00\x80"
        "\x02\x80\x70\x00\x00\x00\x00\xFF\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80\x3F\x0A";
    document *doc = *state;
    set(doc, "accessors",
        "[{'count': 4, 'type': 'VEC3', 'componentType': 5126}, {'count': 4, 'type': 'VEC2', 'componentType': 5126},"
        " {'count': 6, 'type': 'SCALAR', 'componentType': 5123}]");
    set(doc, "materials", "[{'normalTexture': {'index': %d}}]", add_texture(doc, 0));
    set(doc, "meshes/0/primitives/0",
        "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'indices': 2, 'material': 0, 'extensions':"
        " {'KHR_draco_mesh_compression': {'bufferView': %d, 'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}}}}",
        add_view(doc, encoded, sizeof encoded - 1));
    const vb_primitive *primitive = load_primitive(doc);
    assert_true(primitive->triangle_count == 2 && primitive->uvs[0]);
    assert_float_equal(vb_scene_get_info(doc->scene).upper[2], 3, 1e-3);
    set(doc, "bufferViews/2/byteLength", "60");
    assert_refused(doc, VB_ERROR_FORMAT, "its Draco data is damaged");
}

// Large enough for several clusters and levels, so that the fuzzer, which starts from it, gets to those.
static void one_view_can_serve_many_attributes(void **state) {
    enum { SIDE = 11, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
    float positions[VERTICES][3];
    uint8_t indices[TRIANGLES * 3], *next = indices;
    for (int i = 0; i < VERTICES; i++) {
        int x = i % SIDE, y = i / SIDE;
        memcpy(positions[i], (float[]){(float)x, (float)y, 1 + (float)(x * y % 3) / 8}, sizeof *positions);
        for (int corner = 0; x && y && corner < 6; corner++)
            *next++ = (uint8_t)(i - (const int[]){0, 1, SIDE, 1, SIDE + 1, SIDE}[corner]);
    }
    document *doc = *state;
    add_floats(doc, *positions, VERTICES, "VEC3");
    add_accessor(doc, indices, sizeof indices, "SCALAR", VB_COMPONENT_UINT8);
    set(doc, "bufferViews/1/byteStride", "12");
    set(doc, "accessors/3", "{'bufferView': 1, 'count': %d, 'type': 'VEC2', 'componentType': 5126}", VERTICES);
    set(doc, "materials", "[{'normalTexture': {'index': %d}}]", add_texture(doc, 0));
    set(doc, "meshes/0/primitives/0",
        "{'attributes': {'POSITION': 1, 'NORMAL': 1, 'TEXCOORD_0': 3}, 'indices': 2, 'material': 0}");
    const vb_primitive *primitive = load_primitive(doc);
    assert_int_equal(primitive->triangle_count, TRIANGLES);
    assert_values(primitive->normals, 0, 0, 1);
    assert_values(primitive->uvs[0] + 2 * (size_t)(VERTICES - 1), SIDE - 1, SIDE - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(every_component_type_is_read),
        document_test(every_index_type_is_read),
        document_test(colours_get_an_alpha),
        document_test(interleaved_and_unaligned_data_is_read),
        document_test(sparse_values_replace_stored_ones_or_zeros),
        document_test(strips_and_fans_become_lists),
        document_test(only_used_vertices_are_kept),
        document_test(every_mode_of_points_and_lines_becomes_a_list),
        document_test(bad_normals_are_repaired_or_dropped),
        document_test(bad_tangents_and_uvs_are_repaired_or_dropped),
        document_test(meshopt_views_are_decoded),
        document_test(draco_data_is_decoded),
        document_test(one_view_can_serve_many_attributes),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
