#include "guest.h"

#include "cli/camera.h"

#include <math.h>
#include <string.h>

// Sizes, in heights of the picture.
static const double SMALLEST = 0.01, LARGEST = 1, FITTED = 0.3;

// By the shortest turn.
static void stand_up(double v[3], const double from[3], const double to[3]) {
    double axis[3];
    vb_cli_cross(from, to, axis);
    double sine = hypot(hypot(axis[0], axis[1]), axis[2]), cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2];
    double angle = atan2(sine, cosine);
    if (sine < 1e-9) { // the same or opposite, and any axis across them will do
        vb_cli_cross(from, fabs(from[0]) < 0.9 ? (double[]){1, 0, 0} : (double[]){0, 0, 1}, axis);
        sine = hypot(hypot(axis[0], axis[1]), axis[2]);
    }
    vb_cli_turn(v, (double[]){axis[0] / sine, axis[1] / sine, axis[2] / sine}, angle);
}

static vb_transform transform_of(const vb_guest *guest, const vb_scene *scene) {
    vb_scene_info info = vb_scene_get_info(scene);
    vb_transform transform;
    for (int row = 0; row < 3; row++)
        transform.m[row][3] = guest->position[row];
    for (int column = 0; column < 3; column++) {
        double axis[3] = {0};
        axis[column] = guest->scale;
        stand_up(axis, guest->up, info.up);
        vb_cli_turn(axis, info.up, guest->turn * M_PI / 180);
        for (int row = 0; row < 3; row++) {
            transform.m[row][column] = axis[row];
            transform.m[row][3] -= axis[row] * guest->foot[column];
        }
    }
    return transform;
}

static void land(vb_guest *guest, const vb_scene *scene, vb_spot *spot) {
    vb_model_info model;
    vb_scene_get_model(scene, guest->model, &model, NULL);
    double height = 0, longest = 0;
    for (int i = 0; i < 3; i++) {
        height += fabs(guest->up[i]) * (model.upper[i] - model.lower[i]);
        longest = fmax(longest, model.upper[i] - model.lower[i]);
    }
    double share = longest / spot->view_height;
    guest->scale = !(share > 0 && isfinite(share)) || (share >= SMALLEST && share <= LARGEST) ? 1 : FITTED / share;
    vb_scene_info info = vb_scene_get_info(scene);
    for (int i = 0; i < 3; i++) {
        guest->foot[i] = (model.lower[i] + model.upper[i] - guest->up[i] * height) / 2;
        guest->position[i] = spot->point[i] - (spot->on_surface ? 0 : info.up[i] * guest->scale * height / 2);
        spot->point[i] += spot->right[i] * guest->scale * longest;
    }
}

bool vb_guest_add(vb_guest *guest, vb_scene *scene, vb_scene *source, vb_spot *spot, vb_error *error) {
    *guest = (vb_guest){0};
    memcpy(guest->up, vb_scene_get_info(source).up, sizeof guest->up);
    guest->model = vb_scene_adopt_model(scene, source, error);
    if (guest->model == VB_NONE)
        return false;
    land(guest, scene, spot);
    vb_transform transform = transform_of(guest, scene);
    guest->placement = vb_scene_place(scene, &(vb_placement_desc){guest->model, .transform = &transform}, error);
    if (guest->placement == VB_NONE)
        vb_scene_remove_model(scene, guest->model, NULL);
    return guest->placement != VB_NONE;
}

bool vb_guest_move(const vb_guest *guest, vb_scene *scene, vb_error *error) {
    vb_transform transform = transform_of(guest, scene);
    return vb_scene_move_placement(scene, guest->placement, &transform, error);
}

bool vb_guest_remove(const vb_guest *guest, vb_scene *scene, vb_error *error) {
    return vb_scene_remove_placement(scene, guest->placement, error) &&
           vb_scene_remove_model(scene, guest->model, error);
}
