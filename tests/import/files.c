// Containers, URIs, untidy names, and the rule that a scene reads only under its root folder.
#include "document.h"

#include <unistd.h>

// The triangle that a document starts with.
#define TRIANGLE_BASE64 "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"
#define LFS_POINTER "version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 36\n"

static void assert_loads_triangle(document *doc, const char *path) {
    assert_succeeds(try_file(doc, path), doc->error);
    assert_values(doc->scene->primitives.items[0].data.positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

static void write_buffer(const document *doc, const char *path) {
    write_file(path, doc->binary.items, doc->binary.count);
}

static void assert_uri_loads(document *doc, const char *uri) {
    write_gltf(doc, "model/scene.gltf", uri);
    assert_loads_triangle(doc, "model/scene.gltf");
}

static void assert_uri_refused(document *doc, const char *uri, vb_status status, const char *words) {
    write_gltf(doc, "model/scene.gltf", uri);
    if (try_file(doc, "model/scene.gltf"))
        fail_msg("%s was read", uri);
    assert_error(&doc->error, status, "buffers[0]: ");
    assert_error(&doc->error, status, words);
}

static void data_uris_are_decoded(void **state) {
    assert_true(vb_folder_create("model", NULL));
    assert_uri_loads(*state, "data:application/octet-stream;base64," TRIANGLE_BASE64);
    assert_uri_loads(*state, "DATA:;BASE64,AAAAAAAAAAAAAAAAAACAPwAA\r\nAAAAAAAAAAAAAAAAgD8AAAAAAA%3D=");
    assert_uri_loads(*state, "data:,%00%00%00%00%00%00%00%00%00%00%00%00%00%00%80?%00%00%00%00%00%00%00%00"
                             "%00%00%00%00%00%00%80%3f%00%00%00%00");
    assert_uri_refused(*state, "data:;base64,AA!A", VB_ERROR_FORMAT, "character 3");
    assert_uri_refused(*state, "data:;base64,AAAA", VB_ERROR_FORMAT, "truncated: it has 3 of its 36 bytes");
    assert_uri_refused(*state, "data:nothing", VB_ERROR_FORMAT, "no comma");
}

static void untidy_names_are_found(void **state) {
    document *doc = *state;
    assert_true(vb_folder_create("model/my data", NULL));
    write_buffer(doc, "model/my data/caf\xC3\xA9.bin");
    write_buffer(doc, "model/100%.bin");
    write_buffer(doc, "model/a%20b+#1.bin");
    assert_uri_loads(doc, "my%20data/caf%C3%a9.bin");
    assert_uri_loads(doc, "my data/caf\xC3\xA9.bin");
    assert_uri_loads(doc, ".\\my data\\caf\xC3\xA9.bin");
    assert_uri_loads(doc, "my%20data%5Ccaf%C3%A9.bin");
    assert_uri_loads(doc, "../model/100%.bin");
    assert_uri_loads(doc, "a%20b+#1.bin");
    assert_uri_loads(doc, "My Data\\CAF%C3%A9.BIN");
    assert_uri_refused(doc, "absent.bin", VB_ERROR_IO, "cannot read \"absent.bin\": No such file");
    assert_uri_refused(doc, "my data", VB_ERROR_IO, "not a regular file");
    assert_uri_refused(doc, "100%.bin%00.png", VB_ERROR_FORMAT, "not a file name");
    assert_uri_refused(doc, "\x1B[2J", VB_ERROR_IO, "\"?[2J\"");
}

static void files_outside_the_root_are_refused(void **state) {
    document *doc = *state;
    assert_true(vb_folder_create("model", NULL) && vb_folder_create("model2", NULL));
    write_buffer(doc, "model2/data.bin");
    assert_true(symlink("../model2/data.bin", "model/link.bin") == 0 && symlink("../model2", "model/folder") == 0);
    char *absolute = realpath("model2/data.bin", NULL);
    const char *const uris[] = {"../model2/data.bin", "%2e%2E%2Fmodel2/data.bin", "..\\model2\\data.bin",
                                "link.bin",           "folder/data.bin",          absolute};
    for (size_t i = 0; i < VB_COUNT_OF(uris); i++) {
        doc->options.root = NULL;
        assert_uri_refused(doc, uris[i], VB_ERROR_IO, "--root");
        doc->options.root = ".";
        assert_uri_loads(doc, uris[i]);
    }
    free(absolute);
    doc->options.root = "/";
    assert_uri_loads(doc, "link.bin");
    doc->options.root = NULL;
    assert_uri_refused(doc, "folder/absent.bin", VB_ERROR_IO, "--root");     // as if it existed
    assert_uri_refused(doc, "FOLDER/data.bin", VB_ERROR_IO, "No such file"); // another case opens no way out
    doc->options.root = "absent";
    assert_refused(doc, VB_ERROR_IO, "cannot open the folder absent");
}

static void addresses_are_refused(void **state) {
    assert_true(vb_folder_create("model", NULL));
    assert_uri_refused(*state, "https://example.invalid/data.bin", VB_ERROR_UNSUPPORTED, "never opens");
    assert_uri_refused(*state, "//example.invalid/data.bin", VB_ERROR_UNSUPPORTED, "never opens");
    assert_uri_refused(*state, "file:///data.bin", VB_ERROR_UNSUPPORTED, "relative path");
    assert_uri_refused(*state, "C:\\models\\data.bin", VB_ERROR_UNSUPPORTED, "relative path");
}

static void images_are_known_by_their_content(void **state) {
    document *doc = *state;
    vb_bytes png = png_file(77);
    write_file("paint.JPG", png.data, png.size);
    set(doc, "images", "[{'uri': 'paint.JPG', 'mimeType': 'image/jpeg'}]");
    set(doc, "textures", "[{'source': 0}]");
    set(doc, "materials/0/emissiveTexture/index", "0");
    set(doc, PRIMITIVE "material", "0");
    assert_int_equal(*(const uint8_t *)load(doc)->images.items[0].pixels, 77);
    write_file("paint.JPG", png.data, png.size / 2);
    assert_refused(doc, VB_ERROR_FORMAT, "images[0]: paint.JPG: ");
    write_file("paint.JPG", "\xABKTX 20\xBB", 8);
    assert_refused(doc, VB_ERROR_FORMAT, "bad KTX2");
    vb_bytes_free(&png);
}

static void untidy_text_loads(void **state) {
    static const char text[] =
        "\xEF\xBB\xBF\r\n{\"asset\": {\"version\": \"2.0\"},\r\n\t\"nodes\": [{\"mesh\": 0.0, \"name\": null, "
        "\"extras\": 1e30}],\r\n"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": null}]}],\r\n"
        "\"accessors\": [{\"bufferView\": 0, \"count\": 3, \"type\": \"VEC3\", \"componentType\": 5126}],\r\n"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36, \"byteStride\": 0}],\r\n"
        "\"buffers\": [{\"byteLength\": 36, \"uri\": \"data:;base64," TRIANGLE_BASE64 "\"}]}\r\n";
    write_file("My Sc\xC3\xA8ne.GLB", text, sizeof text); // the wrong extension, and a final zero
    assert_loads_triangle(*state, "My Sc\xC3\xA8ne.GLB");
}

static void other_files_are_named_for_what_they_are(void **state) {
    static const struct {
        const char *content;
        size_t size; // 0: up to the first zero
        vb_status status;
        const char *words;
    } cases[] = {
        {"", 0, VB_ERROR_FORMAT, "the file is empty"},
        {LFS_POINTER, 0, VB_ERROR_FORMAT, "git lfs pull"},
        {"v 0 0 0\n", 0, VB_ERROR_FORMAT, "not a GLB file, nor valid UTF-8 JSON: line 1"},
        {"{\"nodes\":\n[{\"scale\": [NaN]}]}", 0, VB_ERROR_FORMAT, "line 2, column 15"},
        {"[1]", 0, VB_ERROR_FORMAT, "no asset.version"},
        {"{\"meshes\": {}}", 0, VB_ERROR_UNSUPPORTED, "glTF 1.0"},
        {"glTF\1\0\0\0\14\0\0\0", 12, VB_ERROR_UNSUPPORTED, "glTF 1.0"},
        {"glTF\2\0\0\0\14\0\0\0", 12, VB_ERROR_FORMAT, "no JSON chunk"},
        {"glTF\2\0\0\0\24\0\0\0\1\0\0\0JSON", 20, VB_ERROR_FORMAT, "chunk at byte 12"},
    };
    document *doc = *state;
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        write_file("other.gltf", cases[i].content, cases[i].size ? cases[i].size : strlen(cases[i].content));
        assert_false(try_file(doc, "other.gltf"));
        assert_error(&doc->error, cases[i].status, cases[i].words);
    }
    write_file("other.dae", "<?xml", strlen("<?xml"));
    assert_false(try_file(doc, "other.dae"));
    assert_error(&doc->error, VB_ERROR_FORMAT, "does not end in .obj");
    assert_false(try_file(doc, "absent.gltf"));
    assert_error(&doc->error, VB_ERROR_IO, "No such file");
    assert_null(vb_import_file("absent.gltf", NULL, NULL));

    assert_true(vb_folder_create("model", NULL));
    write_file("model/data.bin", LFS_POINTER, strlen(LFS_POINTER)); // longer than the buffer that it stands for
    assert_uri_refused(doc, "data.bin", VB_ERROR_FORMAT, "data.bin is a Git LFS pointer");
}

static void files_past_the_limits_are_refused(void **state) {
    document *doc = *state;
    char brackets[5000];
    memset(brackets, '[', sizeof brackets);
    write_file("deep.gltf", brackets, sizeof brackets);
    assert_false(try_file(doc, "deep.gltf"));
    assert_error(&doc->error, VB_ERROR_LIMIT, "nested more than 2048 deep");
    assert_int_equal(truncate("deep.gltf", ((off_t)1 << 30) + 1), 0); // sparse, so it takes no room
    assert_false(try_file(doc, "deep.gltf"));
    assert_error(&doc->error, VB_ERROR_LIMIT, "the limit is 1073741824");
    write_text("long.glb", "glTF");
    assert_int_equal(truncate("long.glb", ((off_t)16 << 30) + 1), 0);
    assert_false(try_file(doc, "long.glb"));
    assert_error(&doc->error, VB_ERROR_LIMIT, "the limit is 17179869184");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(data_uris_are_decoded),
        document_test(untidy_names_are_found),
        document_test(files_outside_the_root_are_refused),
        document_test(addresses_are_refused),
        document_test(images_are_known_by_their_content),
        document_test(untidy_text_loads),
        document_test(other_files_are_named_for_what_they_are),
        document_test(files_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
