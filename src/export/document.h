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
    GL_UNSIGNED_BYTE = 5121,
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
    // The file's number for each of the scene's, or VB_NONE if that is free or empty.
    uint32_t *images, *materials, *meshes;
    json_t *styled; // the numbers of the meshes that were copied for instances' styles
    uint32_t top;   // the node that holds all others, or VB_NONE
} vb_glb;

#define vb_glb_fail(glb, ...) ((glb)->failed = (glb)->failed || !vb_fail((glb)->error, __VA_ARGS__))

void vb_glb_set(vb_glb *glb, json_t *object, const char *key, json_t *value);
// NULL if `object[key]` has no such item.
json_t *vb_glb_item(const json_t *object, const char *key, size_t index);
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
// Makes an accessor, and a view of its own, for `count` elements of `width` components: 1 to 4, or 16.
json_t *vb_glb_accessor(vb_glb *glb, vb_bytes bytes, size_t count, int component_type, size_t width, int target);
// Adds the accessor to the file, and its number to the object.
void vb_glb_set_accessor(vb_glb *glb, json_t *object, const char *key, json_t *accessor);
// Releases the block with the document. NULL counts as a failure that is already in the error. Returns it, or NULL.
void *vb_glb_own(vb_glb *glb, void *block);

bool vb_glb_save(vb_glb *glb, const char *path);
void vb_glb_free(vb_glb *glb);

// ---- The parts of a scene

void vb_export_materials(vb_glb *glb);
void vb_export_meshes(vb_glb *glb);
// Instances, lights and cameras, with their nodes and animations.
void vb_export_placed(vb_glb *glb);

static inline bool vb_is_white(const float tint[4]) {
    return tint[0] == 1 && tint[1] == 1 && tint[2] == 1 && tint[3] == 1;
}

// The number of a material whose base colour is that of the scene's, times the tint.
uint32_t vb_export_tinted_material(vb_glb *glb, uint32_t index, const float tint[4]);
// The number of the instance's mesh, or of a copy that has the instance's own material and colour.
uint32_t vb_export_styled_mesh(vb_glb *glb, const vb_scene_instance *instance);

#endif
