// The meshes that the scene draws: one for each of the file's, and one more for each size of skin that it is used with.
#ifndef VB_IMPORT_MESH_H
#define VB_IMPORT_MESH_H

#include "import/hierarchy.h"
#include "import/material.h"
#include "import/primitive.h"

typedef struct vb_mesh_plan {
    const json_t *json;
    uint32_t joint_count; // of its skin; 0 without one
    uint32_t first_primitive, primitive_count;
} vb_mesh_plan;

// All zeros is an empty one.
typedef struct vb_meshes {
    VB_ARRAY(vb_mesh_plan) meshes; // in the order that they have in the scene
    VB_ARRAY(vb_primitive_plan) primitives;
    vb_scene_primitive *decoded; // one for each of those
} vb_meshes;

// Decides what to decode, marks the materials that it uses, and gives each node that may show its scene_mesh.
bool vb_meshes_plan(const vb_gltf *gltf, vb_hierarchy *hierarchy, vb_materials *materials, vb_meshes *meshes);
// Hands the decoded primitives to a scene that has the materials, and no meshes yet.
bool vb_meshes_add(const vb_gltf *gltf, vb_meshes *meshes, const vb_materials *materials, vb_scene *scene);
void vb_meshes_free(vb_meshes *meshes);

#endif
