// A glTF file that a test writes and loads. It starts as one triangle: accessors[0], meshes[0], nodes[0], scenes[0].
#ifndef VB_TESTS_IMPORT_DOCUMENT_H
#define VB_TESTS_IMPORT_DOCUMENT_H

#include "base/file.h"
#include "base/scratch.h"
#include "import/elements.h"
#include "import/import.h"
#include "scene/scene.h"
#include "support/test.h"

#include <jansson.h>
#include <stdatomic.h>

typedef struct document {
    json_t *json;
    VB_ARRAY(uint8_t) binary; // buffers[0]
    vb_load_options options;
    vb_scene *scene; // from the last load, or NULL
    vb_error error;
    atomic_int warnings;
    char first_warning[256];
} document;

// The state of such a test is a document. It writes files, so its group enters a scratch folder.
#define document_test(test) cmocka_unit_test_setup_teardown(test, document_setup, document_teardown)
int document_setup(void **state);
int document_teardown(void **state);
void document_reset(document *doc);

// Sets the value at a path such as "nodes/0/scale", making objects and appending items as needed. The value is JSON
// with single quotes, formatted as by printf; "null" removes a member.
void set(document *doc, const char *path, const char *format, ...) VB_PRINTF(3);
#define PRIMITIVE "meshes/0/primitives/0/"

// Each returns the index of what it added.
int add_view(document *doc, const void *data, size_t size);
int add_accessor(document *doc, const void *data, size_t count, const char *type, vb_component_type component_type);
int add_floats(document *doc, const float *values, size_t count, const char *type);
// A 1 x 1 PNG with that red value, and a texture of the same index.
int add_texture(document *doc, uint8_t red);

// Release these with vb_bytes_free.
vb_bytes png_file(uint8_t red);
vb_bytes glb_file(document *doc);
// With `buffer_uri` as the URI of buffers[0], which is not written.
void write_gltf(document *doc, const char *path, const char *buffer_uri);

// Whether the file loads. If it does, the scene is checked for consistency; if not, the error for naming the file.
bool try_file(document *doc, const char *path);
bool try_glb(document *doc);
const vb_scene *load(document *doc);
const vb_primitive *load_primitive(document *doc);
void assert_refused(document *doc, vb_status status, const char *words);

void assert_floats(const float *values, const float *expected, size_t count);
#define assert_values(values, ...) \
    assert_floats(values, (const float[]){__VA_ARGS__}, VB_COUNT_OF(((const float[]){__VA_ARGS__})))

#endif
