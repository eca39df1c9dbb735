// The meshoptimizer calls that allocate. It throws when memory runs out; these return an error.
#ifndef VB_COOK_MESHOPT_H
#define VB_COOK_MESHOPT_H

#include "base/error.h"

#include <meshoptimizer.h>

// Triangles, and positions that are `stride` bytes apart.
typedef struct vb_meshopt_mesh {
    const uint32_t *indices;
    size_t triangle_count;
    const float *positions;
    size_t vertex_count, stride;
} vb_meshopt_mesh;

typedef struct vb_meshopt_meshlets {
    struct meshopt_Meshlet *items;
    uint32_t *vertices;
    uint8_t *corners;
    size_t count;
} vb_meshopt_meshlets;

typedef struct vb_meshopt_goal {
    const float *attributes, *weights;
    size_t attribute_count;
    const uint8_t *flags; // meshopt_SimplifyVertex_*
    size_t triangle_count;
    float error_limit;
} vb_meshopt_goal;

typedef struct vb_meshopt_simplified {
    uint32_t *indices; // with room for the input's
    size_t triangle_count;
    float error; // a distance
} vb_meshopt_simplified;

// Gives vertices that are equal in all streams the same number, counting in order of first appearance.
bool vb_meshopt_weld(const struct meshopt_Stream *streams, size_t stream_count, size_t vertex_count, uint32_t *numbers,
                     vb_error *error);
// For each of the packed positions, the first that equals it.
bool vb_meshopt_match_positions(const float *positions, size_t count, uint32_t *firsts, vb_error *error);
// Orders packed positions so that each `run` of them is a leaf of a k-d tree.
bool vb_meshopt_order_points(const float *positions, size_t count, size_t run, uint32_t *order, vb_error *error);
// Grows clusters along the mesh's edges.
bool vb_meshopt_grow_clusters(const vb_meshopt_mesh *mesh, vb_meshopt_meshlets *meshlets, vb_error *error);
// `mesh` has no triangles: its indices are the vertices of each cluster in turn, `sizes` of them.
bool vb_meshopt_group_clusters(const vb_meshopt_mesh *mesh, const uint32_t *sizes, size_t cluster_count,
                               size_t group_size, uint32_t *groups, vb_error *error);
bool vb_meshopt_simplify(const vb_meshopt_mesh *mesh, const vb_meshopt_goal *goal, vb_meshopt_simplified *result,
                         vb_error *error);

#endif
