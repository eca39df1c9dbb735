#include "render/target/frustum.h"

#include "scene/world.h"

// A pixel on, so that jitter and the width of a point stay inside.
static const double margin = 1.02;

vb_frustum vb_camera_frustum(const vb_camera_frame *camera, double aspect) {
    bool flat = camera->ortho_height > 0;
    double half_height = flat ? camera->ortho_height / 2 : camera->tan_half_fov;
    const vb_vec3 axes[] = {camera->right, vb_scale(camera->up, -1)}, forward = vb_scale(camera->back, -1);
    const double halves[] = {half_height * aspect * (1 + camera->stretch), half_height};
    vb_frustum frustum = {camera->eye, .normals[4] = forward, camera->back, .offsets[5] = camera->far_plane};
    for (int i = 0; i < 4; i++) {
        double side = i % 2 ? -1 : 1, edge = halves[i / 2] * (margin - 2 * side * camera->shift[i / 2]);
        vb_vec3 inwards = vb_scale(axes[i / 2], -side);
        frustum.normals[i] = flat ? inwards : vb_normalize(vb_add(inwards, vb_scale(forward, edge)));
        frustum.offsets[i] = flat ? edge : 0;
    }
    return frustum;
}

double vb_box_reach(vb_box box, vb_vec3 axis) {
    return vb_dot(vb_box_size(box), (vb_vec3){fabs(axis.x), fabs(axis.y), fabs(axis.z)}) / 2;
}

typedef struct {
    vb_frustum frustum;
    double far_plane; // a power of two, or 0
} far_search;

// The greatest distance at which an orthographic picture overlaps the box, or more; negative if it never does.
static double last_overlap(const vb_frustum *frustum, const vb_box *box) {
    vb_vec3 center = vb_sub(vb_box_center(*box), frustum->eye), forward = frustum->normals[4];
    for (int i = 0; i < 4; i++)
        if (vb_dot(frustum->normals[i], center) + frustum->offsets[i] + vb_box_reach(*box, frustum->normals[i]) < 0)
            return -1;
    double last = vb_dot(center, forward) + vb_box_reach(*box, forward);
    for (int i = 0; i < 3; i++) {
        vb_vec3 axis = {i == 0, i == 1, i == 2};
        double speed = vb_dot(forward, axis), picture = 0;
        for (int side = 0; side < 4; side += 2)
            picture +=
                fabs(vb_dot(frustum->normals[side], axis)) * fmax(frustum->offsets[side], frustum->offsets[side + 1]);
        if (speed != 0)
            last = fmin(last, vb_dot(center, axis) / speed + (vb_box_reach(*box, axis) + picture) / fabs(speed));
    }
    return last;
}

static bool push_far_plane(void *user, const vb_box *box, uint32_t draw) {
    far_search *search = user;
    double needed = 1.25 * last_overlap(&search->frustum, box); // the rest is for wind and rounding
    if (needed > search->far_plane && draw != VB_NONE)
        search->far_plane = exp2(ceil(log2(needed)));
    return needed > search->far_plane;
}

bool vb_camera_for_picture(const vb_camera *camera, const vb_scene *scene, uint32_t width, uint32_t height,
                           vb_camera_frame *frame, vb_error *error) {
    vb_camera fitted = *camera;
    if (!vb_camera_fit(&fitted, width, height, error) || !vb_camera_resolve(&fitted, scene, frame, error))
        return false;
    if (frame->ortho_height > 0 && !(camera->far_plane > 0 && isfinite(camera->far_plane))) {
        far_search search = {vb_camera_frustum(frame, (double)width / height), 0};
        vb_walk_world(scene, camera->world, push_far_plane, &search);
        frame->far_plane = fmax(search.far_plane, fmax(2 * frame->near_plane, frame->ortho_height));
    }
    return true;
}
