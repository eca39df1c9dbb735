// The materials that the scene uses, and their images.
#ifndef VB_IMPORT_MATERIAL_H
#define VB_IMPORT_MATERIAL_H

#include "import/gltf.h"

typedef struct vb_material_plan {
    vb_material material; // its textures hold the file's image indices
    uint32_t uv_sets[2];  // the TEXCOORD_n that its uv_set 0 and 1 stand for
    uint32_t scene_index;
    uint32_t last_property; // in the scene's graph, counted from 1
} vb_material_plan;

typedef struct vb_image_plan {
    bool used;
    vb_bytes file;  // until it is decoded
    vb_image image; // once decoded
    uint32_t scene_index;
} vb_image_plan;

typedef struct vb_materials {
    vb_material_plan **materials; // by the file's index; NULL where unused
    vb_image_plan *images;        // likewise
    uint32_t variant;             // or VB_NONE
} vb_materials;

// `variant` may be NULL. Free the result even if this fails.
bool vb_materials_create(const vb_gltf *gltf, const char *variant, vb_materials *materials);
void vb_materials_free(const vb_gltf *gltf, vb_materials *materials);

// The index of the primitive's material in the chosen variant, or VB_NONE.
uint32_t vb_primitive_material(const vb_gltf *gltf, const vb_materials *materials, const json_t *primitive);
// Reads the material, unless that is done, and marks its images as used.
const vb_material_plan *vb_material_use(const vb_gltf *gltf, vb_materials *materials, uint32_t index);

// Hands the decoded images and the materials to the scene, in the file's order.
bool vb_materials_add(const vb_gltf *gltf, vb_materials *materials, vb_scene *scene);

#endif
