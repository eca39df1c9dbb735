// A binary glTF file in the making.
//
// The first failure is kept, and the calls that follow it are harmless, so the writers of each part check nothing.
// Functions that are given a JSON value take it over, and accept the NULL of a failed allocation.
#ifndef VB_EXPORT_DOCUMENT_H
#define VB_EXPORT_DOCUMENT_H

#include "base/file.h"
#include "scene/scene.h"

#include <jansson.h>

enum {
    GL_POINTS = 0,
    GL_LINES = 1,
    GL_UNSIGNED_SHORT = 5123,
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963
};

typedef struct vb_glb {
    const vb_scene *scene;
    vb_error *error;
    bool failed;
    json_t *root;
    VB_ARRAY(vb_bytes) binary; // the pieces of the binary chunk; most point into the scene
    VB_ARRAY(void *) owned;    // those that do not
    size_t binary_size;
} vb_glb;

#define vb_glb_fail(glb, ...) ((glb)->failed = (glb)->failed || !vb_fail((glb)->error, __VA_ARGS__))

void vb_glb_set(vb_glb *glb, json_t *object, const char *key, json_t *value);
// An empty or NULL name is left out.
void vb_glb_set_name(vb_glb *glb, json_t *object, const char *name);
// These make `object[key]` when it is first needed, since glTF forbids empty arrays.
json_t *vb_glb_child(vb_glb *glb, json_t *object, const char *key);
json_int_t vb_glb_append(vb_glb *glb, json_t *object, const char *key, json_t *item);
// The same as appending, unless an equal item is there already.
json_int_t vb_glb_intern(vb_glb *glb, json_t *object, const char *key, json_t *item);
// The extension's object within `object`. It is also listed in extensionsUsed.
json_t *vb_glb_extension(vb_glb *glb, json_t *object, const char *name);

json_t *vb_glb_doubles(vb_glb *glb, const double *values, size_t count);
// A lone value is a number rather than an array. `count` is at most 4.
json_t *vb_glb_floats(vb_glb *glb, const float *values, size_t count);

// Adds a buffer view of bytes that outlive the document. `target` may be 0.
json_int_t vb_glb_view(vb_glb *glb, vb_bytes bytes, int target);
// Releases the block with the document. NULL counts as a failure that is already in the error. Returns it, or NULL.
void *vb_glb_own(vb_glb *glb, void *block);

bool vb_glb_save(vb_glb *glb, const char *path);
void vb_glb_free(vb_glb *glb);

// ---- The parts of a scene

void vb_export_materials(vb_glb *glb);
// Gives each of the scene's meshes its number in the file, or VB_NONE if it is empty.
void vb_export_meshes(vb_glb *glb, uint32_t *mesh_numbers);
void vb_export_nodes(vb_glb *glb, const uint32_t *mesh_numbers);

#endif
