// The scene's graph: the file's nodes, skins and animations.
#ifndef VB_IMPORT_GRAPH_H
#define VB_IMPORT_GRAPH_H

#include "import/hierarchy.h"
#include "import/material.h"

// Copies the nodes and animations, and marks the nodes that any of them moves.
bool vb_graph_read(const vb_gltf *gltf, const vb_hierarchy *hierarchy, const vb_materials *materials, vb_scene *scene);
bool vb_animations_read(const vb_gltf *gltf, const vb_hierarchy *hierarchy, const vb_materials *materials,
                        vb_graph *graph);
// Appends a skin's joints to the graph's.
bool vb_skin_read(const vb_gltf *gltf, const json_t *skin, const vb_hierarchy *hierarchy, vb_graph *graph);
// 0, with an error, if it has too few or too many.
uint32_t vb_skin_joint_count(const vb_gltf *gltf, const json_t *skin);

// Gives something that is in the scene already its rest pose, and has it follow the node if animations can move it.
bool vb_attach(const vb_gltf *gltf, const vb_node *node, vb_carried carried, vb_scene *scene);

#endif
