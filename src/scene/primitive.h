// Ways to read a primitive that every module needs.
#ifndef VB_SCENE_PRIMITIVE_H
#define VB_SCENE_PRIMITIVE_H

#include <visbuf/scene.h>

// Indices for each triangle, line or point.
static inline uint32_t vb_corners_of(vb_topology topology) {
    return 3 - (uint32_t)topology;
}

static inline size_t vb_index_count(const vb_primitive *primitive) {
    return (size_t)primitive->triangle_count * vb_corners_of(primitive->topology);
}

static inline bool vb_has_rig(const vb_primitive *primitive) {
    return primitive->influence_count || primitive->target_count;
}

// A morph target's arrays, in the order that it declares them.
enum { VB_TARGET_ARRAYS = 6 };

static inline uint32_t vb_target_width(int array) {
    return (const uint32_t[VB_TARGET_ARRAYS]){3, 3, 3, 2, 2, 4}[array];
}

static inline const float *vb_target_array(const vb_morph_target *t, int array) {
    return (const float *[VB_TARGET_ARRAYS]){
        t->positions, t->normals, t->tangents, t->uvs[0], t->uvs[1], t->colors}[array];
}

static inline vb_morph_target vb_target_of(const float *const arrays[VB_TARGET_ARRAYS]) {
    return (vb_morph_target){arrays[0], arrays[1], arrays[2], {arrays[3], arrays[4]}, arrays[5]};
}

#endif
