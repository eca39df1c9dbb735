// The steps of adding and removing assets that models share with the calls for one asset. All take indices.
#ifndef VB_SCENE_ASSETS_H
#define VB_SCENE_ASSETS_H

#include "scene/check.h"

// Each frees an asset that nothing uses, and lets go of those that it uses.
void vb_drop_image(vb_scene *scene, uint32_t index);
void vb_drop_shader(vb_scene *scene, uint32_t index);
void vb_drop_material(vb_scene *scene, uint32_t index);
void vb_drop_mesh(vb_scene *scene, uint32_t index);

// Each counts the asset as a user of those that it refers to; or, with a `change` of -1, no longer.
void vb_count_material_uses(vb_scene *scene, uint32_t index, int change);
void vb_count_mesh_uses(vb_scene *scene, uint32_t index, int change);
// A material gains or loses a draw.
void vb_count_material_draw(vb_scene *scene, uint32_t index, int change);

bool vb_reserve_meshes(vb_scene *scene, size_t meshes, size_t primitives, vb_error *error);
// Takes over the name and the prepared primitives, whose materials are indices, and clears the latter.
uint32_t vb_register_mesh(vb_scene *scene, char *name, vb_scene_primitive *primitives, uint32_t count);

// Checks a light, and gives it as it is stored.
bool vb_tidy_light(const vb_light *given, vb_light *light, vb_error *error);
// Makes room for that many more lights in a world, after which they can be registered. That returns an index.
bool vb_reserve_lights(vb_scene *scene, size_t extra, uint32_t world, vb_error *error);
uint32_t vb_register_light(vb_scene *scene, const vb_light *light, float reading, uint32_t world);
void vb_store_light(vb_scene *scene, uint32_t index, const vb_light *light);

#endif
