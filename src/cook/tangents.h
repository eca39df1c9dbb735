// Tangents for normal maps, in the manner of MikkTSpace.
#ifndef VB_COOK_TANGENTS_H
#define VB_COOK_TANGENTS_H

#include "base/error.h"

#include <visbuf/scene.h>

// Copies the primitive's triangles, with vertices that have normals (flat, if it had none) and tangents.
// `*block` owns the copy's arrays.
bool vb_tangents_generate(const vb_primitive *source, uint32_t uv_set, vb_primitive *result, void **block,
                          vb_error *error);

#endif
