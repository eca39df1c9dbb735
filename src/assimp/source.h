// A file that Assimp has parsed, and the files that it names.
#ifndef VB_ASSIMP_SOURCE_H
#define VB_ASSIMP_SOURCE_H

#include "import/gltf.h"

#include <assimp/scene.h>

typedef struct vb_source {
    vb_gltf context; // has no JSON: it lends the glTF reader's root folder, memory budget, warnings and error
    const struct aiScene *parsed; // with no polygon of more than three corners, and every index in range
    char *library_folder;         // of an OBJ file's material library, as the file names it; may be NULL
    json_t *library_names;        // an object with a key for each material; NULL until a library is read
    bool library_missed;
} vb_source;

// Close it even if this fails.
bool vb_source_open(vb_source *source, const char *path, const vb_load_options *options, vb_error *error);
void vb_source_close(vb_source *source);

static inline bool vb_source_is(const vb_source *source, const char *extension) {
    return vb_path_has_extension(source->context.path, extension);
}

// Reads a file that the source names, from under the root folder. Any thread may call this.
bool vb_source_read(const vb_source *source, const char *name, vb_bytes *bytes, vb_error *error);
// What follows the last slash or backslash.
const char *vb_file_name(const char *path);

#endif
