// What nodes put into the scene: instances, lights and cameras.
#ifndef VB_IMPORT_PLACEMENT_H
#define VB_IMPORT_PLACEMENT_H

#include "import/mesh.h"

// 1, unless the node has EXT_mesh_gpu_instancing.
uint32_t vb_instance_count(const vb_gltf *gltf, const vb_node *node);

// Instances and lights are added in the hierarchy's order, and cameras in the file's, after the instances.
bool vb_instances_add(const vb_gltf *gltf, const vb_hierarchy *hierarchy, const vb_meshes *meshes, vb_scene *scene);
bool vb_lights_add(const vb_gltf *gltf, const vb_hierarchy *hierarchy, vb_scene *scene);
bool vb_cameras_add(const vb_gltf *gltf, const vb_hierarchy *hierarchy, vb_scene *scene);

// The unit direction in which a light shines or a camera looks; zero if the node is scaled to nothing.
static inline vb_vec3 vb_node_forward(const vb_node *node) {
    return vb_normalize(vb_scale(vb_transform_column(&node->world, 2), -1));
}

#endif
