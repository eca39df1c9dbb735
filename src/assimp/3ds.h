// What Assimp loses of a 3DS file.
#ifndef VB_ASSIMP_3DS_H
#define VB_ASSIMP_3DS_H

#include "base/file.h"
#include "base/maths.h"

#include <jansson.h>

// Assimp names a mesh by its number in decimal, which is the key of the first two. All zeros is an empty one.
typedef struct vb_3ds_outline {
    json_t *names;
    json_t *smooth;  // has a key for each mesh with a face in a smoothing group
    json_t *targets; // of cameras and spot lights, by name
} vb_3ds_outline;

// Faults are left for Assimp to find.
vb_3ds_outline vb_3ds_outline_read(vb_bytes file);
void vb_3ds_outline_free(vb_3ds_outline *outline);
// The origin if it has none.
vb_vec3 vb_3ds_target(const vb_3ds_outline *outline, const char *name);

#endif
