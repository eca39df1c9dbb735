// Chooses between a generated scene and a file.
#include "assimp/import.h"
#include "demo/demo.h"
#include "fbx/import.h"
#include "formats/formats.h"
#include "import/import.h"

#include <string.h>

static const char prefix[] = "demo:";

typedef struct demo {
    const char *name;
    uint32_t default_size, greatest_size;
    bool (*generate)(vb_scene *scene, uint32_t size, vb_error *error);
} demo;

static const demo demos[] = {
    {"town", 8, 24, vb_demo_town},
    {"jungle", 10, 30, vb_demo_jungle},
    {"spheres", 4, 1000, vb_demo_spheres},
    {"worlds", 16, 65536, vb_demo_worlds},
};

static const demo *find_demo(const char *name, size_t length) {
    for (size_t i = 0; i < VB_COUNT_OF(demos); i++)
        if (strlen(demos[i].name) == length && strncmp(demos[i].name, name, length) == 0)
            return &demos[i];
    return NULL;
}

static bool parse_size(const demo *chosen, const char *text, uint32_t *size, vb_error *error) {
    unsigned long value = strtoul(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || value < 1 || value > chosen->greatest_size)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the size of demo:%s is a whole number from 1 to %u, not \"%s\"",
                       chosen->name, chosen->greatest_size, text);
    *size = (uint32_t)value;
    return true;
}

// `request` is NAME or NAME:SIZE.
static vb_scene *generate(const char *request, vb_error *error) {
    size_t length = strcspn(request, ":");
    const demo *chosen = find_demo(request, length);
    if (!chosen) {
        vb_error_set(
            error, VB_ERROR_ARGUMENT,
            "the generated scenes are demo:town, demo:jungle, demo:spheres and demo:worlds; there is no \"demo:%s\"",
            request);
        return NULL;
    }
    uint32_t size = chosen->default_size;
    if (request[length] && !parse_size(chosen, request + length + 1, &size, error))
        return NULL;
    vb_scene *scene = vb_scene_create(error);
    if (scene && !chosen->generate(scene, size, error)) {
        vb_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

static bool is_generated(const char *source) {
    return strncmp(source, prefix, strlen(prefix)) == 0;
}

// NULL for any other name, which is taken for glTF.
static vb_reader *find_reader(const char *path) {
    static const struct {
        const char *extension;
        vb_reader *read;
    } formats[] = {{".obj", vb_read_obj}, {".ply", vb_read_ply}, {".stl", vb_read_stl},     {".off", vb_read_off},
                   {".3mf", vb_read_3mf}, {".fbx", vb_read_fbx}, {".dae", vb_read_collada}, {".3ds", vb_read_3ds}};
    for (size_t i = 0; i < VB_COUNT_OF(formats); i++)
        if (vb_path_has_extension(path, formats[i].extension))
            return formats[i].read;
    return NULL;
}

vb_scene *vb_scene_load(const char *source, const vb_load_options *options, vb_error *error) {
    if (!source) {
        vb_error_set(error, VB_ERROR_ARGUMENT, "no scene was named");
        return NULL;
    }
    vb_reader *read = find_reader(source);
    vb_scene *scene = is_generated(source) ? generate(source + strlen(prefix), error)
                      : read               ? vb_convert_file(read, source, options, error)
                                           : vb_import_file(source, options, error);
    if (scene && !vb_scene_settle(scene, options, error)) {
        vb_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

bool vb_scene_list_files(const char *source, const vb_load_options *options, vb_file_visitor *visit, void *user,
                         vb_error *error) {
    if (!source || !visit)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the scene's name or the visitor is NULL");
    if (is_generated(source))
        return true;
    visit(user, source);
    vb_load_options silent = {.root = options ? options->root : NULL};
    vb_reader *read = find_reader(source);
    return read ? vb_convert_list_files(read, source, &silent, visit, user, error)
                : vb_import_list_files(source, &silent, visit, user, error);
}
