// What shaders are told of a material.
#ifndef VB_RENDER_RESIDENT_RECORDS_H
#define VB_RENDER_RESIDENT_RECORDS_H

#include "render/resident/layout.h"

#include <visbuf/render.h>

// With no textures, and none of the features that those or a custom shader add.
Material vb_material_record(const vb_material *material);
// The FLAG_ bits that it gives a draw.
uint32_t vb_material_flags(const vb_material *material);
// A bit for each slot that has a texture which is read.
uint32_t vb_material_slots(const vb_material *material);
// The UV set whose tangents the material needs, or VB_NONE.
uint32_t vb_material_tangent_set(const vb_material *material);
// False if the texture's coordinates are the first UV set as it is.
bool vb_uv_transform_of(const vb_texture *texture, UvTransform *transform);

#endif
