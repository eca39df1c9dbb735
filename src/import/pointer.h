// KHR_animation_pointer: finding what a JSON pointer names, and giving the graph a property for it.
#ifndef VB_IMPORT_POINTER_H
#define VB_IMPORT_POINTER_H

#include "import/hierarchy.h"
#include "import/material.h"

typedef enum vb_pointer_list {
    VB_IN_NOTHING,
    VB_IN_NODES,
    VB_IN_MATERIALS,
    VB_IN_LIGHTS,
    VB_IN_CAMERAS
} vb_pointer_list;

// An entry of one of the file's lists, and the rest of the way from there.
typedef struct vb_pointer {
    vb_pointer_list list;
    uint32_t index;
    const json_t *json;
    const char *rest;
} vb_pointer;

#define VB_VISIBILITY_POINTER "extensions/KHR_node_visibility/visible"

// A plain target counts as a pointer to its node.
vb_pointer vb_channel_pointer(const vb_gltf *gltf, const json_t *channel);
// If the text starts with those whole steps, moves past them.
bool vb_pointer_skip(const char **text, const char *steps);
// The same for an index below `count`. Otherwise VB_NONE.
uint32_t vb_pointer_index(const char **text, size_t count);

// ---- property.c. Each gives the index of the property, which it adds if it is new, or VB_NONE if there is no such.

uint32_t vb_material_property(const vb_gltf *gltf, vb_pointer pointer, vb_material_plan *plan, vb_graph *graph);
// Of the node's visibility, or of its light or camera.
uint32_t vb_node_property(const vb_gltf *gltf, vb_pointer pointer, uint32_t node, vb_graph *graph);

#endif
