// What must hold for every cooked primitive, and ways to read one as a shader does.
#ifndef VB_TESTS_COOK_INVARIANTS_H
#define VB_TESTS_COOK_INVARIANTS_H

#include "cook/meshes.h"

// Cooks one primitive without a cache, and checks the result.
vb_cooked cook_checked(const vb_primitive *primitive, uint32_t tangent_uv_set, bool lod);
void assert_same_cooked(const vb_cooked *a, const vb_cooked *b);

static inline uint32_t triangles_in(const Cluster *cluster) {
    return cluster->counts >> 8 & 0xFF;
}

static inline const ClusterVertex *corner_of(const vb_cooked *cooked, const Cluster *cluster, uint32_t triangle,
                                             int corner) {
    uint32_t word = cooked->triangles[cluster->first_triangle + triangle];
    return &cooked->vertices[cluster->first_vertex + (word >> 8 * corner & 0xFF)];
}

static inline const uint32_t *attributes_of(const vb_cooked *cooked, const ClusterVertex *vertex) {
    return cooked->attributes + (size_t)vertex->index * cooked->attribute_stride;
}

vb_vec3 decode_direction(uint32_t word);

#endif
