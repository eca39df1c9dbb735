// Cameras from options.
#ifndef VB_CLI_CAMERA_H
#define VB_CLI_CAMERA_H

#include "options.h"

// Finds options that contradict each other.
bool vb_cli_check_camera_options(const vb_options *options, vb_error *error);
// Whether the options say where the camera is or what it looks at.
bool vb_cli_camera_is_placed(const vb_camera_options *options);

// Applies --up, --fov, --ortho, --near and --far.
vb_camera vb_cli_adjust_camera(vb_camera camera, const vb_camera_options *options);
bool vb_cli_choose_camera(const vb_options *options, const vb_scene *scene, vb_camera *camera, vb_error *error);
// Fails if the camera has no direction, or nothing between its planes.
bool vb_cli_check_camera(const vb_camera *camera, vb_error *error);

// Spells out a default up, so that it stays the same as the camera moves.
bool vb_cli_settle_up(vb_camera *camera, const vb_scene *scene, vb_error *error);
// Swings the eye sideways about the target. The camera's up is settled.
vb_camera vb_cli_sway_camera(vb_camera camera, double radians);
// These turn a vector, and a camera on the spot, about an axis of unit length.
void vb_cli_turn(double v[3], const double axis[3], double radians);
vb_camera vb_cli_turn_camera(vb_camera camera, const double axis[3], double radians);

static inline void vb_cli_cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

#endif
