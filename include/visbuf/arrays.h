// Calls on many instances, lights or cameras at once. Each checks all of them first, so one that fails changes nothing.
// If a thing is listed twice, its last entry counts.
#ifndef VISBUF_ARRAYS_H
#define VISBUF_ARRAYS_H

#include "scene.h"

// ---- Poses

// A few numbers for each item.
typedef struct vb_numbers {
    const void *data; // NULL: not given
    bool doubles;     // or else floats
    bool repeats;     // the first item stands for all
    size_t stride;    // in bytes from one item to the next; 0: they are packed
} vb_numbers;

// Give one kind of matrices, or any of the parts. A pose scales, then turns, then moves. Matrices are stored by rows.
typedef struct vb_poses {
    vb_numbers matrices_3x4, matrices_4x4;
    vb_numbers positions;   // x, y, z
    vb_numbers quaternions; // w, x, y, z, of any length but zero
    vb_numbers rotations;   // 3 x 3, in place of quaternions
    vb_numbers scales;      // x, y, z
} vb_poses;

// A pose that is not finite is no error, since one simulation that blows up should not stop the rest. Its instance is
// lost: it is hidden until it gets a finite pose.
typedef struct vb_losses {
    uint32_t count;       // the instances of this call that are lost
    uint32_t fresh_count; // those that were not before
    uint32_t first_fresh; // its place in the list, or VB_NONE
} vb_losses;

// ---- Instances. `losses` may be NULL.

typedef struct vb_instances_desc {
    uint32_t count;
    const uint32_t *meshes;
    vb_poses poses;         // all zeros: the identity
    const uint32_t *worlds; // NULL: every world
    const uint32_t *labels; // NULL: 0
} vb_instances_desc;

// `instances` receives their handles.
VB_API bool vb_scene_add_instances(vb_scene *scene, const vb_instances_desc *desc, vb_instance *instances,
                                   vb_losses *losses, vb_error *error);
VB_API bool vb_scene_move_instances(vb_scene *scene, const vb_instance *instances, uint32_t count,
                                    const vb_poses *poses, vb_losses *losses, vb_error *error);
// As vb_scene_set_joints. `joints` has `joint_count` poses for each instance in turn.
VB_API bool vb_scene_pose_instances(vb_scene *scene, const vb_instance *instances, uint32_t count,
                                    const vb_poses *joints, uint32_t joint_count, vb_losses *losses, vb_error *error);
VB_API bool vb_scene_get_styles(const vb_scene *scene, const vb_instance *instances, uint32_t count,
                                vb_instance_style *styles, vb_error *error);
// If `styles` or `worlds` is NULL, those stay as they are.
VB_API bool vb_scene_set_instances(vb_scene *scene, const vb_instance *instances, uint32_t count,
                                   const vb_instance_style *styles, const uint32_t *worlds, vb_error *error);
VB_API bool vb_scene_remove_instances(vb_scene *scene, const vb_instance *instances, uint32_t count, vb_error *error);

// ---- Lights and cameras

// `lights` receives their numbers. With NULL for `worlds`, they are in every world.
VB_API bool vb_scene_add_lights(vb_scene *scene, uint32_t *lights, uint32_t count, const vb_light *values,
                                const uint32_t *worlds, vb_error *error);
// Both leave out `values` or `worlds` if that is NULL.
VB_API bool vb_scene_get_lights(const vb_scene *scene, const uint32_t *lights, uint32_t count, vb_light *values,
                                uint32_t *worlds, vb_error *error);
VB_API bool vb_scene_set_lights(vb_scene *scene, const uint32_t *lights, uint32_t count, const vb_light *values,
                                const uint32_t *worlds, vb_error *error);
VB_API bool vb_scene_set_cameras(vb_scene *scene, const uint32_t *cameras, uint32_t count, const vb_camera *values,
                                 vb_error *error);

#endif
