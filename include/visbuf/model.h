// Models: any number of files in one scene, each placed any number of times. And the nodes and joints of files.
#ifndef VISBUF_MODEL_H
#define VISBUF_MODEL_H

#include "animation.h"

// ---- Models. A model's assets join the scene under numbers of their own, and nothing shows until it is placed.

// vb_scene_load, and then vb_scene_adopt_model.
VB_API uint32_t vb_scene_add_model(vb_scene *scene, const char *source, const vb_load_options *options,
                                   vb_error *error);
// Makes a model of another scene, which may have been loaded or built on any thread. Its assets are moved, not copied,
// and it is destroyed, even on failure. It must have no models and no renderers. Its cameras, worlds, environments and
// up are dropped.
VB_API uint32_t vb_scene_adopt_model(vb_scene *scene, vb_scene *source, vb_error *error);
// Removes its assets with it. Fails if it is placed, or if anything else uses one of them.
VB_API bool vb_scene_remove_model(vb_scene *scene, uint32_t model, vb_error *error);

typedef struct vb_model_info {
    double lower[3], upper[3]; // at rest; all zeros if it has no instance
    uint32_t instances, lights, nodes, animations;
} vb_model_info;

VB_API bool vb_scene_get_model(const vb_scene *scene, uint32_t model, vb_model_info *info, vb_error *error);
// As vb_scene_list, for its images, shaders, materials or meshes. 0 if there is no such model.
VB_API uint32_t vb_model_list(const vb_scene *scene, uint32_t model, vb_kind kind, uint32_t *numbers, uint32_t room);
// False if there is no such model or animation.
VB_API bool vb_model_animation_info(const vb_scene *scene, uint32_t model, uint32_t animation, vb_animation_info *info);

// ---- Placements. Each has instances and lights of its own, which can also be changed or removed one by one.

typedef struct vb_placement_desc {
    uint32_t model;
    const vb_transform *transform; // NULL: the identity. Its lamps grow with it, so that they light it the same
    uint32_t label;                // for all its instances; 0: the model's own
    const uint32_t *world;         // for all its instances and lights; NULL: every world
} vb_placement_desc;

VB_API uint32_t vb_scene_place(vb_scene *scene, const vb_placement_desc *desc, vb_error *error);
VB_API bool vb_scene_move_placement(vb_scene *scene, uint32_t placement, const vb_transform *transform,
                                    vb_error *error);
VB_API bool vb_scene_remove_placement(vb_scene *scene, uint32_t placement, vb_error *error);

// As vb_scene_set_time and vb_scene_choose_animation. A placement follows the scene's time until it is given its own.
VB_API bool vb_placement_set_time(vb_scene *scene, uint32_t placement, double seconds, vb_error *error);
VB_API bool vb_placement_choose_animation(vb_scene *scene, uint32_t placement, const char *name, vb_error *error);

typedef struct vb_placement_info {
    uint32_t model;
    vb_transform transform;
    double duration; // of its chosen animation, in seconds
    // As it was placed, with any that have been removed since. Valid as long as the placement.
    const vb_instance *instances;
    const uint32_t *lights;
    uint32_t instance_count, light_count;
} vb_placement_info;

VB_API bool vb_scene_get_placement(const vb_scene *scene, uint32_t placement, vb_placement_info *info, vb_error *error);

// ---- Nodes and joints

typedef struct vb_node_info {
    const char *name;          // never NULL; valid as long as the scene or the model
    uint32_t parent;           // an earlier node, or VB_NONE
    vb_transform local, world; // as it is posed now
} vb_node_info;

// A node of a placement or, with VB_NONE, of the file that the scene was loaded from. False if there is no such node.
VB_API bool vb_scene_node_info(const vb_scene *scene, uint32_t placement, uint32_t node, vb_node_info *info);

typedef struct vb_joint_info {
    const char *name; // its node's, or ""
    uint32_t node;    // VB_NONE unless the skin came from a file
    vb_transform inverse_bind;
    vb_transform matrix; // now, as vb_scene_set_joints takes it
} vb_joint_info;

// False if there is no such instance or joint.
VB_API bool vb_scene_joint_info(const vb_scene *scene, vb_instance instance, uint32_t joint, vb_joint_info *info);

#endif
