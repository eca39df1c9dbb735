// An open glTF file, and how the code that reads it reports trouble.
#ifndef VB_IMPORT_GLTF_H
#define VB_IMPORT_GLTF_H

#include "scene/scene.h"
#include "source/source.h"

#include <jansson.h>

#define VB_MAX_JSON_BYTES ((size_t)1 << 30)

// Each is logged once a file, however often it arises.
typedef enum vb_gltf_warning {
    VB_WARN_CHANNEL_TARGETS,
    VB_WARN_CHANNEL_KEYS,
    VB_WARN_UV_SETS,
} vb_gltf_warning;

// What the threads that read one file change, or own, together.
typedef struct vb_gltf_shared {
    vb_bytes file, binary_chunk;
    struct vb_lazy_bytes *buffers, *views;
} vb_gltf_shared;

// Each thread works on a copy of this, with an error of its own. The first failure stays in `error`, and reading JSON
// after it is harmless, so a run of reads needs one check at its end.
typedef struct vb_gltf {
    vb_error *error; // never NULL
    const char *path;
    const vb_callbacks *callbacks;
    vb_source *source;
    json_t *json;
    // Arrays of objects, or NULL.
    const json_t *accessors, *animations, *buffers, *cameras, *images, *lights, *materials, *meshes, *nodes, *samplers,
        *scenes, *skins, *textures, *variants, *views;
    vb_gltf_shared *shared;
} vb_gltf;

// Reads and parses the file, and checks its version and extensions. Close it even if this fails.
bool vb_gltf_open(vb_gltf *gltf, const char *path, const vb_load_options *options, vb_error *error);
void vb_gltf_close(vb_gltf *gltf);
// Warns of the extensions that the file uses without requiring them, and that visbuf lacks.
void vb_gltf_name_ignored_extensions(const vb_gltf *gltf);

static inline bool vb_gltf_ok(const vb_gltf *gltf) {
    return gltf->error->status == VB_OK;
}

// `place` is any object or array of the file's JSON. The message starts with its path, such as "accessors[3]".
void vb_gltf_set_error(const vb_gltf *gltf, const json_t *place, vb_status status, const char *format, ...)
    VB_PRINTF(4);
// Lays another module's failure, which is already in the error, at `place`.
void vb_gltf_set_place(const vb_gltf *gltf, const json_t *place);

// The same as expressions that are false.
#define vb_gltf_fail(...) (vb_gltf_set_error(__VA_ARGS__), false)
#define vb_gltf_invalid(gltf, place, ...) vb_gltf_fail(gltf, place, VB_ERROR_FORMAT, __VA_ARGS__)
#define vb_gltf_blame(gltf, place) (vb_gltf_set_place(gltf, place), false)

void vb_gltf_warn(const vb_gltf *gltf, vb_gltf_warning warning);

// As vb_source_claim.
bool vb_gltf_claim_memory(const vb_gltf *gltf, const json_t *place, uint64_t bytes);

#endif
