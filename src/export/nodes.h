// Nodes, and what they hold. Nodes are known by their numbers in the file.
#ifndef VB_EXPORT_NODES_H
#define VB_EXPORT_NODES_H

#include "export/document.h"

#define VB_LIGHTS "KHR_lights_punctual"

// ---- nodes.c

// With a parent of VB_NONE, it is a root.
uint32_t vb_glb_add_node(vb_glb *glb, uint32_t parent, json_t *node);
// The same for a new node with that transform. If it shears, the node lies inside another.
uint32_t vb_glb_place(vb_glb *glb, uint32_t parent, const vb_transform *transform);

static inline json_t *vb_glb_node(const vb_glb *glb, uint32_t node) {
    return vb_glb_item(glb->root, "nodes", node);
}

// ---- holdings.c

// Gives the node the instance's name, mesh and morph weights.
void vb_hold_instance(vb_glb *glb, uint32_t node, const vb_scene_instance *instance);
void vb_hold_light(vb_glb *glb, uint32_t node, const vb_light *light);
void vb_hold_camera(vb_glb *glb, uint32_t node, const vb_scene_camera *source);
// Adds a skin that has only its joints so far, and returns its number.
uint32_t vb_glb_add_skin(vb_glb *glb, json_t *skin, const vb_transform *inverse_binds);

// Each adds a root node that holds the thing where, and as, it is now.
void vb_export_instance(vb_glb *glb, const vb_scene_instance *instance);
void vb_export_light(vb_glb *glb, const vb_light *light);
void vb_export_camera(vb_glb *glb, const vb_scene_camera *source);

// ---- trees.c and animations.c

// A graph that has animations, as it is in the file.
typedef struct vb_tree {
    const vb_graph *graph;
    uint32_t placement; // its index, or the count of them for the scene's own graph
    uint32_t *nodes;    // for each of the graph's
    uint32_t end;       // nodes from this one on were added to hold something
    uint32_t *skins;    // by their first joint; counted from 1, or 0 until they are written
} vb_tree;

// The trees of one model's placements are next to one another.
void vb_export_animations(vb_glb *glb, const vb_tree *trees, size_t count);

#endif
