// The camera that the user steers.
#ifndef VB_VIEW_NAVIGATION_H
#define VB_VIEW_NAVIGATION_H

#include <visbuf/scene.h>

typedef struct vb_navigation {
    vb_camera camera;
    double axis[3];  // turning keeps this upright; unit length
    double distance; // from the eye to the pivot, which lies on the view axis
    double extent;   // of the scene; bounds the distance and the speed
    double speed;    // units a second
} vb_navigation;

// The camera is kept to the last bit until it is steered. `up` may be NULL, for Y. The pivot is the camera's target if
// `aimed`, and otherwise as deep as the scene's centre.
vb_navigation vb_navigation_start(const vb_camera *camera, const vb_scene_info *scene, const double *up, bool aimed);

// These turn the line of sight, in radians to the right and upwards: about the pivot, and about the eye.
void vb_navigation_orbit(vb_navigation *navigation, double yaw, double pitch);
void vb_navigation_look(vb_navigation *navigation, double yaw, double pitch);
// Slides what is at the pivot to the right and down, in picture heights.
void vb_navigation_pan(vb_navigation *navigation, double right, double down);
// Above 1 is closer, or faster.
void vb_navigation_zoom(vb_navigation *navigation, double factor);
void vb_navigation_hasten(vb_navigation *navigation, double factor);
// `direction` is right, up the axis, and forward.
void vb_navigation_move(vb_navigation *navigation, const double direction[3], double seconds);
// Turns to face the point, which becomes the pivot.
void vb_navigation_focus(vb_navigation *navigation, const double point[3]);
// Keeps the line of sight, and moves to where the box fills a picture `aspect` times wider than high. A box of no size
// only becomes the pivot.
void vb_navigation_frame(vb_navigation *navigation, const double lower[3], const double upper[3], double aspect);

// Vertical, in degrees.
double vb_navigation_fov(const vb_navigation *navigation);
// The point at that depth along the view axis, seen right of and below the picture's centre, in picture heights.
void vb_navigation_unproject(const vb_navigation *navigation, double right, double down, double depth, double point[3]);
// The reverse. False if the point is not in front of the eye.
bool vb_navigation_project(const vb_navigation *navigation, const double point[3], double *right, double *down);

// A direction as degrees counter-clockwise about the axis and below the horizon, and the reverse.
void vb_navigation_angles(const vb_navigation *navigation, const double direction[3], double *bearing, double *dip);
void vb_navigation_direction(const vb_navigation *navigation, double bearing, double dip, double direction[3]);

#endif
