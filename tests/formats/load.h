// Loading a file that a test has written, in any format, and looking at what came of it.
#ifndef VB_TESTS_FORMATS_LOAD_H
#define VB_TESTS_FORMATS_LOAD_H

#include "base/scratch.h"

#include "base/file.h"
#include "scene/scene.h"

static char warnings[4096]; // of the last load, a line each

static inline void remember(void *user, vb_log_level level, const char *message) {
    (void)user;
    assert_int_not_equal(level, VB_LOG_ERROR);
    size_t used = strlen(warnings);
    if (level == VB_LOG_WARNING)
        (void)snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

static inline vb_scene *load_under(const char *root, const char *path) {
    vb_error error;
    *warnings = '\0';
    vb_scene *scene = vb_scene_load(path, &(vb_load_options){.root = root, .callbacks.log = remember}, &error);
    assert_succeeds(scene, error);
    return scene;
}

static inline vb_scene *load_text(const char *path, const char *text) {
    write_text(path, text);
    return load_under(NULL, path);
}

static inline void assert_warned(const char *words) {
    if (!strstr(warnings, words))
        fail_msg("expected a warning with \"%s\", got: %s", words, warnings);
}

static inline void assert_refused(const char *path, vb_status status, const char *words) {
    vb_error error;
    assert_null(vb_scene_load(path, NULL, &error));
    assert_error(&error, status, words);
}

// Each case is the file's text, and words of the error.
static inline void assert_malformed(const char *path, const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_text(path, cases[i][0]);
        assert_refused(path, VB_ERROR_FORMAT, cases[i][1]);
    }
}

// It is refused if it is any shorter than `least`.
static inline void assert_cuts_refused(const char *path, const void *data, size_t least) {
    for (size_t size = 0; size < least; size++) {
        (void)remove(path);
        FILE *file = fopen(path, "wb"); // these would make poor seeds
        assert_true(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
        assert_refused(path, VB_ERROR_FORMAT, path);
    }
}

static inline void list_name(void *user, const char *path) {
    size_t used = strlen(user);
    (void)snprintf((char *)user + used, 256 - used, "%s", strrchr(path, '/') ? strrchr(path, '/') : path);
}

static inline void assert_lists(const char *path, const char *expected) {
    char names[256] = "";
    vb_error error;
    assert_succeeds(vb_scene_list_files(path, NULL, list_name, names, &error), error);
    assert_string_equal(names + strlen(path), expected);
}

static inline const vb_primitive *primitive_of(const vb_scene *scene, size_t draw) {
    assert_true(draw < scene->draws.count);
    return &vb_draw_primitive(scene, draw)->data;
}

static inline const vb_material *material_of(const vb_scene *scene, size_t draw) {
    return &scene->materials.items[primitive_of(scene, draw)->material];
}

// Of a corner, counted through the draw's triangles.
#define CORNER(scene, draw, array, width, corner) \
    (primitive_of(scene, draw)->array + (size_t)(width) * primitive_of(scene, draw)->indices[corner])

static inline void assert_near(vb_vec3 got, vb_vec3 expected, double within) {
    if (!(vb_length(vb_sub(got, expected)) <= within))
        fail_msg("expected (%.10g, %.10g, %.10g), got (%.10g, %.10g, %.10g)", expected.x, expected.y, expected.z, got.x,
                 got.y, got.z);
}

#define assert_xyz(array, x, y, z) assert_near(VB_VEC3(array), (vb_vec3){x, y, z}, 1e-4)

// In the world, as it is posed now.
static inline vb_vec3 corner_at(const vb_scene *scene, size_t draw, size_t corner) {
    const vb_primitive *primitive = primitive_of(scene, draw);
    const vb_scene_instance *instance = vb_draw_instance(scene, draw);
    size_t vertex = primitive->indices[corner], width = primitive->influence_count;
    vb_vec3 position = VB_VEC3(primitive->positions + 3 * vertex), skinned = {0, 0, 0};
    for (uint32_t i = 0; i < primitive->target_count; i++)
        if (primitive->targets[i].positions)
            position = vb_add(
                position, vb_scale(VB_VEC3(primitive->targets[i].positions + 3 * vertex), instance->pose->weights[i]));
    for (size_t i = vertex * width; i < (vertex + 1) * width; i++)
        if (primitive->weights[i] > 0)
            skinned =
                vb_add(skinned, vb_scale(vb_transform_point(&instance->pose->joints[primitive->joints[i]], position),
                                         primitive->weights[i]));
    return vb_transform_point(&instance->transform, width ? skinned : position);
}

#define assert_corner(scene, draw, corner, x, y, z) \
    assert_near(corner_at(scene, draw, corner), (vb_vec3){x, y, z}, 1e-5)

static inline void set_time(vb_scene *scene, double seconds) {
    vb_error error;
    assert_succeeds(vb_scene_set_time(scene, seconds, &error), error);
}

static inline void save_texel(const char *path, uint8_t red, uint8_t green, uint8_t blue) {
    vb_error error;
    assert_succeeds(vb_image_save(path, &(vb_image){1, 1, 3, VB_UINT8, (uint8_t[]){red, green, blue}}, &error), error);
}

static inline void assert_texel(const vb_scene *scene, const vb_texture *texture, const char *bytes) {
    assert_int_not_equal(texture->image, VB_NONE);
    assert_memory_equal(scene->images.items[texture->image].pixels, bytes, 4);
}

// A file that a test builds piece by piece.
typedef VB_ARRAY(char) buffer;

static inline void append_bytes(buffer *file, const void *data, size_t size) {
    if (!vb_reserve(file, size + 1, NULL))
        abort();
    memcpy(file->items + file->count, data, size);
    file->items[file->count += size] = '\0';
}

static inline void VB_PRINTF(2) append(buffer *file, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    append_bytes(file, text, (size_t)vsnprintf(text, sizeof text, format, arguments));
    va_end(arguments);
}

// It frees the buffer.
static inline void write_buffer(const char *path, buffer *file) {
    write_file(path, file->items, file->count);
    free(file->items);
    *file = (buffer){0};
}

#endif
