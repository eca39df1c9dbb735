// A file that Assimp has parsed, and the files that it names.
#ifndef VB_ASSIMP_SOURCE_H
#define VB_ASSIMP_SOURCE_H

#include "import/gltf.h"
#include "source/files.h"

#include <assimp/scene.h>

typedef struct vb_parsed {
    vb_gltf context; // has no JSON: it lends the glTF reader's root folder, memory budget, warnings and error
    const struct aiScene *parsed; // with no polygon of more than three corners, and every index in range
    json_t *library_folders;      // an object with a key for the folder of each of an OBJ file's material libraries
    json_t *library_names;        // an object with a key for each material; NULL until a library is read
    bool library_missed;
    // If set, it is told of each file that is found, and no more is parsed than that needs: `parsed` may stay NULL.
    vb_file_visitor *visit;
    void *visit_user;
} vb_parsed;

// It starts as zeros, but for any visitor. Close it even if this fails.
bool vb_source_open(vb_parsed *source, const char *path, const vb_load_options *options, vb_error *error);
void vb_source_close(vb_parsed *source);

static inline bool vb_source_is(const vb_parsed *source, const char *extension) {
    return vb_path_has_extension(source->context.path, extension);
}

// These find and read a file that the source names, under the root folder. Any thread may call them.
bool vb_source_find(const vb_parsed *source, const char *name, char path[PATH_MAX], vb_error *error);
bool vb_source_read(const vb_parsed *source, const char *name, vb_bytes *bytes, vb_error *error);
// What follows the last slash or backslash.
const char *vb_file_name(const char *path);

#endif
