// One glTF primitive, from its JSON to arrays that a scene can adopt.
#ifndef VB_IMPORT_PRIMITIVE_H
#define VB_IMPORT_PRIMITIVE_H

#include "import/vertices.h"

typedef struct vb_primitive_plan {
    const json_t *json;
    uint32_t joint_count;    // of its skin; 0 without one
    uint32_t material;       // the file's, or VB_NONE
    uint32_t uv_sets[2];     // the TEXCOORD_n to read
    uint32_t triangle_count; // or of lines or points; 0 if there is nothing to draw
    bool uses_draco;
} vb_primitive_plan;

// From the plan's JSON alone: checks the counts, claims the memory, and fills in the last two fields.
bool vb_primitive_measure(const vb_gltf *gltf, vb_primitive_plan *plan);

// The result is prepared, but has no material yet; Draco data may turn out to have no triangles. The caller frees the
// arrays, even if this fails.
bool vb_primitive_decode(const vb_gltf *gltf, const vb_primitive_plan *plan, vb_scene_primitive *primitive);

#endif
