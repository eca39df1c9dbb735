// Typed reads of an object's members. The object may be NULL. A member that is absent or null gives the fallback, or
// NULL; one of the wrong kind does too, and sets the error.
#ifndef VB_IMPORT_JSON_H
#define VB_IMPORT_JSON_H

#include "import/gltf.h"

const json_t *vb_json_object(const vb_gltf *gltf, const json_t *object, const char *key);
const json_t *vb_json_array(const vb_gltf *gltf, const json_t *object, const char *key);
// An array that holds only objects.
const json_t *vb_json_objects(const vb_gltf *gltf, const json_t *object, const char *key);
const json_t *vb_json_extension(const vb_gltf *gltf, const json_t *object, const char *name);
const char *vb_json_string(const vb_gltf *gltf, const json_t *object, const char *key);
// NULL unless the object has a name that is not empty.
const char *vb_json_name(const json_t *object);
bool vb_json_bool(const vb_gltf *gltf, const json_t *object, const char *key, bool fallback);
double vb_json_number(const vb_gltf *gltf, const json_t *object, const char *key, double fallback);
// A whole number from 0 to 2^40, so that sums of these, and products with a stride, cannot overflow.
uint64_t vb_json_size(const vb_gltf *gltf, const json_t *object, const char *key, uint64_t fallback);
// The position of the member's text in `choices`, which ends with NULL. The fallback is 0.
size_t vb_json_choice(const vb_gltf *gltf, const json_t *object, const char *key, const char *const *choices);

// An array of exactly `count` numbers; for a count of 1, a bare number. If the member is absent, the values stay as
// they are and the result is false.
bool vb_json_doubles(const vb_gltf *gltf, const json_t *object, const char *key, double *values, size_t count);
// The same for up to 4 floats.
bool vb_json_floats(const vb_gltf *gltf, const json_t *object, const char *key, float *values, size_t count);

// An index into `list`, or VB_NONE: from an object's member, or from an array's item.
uint32_t vb_json_index(const vb_gltf *gltf, const json_t *object, const char *key, const json_t *list);
uint32_t vb_json_index_at(const vb_gltf *gltf, const json_t *array, size_t item, const json_t *list);
// The entry of `list` that the member is the index of.
const json_t *vb_json_follow(const vb_gltf *gltf, const json_t *object, const char *key, const json_t *list);

// Fails if the member is absent. Otherwise tells whether everything so far went well.
bool vb_json_require(const vb_gltf *gltf, const json_t *object, const char *key);

#endif
