// From what Assimp parsed to a scene. Failures go to the source's error.
#ifndef VB_ASSIMP_CONVERT_H
#define VB_ASSIMP_CONVERT_H

#include "assimp/source.h"

// Adds the materials that the meshes use. `of_mesh` receives the scene's material for each of Assimp's meshes.
bool vb_convert_materials(const vb_parsed *source, vb_scene *scene, uint32_t *of_mesh);
// Finds the file of each map of every material, and reads none.
void vb_find_maps(const vb_parsed *source);
// Adds one mesh that holds all of the node's.
uint32_t vb_convert_meshes(const vb_parsed *source, const struct aiNode *node, const uint32_t *materials,
                           vb_scene *scene);
// Adds an instance for each node that has meshes, and those meshes.
bool vb_convert_nodes(const vb_parsed *source, const uint32_t *materials, vb_scene *scene);

#endif
