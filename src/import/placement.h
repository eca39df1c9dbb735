// What nodes put into the scene: instances, lights and cameras.
#ifndef VB_IMPORT_PLACEMENT_H
#define VB_IMPORT_PLACEMENT_H

#include "import/graph.h"
#include "import/mesh.h"

// 1, unless the node has EXT_mesh_gpu_instancing.
uint32_t vb_instance_count(const vb_gltf *gltf, const vb_node *node);

// Instances and lights are added in the hierarchy's order, and cameras in the file's, after the instances.
bool vb_instances_add(const vb_gltf *gltf, const vb_hierarchy *hierarchy, vb_scene *scene);
bool vb_lights_add(const vb_gltf *gltf, const vb_hierarchy *hierarchy, vb_scene *scene);
bool vb_cameras_add(const vb_gltf *gltf, const vb_hierarchy *hierarchy, vb_scene *scene);

#endif
