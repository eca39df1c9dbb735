// Text and binary, and their faults.
#include "fbx/document.h"

#include <zlib.h>

typedef struct writer {
    buffer file;
    size_t word_bytes, open[4], depth;
} writer;

static void patch(const writer *out, size_t word, uint64_t value) {
    memcpy(out->file.items + out->open[out->depth - 1] + word * out->word_bytes, &value, out->word_bytes);
}

static void begin(writer *out, const char *name, uint64_t value_count, const void *values, size_t size) {
    out->open[out->depth++] = out->file.count;
    append_bytes(&out->file, (uint64_t[3]){0}, 3 * out->word_bytes);
    append(&out->file, "%c%s", (int)strlen(name), name);
    append_bytes(&out->file, values, size);
    patch(out, 1, value_count);
    patch(out, 2, size);
}

static void end(writer *out) {
    patch(out, 0, out->file.count);
    out->depth--;
}

#define BEGIN(out, name, count, values) begin(out, name, count, values, sizeof(values) - 1)
#define ID(byte) "L" byte "\0\0\0\0\0\0\x40"

static void add_array(writer *out, const char *name, char type, uint32_t count, const void *items, size_t size,
                      bool deflated) {
    uint8_t value[256] = {(uint8_t)type};
    uLongf stored = size;
    memcpy(value + 13, items, size);
    if (deflated) {
        stored = sizeof value - 13;
        assert_int_equal(compress(value + 13, &stored, items, size), Z_OK);
    }
    memcpy(value + 1, (uint32_t[]){count, deflated, (uint32_t)stored}, 12);
    begin(out, name, 1, value, 13 + stored);
    end(out);
}

// Its IDs differ only past a double's precision.
static buffer make_binary(uint32_t version, bool deflated) {
    writer out = {.word_bytes = version >= 7500 ? 8 : 4};
    append_bytes(&out.file, "Kaydara FBX Binary  \0\x1A", 23);
    append_bytes(&out.file, &version, sizeof version);
    BEGIN(&out, "Objects", 0, "");
    BEGIN(&out, "Geometry", 3,
          ID("\1") "S\0\0\0\0"
                   "S\4\0\0\0Mesh");
    add_array(&out, "Vertices", 'd', 9, (double[]){54e7, 0, 0, 54e7 + 1, 0, 0, 54e7, 2, 0}, sizeof(double[9]),
              deflated);
    add_array(&out, "PolygonVertexIndex", 'i', 3, (int32_t[]){0, 1, -3}, sizeof(int32_t[3]), deflated);
    end(&out);
    BEGIN(&out, "Model", 3,
          ID("\2") "S\13\0\0\0sail\0\1Model"
                   "S\4\0\0\0Mesh");
    end(&out);
    end(&out);
    BEGIN(&out, "Connections", 0, "");
    BEGIN(&out, "C", 3, "S\2\0\0\0OO" ID("\2") "L\0\0\0\0\0\0\0\0");
    end(&out);
    BEGIN(&out, "C", 3, "S\2\0\0\0OO" ID("\1") ID("\2"));
    end(&out);
    end(&out);
    append_bytes(&out.file, (uint64_t[4]){0}, 3 * out.word_bytes + 1);
    return out.file;
}

static void binary_files_are_read_whole_and_far_from_the_origin(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        buffer file = make_binary(i ? 7700 : 7400, i);
        assert_cuts_refused("cut.fbx", file.items, file.count);
        write_buffer("a.fbx", &file);
        vb_scene *scene = load_under(NULL, "a.fbx");
        assert_string_equal(vb_draw_instance(scene, 0)->name, "sail");
        assert_corner(scene, 0, 1, 5400000.01, 0, 0);
        assert_corner(scene, 0, 2, 5400000, 0.02, 0);
        vb_scene_destroy(scene);
    }
}

static void no_cut_of_text_is_read(void **state) {
    (void)state;
    vb_bytes file;
    vb_scene_destroy(load_fbx(TRIANGLE("") MODEL(2, ""), OO(2, 0) OO(1, 2)));
    assert_true(vb_file_read("a.fbx", SIZE_MAX, &file, NULL));
    assert_cuts_refused("cut.fbx", file.data, file.size - 1);
    vb_bytes_free(&file);
}

static void an_old_version_is_told_which_are_read(void **state) {
    (void)state;
    buffer file = make_binary(6100, false);
    write_buffer("old.fbx", &file);
    assert_refused("old.fbx", VB_ERROR_UNSUPPORTED, "it is FBX 6.1, and visbuf reads 7.0 and later");
    write_text("old.fbx", "; FBX 6.1.0 project file\n} {");
    assert_refused("old.fbx", VB_ERROR_UNSUPPORTED, "FBX 2011 to 2020");
}

static void bad_geometry_is_explained(void **state) {
    (void)state;
#define SHAPE(count, vertices, indices)                                                                       \
    OBJECT("Geometry", 1, "Mesh", ARRAY("Vertices", count, vertices) ARRAY("PolygonVertexIndex", 6, indices)) \
    MODEL(2, "")
    static const char *const cases[][2] = {
        {SHAPE(3, "0,0,0", "0,0,-2,0,0,-1"), "\"n2\": index 1 is out of range for 1 vertices"},
        {SHAPE(6, "0,0,0", "0,0,-1,0,0,-1"), "Vertices does not hold the 6 numbers"},
        {SHAPE(9000000000000, "0,0,0", "0,0,-1,0,0,-1"), "does not hold the 9000000000000 numbers"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        write_fbx("bad.fbx", "", cases[i][0], OO(2, 0) OO(1, 2));
        assert_refused("bad.fbx", VB_ERROR_FORMAT, cases[i][1]);
    }
    write_text("bad.fbx", "not a model");
    assert_refused("bad.fbx", VB_ERROR_FORMAT, "is not FBX");
    vb_scene *scene =
        load_fbx(SHAPE(12, "0,0,0,1,0,0,0,1,0,-1.#IND,0,0", "0,1,-4,0,1,-3") OBJECT("Geometry", 3, "NurbsSurface", ""),
                 OO(2, 0) OO(1, 2));
    assert_int_equal(vb_scene_get_info(scene).triangles, 1);
    assert_warned("NaN or infinite are left out");
    assert_warned("NURBS");
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_files_are_read_whole_and_far_from_the_origin),
        cmocka_unit_test(no_cut_of_text_is_read),
        cmocka_unit_test(an_old_version_is_told_which_are_read),
        cmocka_unit_test(bad_geometry_is_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
