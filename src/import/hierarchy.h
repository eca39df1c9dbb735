// The node tree, flattened: where each node is, and which the default scene holds.
#ifndef VB_IMPORT_HIERARCHY_H
#define VB_IMPORT_HIERARCHY_H

#include "import/gltf.h"

typedef struct vb_node {
    const json_t *json;
    vb_transform world;
    uint32_t rank; // its place in an order that has parents first, and so in the scene's graph
    uint32_t parent, first_child, next_sibling; // or VB_NONE
    bool in_scene, visible;                     // the latter at rest
    bool blinks, may_show; // its visibility, or an ancestor's, is animated; and it is not always off
    uint32_t scene_mesh;   // what it draws, once meshes are planned; or VB_NONE
} vb_node;

typedef struct vb_hierarchy {
    vb_node *nodes;  // all of the file's, by index
    uint32_t *order; // the default scene's, depth first
    uint32_t count;  // in `order`
} vb_hierarchy;

// Free it even if this fails.
bool vb_hierarchy_read(const vb_gltf *gltf, vb_hierarchy *hierarchy);
void vb_hierarchy_free(vb_hierarchy *hierarchy);

// A node of the scene, and the index of its mesh or camera.
typedef struct vb_node_use {
    uint32_t target, position; // `position` is in the hierarchy's order
    vb_node *node;
} vb_node_use;

// A new array of the scene's nodes whose member `key`, in `extension` unless that is NULL, indexes `list`. It is sorted
// by that index and then by position.
vb_node_use *vb_find_uses(const vb_gltf *gltf, const vb_hierarchy *hierarchy, const char *extension, const char *key,
                          const json_t *list, size_t *count);

// Its place within its parent. The caller fills in the rest.
vb_graph_node vb_node_read(const vb_gltf *gltf, const json_t *node);
// Gives a node that has a matrix the parts that make it, if there are such. Returns whether it has parts.
bool vb_node_split(vb_graph_node *node);
// glTF's matrices are 4 x 4, by columns.
vb_transform vb_transform_from_columns(const double columns[16]);

#endif
