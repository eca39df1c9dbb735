// The space that a camera sees.
#ifndef VB_RENDER_TARGET_FRUSTUM_H
#define VB_RENDER_TARGET_FRUSTUM_H

#include "scene/camera.h"

// A point p is inside where dot(normal, p - eye) + offset >= 0: at the four sides, the near plane and the far one.
typedef struct vb_frustum {
    vb_vec3 eye, normals[6];
    double offsets[6];
} vb_frustum;

// `aspect` is the picture's width over its height.
vb_frustum vb_camera_frustum(const vb_camera_frame *camera, double aspect);
// Half of the box's width along a unit axis.
double vb_box_reach(vb_box box, vb_vec3 axis);

// Resolves a camera for a picture. An orthographic camera's depth is only as fine as its range allows, so its default
// far plane comes just behind what it shows.
bool vb_camera_for_picture(const vb_camera *camera, const vb_scene *scene, uint32_t width, uint32_t height,
                           vb_camera_frame *frame, vb_error *error);

#endif
