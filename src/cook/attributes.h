// A vertex's attributes as the words that layout.h describes.
#ifndef VB_COOK_ATTRIBUTES_H
#define VB_COOK_ATTRIBUTES_H

#include "base/maths.h"
#include "cook/layout.h"
#include "scene/primitive.h"

// Those of a primitive that has no rig.
#define VB_ALL_ATTRIBUTES (2 * ATTRIBUTE_COLOR - 1)

uint32_t vb_attribute_mask(const vb_primitive *primitive);
// In words.
uint32_t vb_attribute_stride(uint32_t mask);

static inline uint32_t vb_attribute_offset(uint32_t mask, uint32_t attribute) {
    return vb_attribute_stride(mask & (attribute - 1));
}

// The normal of one corner of a triangle, of any length: the face's where the vertex has none, or a zero one.
vb_vec3 vb_corner_normal(const vb_primitive *primitive, size_t corner);
// Some direction at a right angle to the normal.
vb_vec3 vb_any_tangent(vb_vec3 normal);

// `source` is the corner's vertex as the scene numbers it, which making tangents may have changed.
void vb_attributes_pack(const vb_primitive *primitive, size_t corner, uint32_t source, uint32_t *words);
void vb_direction_unpack(uint32_t word, float direction[3]);

#endif
