// Reading transforms out of a caller's arrays.
#ifndef VB_SCENE_POSE_ARRAYS_H
#define VB_SCENE_POSE_ARRAYS_H

#include "base/error.h"

#include <visbuf/arrays.h>

// Fails if the arrays that are given do not go together, or one of the first `count` matrices is not affine.
bool vb_check_poses(const vb_poses *poses, size_t count, vb_error *error);
// Returns whether the pose would be finite as floats too.
bool vb_read_pose(const vb_poses *poses, size_t index, vb_transform *transform);

#endif
