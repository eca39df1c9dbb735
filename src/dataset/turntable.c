// Cameras in a ring.
#include "scene/camera.h"
#include "scene/check.h"

#include <visbuf/dataset.h>

static const double ELEVATION = 20 * VB_PI / 180;
static const double FILL = 0.95; // the share of the picture that the scene may span

static vb_vec3 axis_or_y(const double axis[3]) {
    return axis && vb_length(VB_VEC3(axis)) > 0 ? vb_normalize(VB_VEC3(axis)) : (vb_vec3){0, 1, 0};
}

// Rodrigues' formula.
static vb_vec3 rotate(vb_vec3 v, vb_vec3 axis, double radians) {
    vb_vec3 in_plane = vb_add(vb_scale(v, cos(radians)), vb_scale(vb_cross(axis, v), sin(radians)));
    return vb_add(in_plane, vb_scale(axis, vb_dot(axis, v) * (1 - cos(radians))));
}

bool vb_camera_turntable(const vb_camera *camera, const double axis[3], uint32_t count, vb_camera *ring,
                         vb_error *error) {
    vb_camera_frame frame;
    if (!vb_camera_resolve(camera, NULL, &frame, error) || (count && !vb_check_given(ring, "ring", error)))
        return false;
    if (axis && !vb_fit_floats(axis, 3))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the turntable's axis is not finite");
    const vb_camera first = *camera; // it may lie in the ring
    vb_vec3 target = VB_VEC3(first.target), pole = axis_or_y(axis);
    for (uint32_t i = 0; i < count; i++) {
        double radians = 2 * VB_PI * i / count;
        ring[i] = first;
        if (i == 0)
            continue;
        vb_store3(ring[i].eye, vb_add(target, rotate(vb_sub(frame.eye, target), pole, radians)));
        vb_store3(ring[i].up, rotate(frame.up, pole, radians));
    }
    return true;
}

// What a box sweeps as it turns about its centre.
typedef struct cylinder {
    vb_vec3 axis;
    double radius, half_height;
} cylinder;

static cylinder sweep(vb_vec3 half_size, vb_vec3 axis) {
    cylinder swept = {.axis = axis};
    for (int i = 0; i < 4; i++) {
        vb_vec3 corner = {i & 1 ? half_size.x : -half_size.x, i & 2 ? half_size.y : -half_size.y, half_size.z};
        swept.radius = fmax(swept.radius, vb_length(vb_cross(corner, axis)));
        swept.half_height = fmax(swept.half_height, fabs(vb_dot(corner, axis)));
    }
    return swept;
}

// How far back an eye must be for the cylinder to lie between the two planes of its frustum that lean along `side`.
static double distance_to_fit(const cylinder *swept, vb_vec3 side, vb_vec3 back, double tan_half_angle) {
    double distance = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        vb_vec3 normal = vb_add(back, vb_scale(side, sign / tan_half_angle));
        distance = fmax(distance, swept->radius * vb_length(vb_cross(normal, swept->axis)) +
                                      swept->half_height * fabs(vb_dot(normal, swept->axis)));
    }
    return distance;
}

bool vb_scene_frame_turntable(const vb_scene *scene, double aspect, vb_camera *camera, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(camera, "camera", error))
        return false;
    if (!(aspect > 0 && isfinite(aspect)))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the picture's aspect is %g; it must be positive", aspect);
    vb_vec3 axis = axis_or_y(camera->up);
    vb_vec3 front = fabs(axis.z) < 0.9 ? (vb_vec3){0, 0, 1} : (vb_vec3){0, -1, 0};
    front = vb_normalize(vb_sub(front, vb_scale(axis, vb_dot(front, axis))));

    vb_camera placed = *camera;
    vb_camera_frame frame;
    vb_store3(placed.eye, vb_add(vb_scale(front, cos(ELEVATION)), vb_scale(axis, sin(ELEVATION))));
    vb_store3(placed.target, (vb_vec3){0});
    if (!vb_camera_resolve(&placed, NULL, &frame, error))
        return false;

    vb_box box = vb_box_is_empty(scene->bounds) ? (vb_box){0} : scene->bounds;
    cylinder swept = sweep(vb_scale(vb_sub(box.upper, box.lower), 0.5), axis);
    double tangent = FILL * frame.tan_half_fov;
    double distance = fmax(distance_to_fit(&swept, frame.up, frame.back, tangent),
                           distance_to_fit(&swept, frame.right, frame.back, tangent * aspect * (1 + frame.stretch)));
    vb_store3(placed.target, vb_box_center(box));
    vb_store3(placed.eye, vb_add(vb_box_center(box), vb_scale(frame.back, distance > 0 ? distance : 1)));
    *camera = placed;
    return true;
}
