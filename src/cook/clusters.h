// Clusters while they are being cooked, and splitting a patch of triangles into them.
#ifndef VB_COOK_CLUSTERS_H
#define VB_COOK_CLUSTERS_H

#include "base/memory.h"
#include "cook/patch.h"

typedef struct vb_cluster {
    Bounds bounds;
    uint32_t vertex_count, triangle_count, level;
    ClusterVertex vertices[CLUSTER_VERTICES];
    uint32_t triangles[CLUSTER_TRIANGLES];
    uint32_t sources[CLUSTER_TRIANGLES];
    // The rest is what the next level of the LOD graph builds on.
    uint32_t points[CLUSTER_VERTICES]; // the same number for the same position, throughout the primitive
    float triangle_errors[CLUSTER_TRIANGLES], vertex_errors[CLUSTER_VERTICES]; // distances from the source
    float thinning; // the side of a square with the area that small parts have lost
} vb_cluster;

typedef VB_ARRAY(vb_cluster *) vb_cluster_list;

static inline uint32_t vb_cluster_corner(const vb_cluster *cluster, size_t triangle, size_t corner) {
    return cluster->triangles[triangle] >> (8 * corner) & 0xFF;
}

// Appends clusters that hold each triangle once, with its corners in order. Their `sources` count within the patch.
bool vb_patch_split(const vb_patch *patch, vb_cluster_list *clusters, vb_error *error);

uint64_t vb_count_triangles(vb_cluster *const *clusters, size_t count);
// Moves the clusters of `from`, which is left empty unless it fails.
bool vb_clusters_move(vb_cluster_list *to, vb_cluster_list *from, vb_error *error);
// Frees the clusters too.
void vb_clusters_free(vb_cluster_list *clusters);

#endif
