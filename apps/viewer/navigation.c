#include "navigation.h"

#include <math.h>
#include <string.h>

static const double DEFAULT_FOV = 45;
static const double STEEPEST_PITCH = 89 * M_PI / 180;
static const double NEAREST = 1e-5, FARTHEST = 1e3; // in extents of the scene
static const double SECONDS_ACROSS = 8;             // to fly from one corner of the scene to the other
static const double MARGIN = 1.05;                  // about what is framed

typedef struct {
    double right[3], up[3], forward[3];
} basis;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static void advance(double point[3], const double direction[3], double distance) {
    for (int i = 0; i < 3; i++)
        point[i] += direction[i] * distance;
}

// Returns the length that it had.
static double normalize(double v[3]) {
    double length = sqrt(dot(v, v));
    for (int i = 0; i < 3 && length > 0; i++)
        v[i] /= length;
    return length;
}

static double direction_between(const double from[3], const double to[3], double direction[3]) {
    memcpy(direction, to, 3 * sizeof *to);
    advance(direction, from, -1);
    return normalize(direction);
}

static basis basis_of(const vb_camera *camera) {
    basis view;
    direction_between(camera->eye, camera->target, view.forward);
    cross(view.forward, dot(camera->up, camera->up) > 0 ? camera->up : (double[]){0, 1, 0}, view.right);
    if (normalize(view.right) == 0)
        cross(view.forward, (double[]){0, 0, -1}, view.right);
    cross(view.right, view.forward, view.up);
    return view;
}

static double bounded(const vb_navigation *navigation, double length) {
    return fmin(fmax(length, NEAREST * navigation->extent), FARTHEST * navigation->extent);
}

double vb_navigation_fov(const vb_navigation *navigation) {
    return navigation->camera.fov > 0 ? navigation->camera.fov : DEFAULT_FOV;
}

static double picture_height_at(const vb_navigation *navigation, double depth) {
    double ortho_height = navigation->camera.ortho_height;
    return ortho_height > 0 ? ortho_height : 2 * depth * tan(vb_navigation_fov(navigation) * M_PI / 360);
}

static void aim(vb_navigation *navigation, const double forward[3]) {
    vb_camera *camera = &navigation->camera;
    memcpy(camera->target, camera->eye, sizeof camera->target);
    advance(camera->target, forward, navigation->distance);
}

vb_navigation vb_navigation_start(const vb_camera *camera, const vb_scene_info *scene, const double *up, bool aimed) {
    vb_navigation navigation = {.camera = *camera, .axis = {0, 1, 0}};
    if (up)
        memcpy(navigation.axis, up, sizeof navigation.axis);
    normalize(navigation.axis);

    double diagonal[3], forward[3], to_center[3];
    double extent = direction_between(scene->lower, scene->upper, diagonal);
    navigation.extent = extent > 0 ? extent : 1;
    navigation.speed = navigation.extent / SECONDS_ACROSS;
    navigation.distance = direction_between(camera->eye, camera->target, forward);
    for (int i = 0; i < 3; i++)
        to_center[i] = (scene->lower[i] + scene->upper[i]) / 2 - camera->eye[i];
    if (!aimed)
        navigation.distance = fmax(dot(to_center, forward), navigation.extent / 10);
    return navigation;
}

// Any roll is levelled out.
static void turn(vb_navigation *navigation, const basis *view, double yaw, double pitch, double forward[3]) {
    double right[3], ahead[3];
    cross(view->forward, navigation->axis, right);
    if (normalize(right) < 1e-6) // straight up or down, where only the picture's own sides give a heading
        memcpy(right, view->right, sizeof right);
    cross(navigation->axis, right, ahead);
    pitch += atan2(dot(view->forward, navigation->axis), dot(view->forward, ahead));
    pitch = fmin(fmax(pitch, -STEEPEST_PITCH), STEEPEST_PITCH);
    for (int i = 0; i < 3; i++)
        forward[i] = cos(pitch) * (cos(yaw) * ahead[i] + sin(yaw) * right[i]) + sin(pitch) * navigation->axis[i];
    memcpy(navigation->camera.up, navigation->axis, sizeof navigation->axis);
}

void vb_navigation_orbit(vb_navigation *navigation, double yaw, double pitch) {
    basis view = basis_of(&navigation->camera);
    double forward[3];
    turn(navigation, &view, yaw, pitch, forward);
    advance(navigation->camera.eye, view.forward, navigation->distance);
    advance(navigation->camera.eye, forward, -navigation->distance);
    aim(navigation, forward);
}

void vb_navigation_look(vb_navigation *navigation, double yaw, double pitch) {
    basis view = basis_of(&navigation->camera);
    double forward[3];
    turn(navigation, &view, yaw, pitch, forward);
    aim(navigation, forward);
}

void vb_navigation_pan(vb_navigation *navigation, double right, double down) {
    basis view = basis_of(&navigation->camera);
    double height = picture_height_at(navigation, navigation->distance);
    advance(navigation->camera.eye, view.right, -right * height);
    advance(navigation->camera.eye, view.up, down * height);
    aim(navigation, view.forward);
}

