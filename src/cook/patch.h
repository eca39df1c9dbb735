// A chunk of a primitive, or a group of clusters: some thousands of triangles with vertices of their own.
#ifndef VB_COOK_PATCH_H
#define VB_COOK_PATCH_H

#include "base/error.h"
#include "cook/layout.h"

typedef struct vb_patch {
    ClusterVertex *vertices;
    uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
} vb_patch;

// Merges vertices with the same position and attributes, which are `stride` words for each vertex in turn.
// The first of each kind remains, and they keep their order.
bool vb_patch_weld(vb_patch *patch, const uint32_t *attributes, size_t stride, vb_error *error);
void vb_patch_free(vb_patch *patch);

#endif
