// Where an FBX node is within its parent.
#ifndef VB_FBX_POSE_H
#define VB_FBX_POSE_H

#include "fbx/objects.h"

typedef struct vb_quaternion {
    double x, y, z, w;
} vb_quaternion;

#define VB_NO_TURN ((vb_quaternion){0, 0, 0, 1})

// `inner` first.
vb_quaternion vb_turn_after(vb_quaternion outer, vb_quaternion inner);
// The short way round.
vb_quaternion vb_turn_between(vb_quaternion from, vb_quaternion to, double share);
// `order` is a value of FBX's RotationOrder; 0 turns about X, then Y, then Z.
vb_quaternion vb_turn_of_angles(vb_vec3 degrees, int order);

// What an animation can change.
typedef struct vb_fbx_pose {
    vb_vec3 translation, scale;
    vb_quaternion rotation;
} vb_fbx_pose;

// And what it cannot.
typedef struct vb_fbx_pivots {
    vb_vec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    vb_quaternion before, after; // the rotation
    int order;
} vb_fbx_pivots;

vb_fbx_pivots vb_fbx_read_pivots(const vb_fbx_object *model);
vb_fbx_pose vb_fbx_rest_pose(const vb_fbx_object *model, const vb_fbx_pivots *pivots);
vb_node_parts vb_fbx_fold_pivots(const vb_fbx_pivots *pivots, const vb_fbx_pose *pose);
// It moves the node's meshes, and not its children.
vb_transform vb_fbx_geometric_transform(const vb_fbx_object *model);

static inline vb_vec3 vb_times(vb_vec3 a, vb_vec3 b) {
    return (vb_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

#endif