void vb_navigation_zoom(vb_navigation *navigation, double factor) {
    vb_camera *camera = &navigation->camera;
    if (camera->ortho_height > 0) {
        camera->ortho_height = bounded(navigation, camera->ortho_height / factor);
        return;
    }
    basis view = basis_of(camera);
    double distance = bounded(navigation, navigation->distance / factor);
    advance(camera->eye, view.forward, navigation->distance - distance);
    navigation->distance = distance;
    aim(navigation, view.forward);
}

void vb_navigation_hasten(vb_navigation *navigation, double factor) {
    navigation->speed = bounded(navigation, navigation->speed * factor);
}

void vb_navigation_move(vb_navigation *navigation, const double direction[3], double seconds) {
    basis view = basis_of(&navigation->camera);
    double step = navigation->speed * seconds;
    advance(navigation->camera.eye, view.right, direction[0] * step);
    advance(navigation->camera.eye, navigation->axis, direction[1] * step);
    advance(navigation->camera.eye, view.forward, direction[2] * step);
    aim(navigation, view.forward);
}

void vb_navigation_focus(vb_navigation *navigation, const double point[3]) {
    vb_camera *camera = &navigation->camera;
    basis view = basis_of(camera);
    double forward[3];
    if (camera->ortho_height > 0) { // turning would change the whole projection, so it slides instead
        double distance = direction_between(camera->eye, point, forward);
        navigation->distance = bounded(navigation, distance * dot(forward, view.forward));
        memcpy(camera->eye, point, sizeof camera->eye);
        advance(camera->eye, view.forward, -navigation->distance);
        aim(navigation, view.forward);
        return;
    }
    navigation->distance = bounded(navigation, direction_between(camera->eye, point, view.forward));
    turn(navigation, &view, 0, 0, forward);
    aim(navigation, forward);
}

void vb_navigation_frame(vb_navigation *navigation, const double lower[3], const double upper[3], double aspect) {
    vb_camera *camera = &navigation->camera;
    basis view = basis_of(camera);
    double diagonal[3], radius = MARGIN * direction_between(lower, upper, diagonal) / 2, narrowing = fmin(aspect, 1);
    if (radius > 0) {
        double half_angle = atan(narrowing * tan(vb_navigation_fov(navigation) * M_PI / 360));
        navigation->distance = bounded(navigation, radius / sin(half_angle));
        camera->ortho_height = camera->ortho_height > 0 ? bounded(navigation, 2 * radius / narrowing) : 0;
    }
    for (int i = 0; i < 3; i++)
        camera->eye[i] = (lower[i] + upper[i]) / 2 - view.forward[i] * navigation->distance;
    aim(navigation, view.forward);
}

bool vb_navigation_project(const vb_navigation *navigation, const double point[3], double *right, double *down) {
    basis view = basis_of(&navigation->camera);
    double direction[3], distance = direction_between(navigation->camera.eye, point, direction);
    double depth = distance * dot(direction, view.forward), height = picture_height_at(navigation, depth);
    if (depth <= 0)
        return false;
    *right = distance * dot(direction, view.right) / height;
    *down = -distance * dot(direction, view.up) / height;
    return true;
}

void vb_navigation_unproject(const vb_navigation *navigation, double right, double down, double depth,
                             double point[3]) {
    basis view = basis_of(&navigation->camera);
    double height = picture_height_at(navigation, depth);
    memcpy(point, navigation->camera.eye, sizeof navigation->camera.eye);
    advance(point, view.forward, depth);
    advance(point, view.right, right * height);
    advance(point, view.up, -down * height);
}

// That of a level camera, which looks along -Z where Y is up.
static basis compass_of(const vb_navigation *navigation) {
    basis compass;
    memcpy(compass.up, navigation->axis, sizeof compass.up);
    cross(compass.up, fabs(compass.up[0]) < 0.9 ? (double[]){1, 0, 0} : (double[]){0, 1, 0}, compass.forward);
    normalize(compass.forward);
    cross(compass.forward, compass.up, compass.right);
    return compass;
}

void vb_navigation_angles(const vb_navigation *navigation, const double direction[3], double *bearing, double *dip) {
    basis compass = compass_of(navigation);
    double left = -dot(direction, compass.right), ahead = dot(direction, compass.forward);
    *bearing = atan2(left, ahead) * 180 / M_PI;
    *dip = atan2(-dot(direction, compass.up), hypot(left, ahead)) * 180 / M_PI;
}

void vb_navigation_direction(const vb_navigation *navigation, double bearing, double dip, double direction[3]) {
    basis compass = compass_of(navigation);
    bearing *= M_PI / 180;
    dip *= M_PI / 180;
    for (int i = 0; i < 3; i++)
        direction[i] =
            cos(dip) * (cos(bearing) * compass.forward[i] - sin(bearing) * compass.right[i]) - sin(dip) * compass.up[i];
}
