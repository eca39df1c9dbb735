// Chooses a camera's cascades. Each holds a ball around part of the frustum, so turning does not resize it. Its width
// is one of a fixed series and its texels are fixed in the world, so moving does not make shadows crawl.
#include "render/light/sun/sun.h"

// A cascade reaches at most this many times further than the one before, but for the last, which takes what is left.
static const double greatest_ratio = 3.5;

typedef struct {
    double nearest, farthest;
} interval;

static double clamp(double value, double least, double greatest) {
    return fmin(fmax(value, least), greatest);
}

// From the eye to the nearest and farthest points of the box.
static interval distances_to(vb_box box, vb_vec3 eye) {
    vb_vec3 below = vb_sub(box.lower, eye), above = vb_sub(eye, box.upper);
    return (interval){vb_length(vb_max3(vb_max3(below, above), (vb_vec3){0})), vb_length(vb_min3(below, above))};
}

// The distances at which an orthographic camera's picture overlaps the box.
static interval crossing_of(vb_box box, const vb_camera_frame *camera, double aspect) {
    const vb_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vb_vec3 center = vb_sub(vb_box_center(box), camera->eye);
    double middle = -vb_dot(center, camera->back), reach = vb_box_reach(box, camera->back);
    interval result = {middle - reach, middle + reach};
    for (size_t i = 0; i < VB_COUNT_OF(axes); i++) {
        double speed = -vb_dot(camera->back, axes[i]);
        double picture = aspect * fabs(vb_dot(camera->right, axes[i])) +
                         (1 + 2 * fabs(camera->shift[1])) * fabs(vb_dot(camera->up, axes[i]));
        if (fabs(speed) < 1e-9)
            continue;
        middle = vb_dot(center, axes[i]) / speed;
        reach = (vb_box_reach(box, axes[i]) + picture * camera->ortho_height / 2) / fabs(speed);
        result = (interval){fmax(result.nearest, middle - reach), fmin(result.farthest, middle + reach)};
    }
    return result;
}

// A scene has no unit, so its scale is judged by the eye's height over its floor, and by how much detail it holds.
static double first_reach(const vb_sun_scene *scene, vb_vec3 eye, interval seen) {
    double by_detail = seen.farthest / clamp(sqrt((double)scene->triangles) / 128, greatest_ratio, 256);
    double by_height = 3 * fabs(eye.y - scene->bounds.lower.y);
    return fmax(clamp(by_height, seen.farthest / 4096, by_detail), (greatest_ratio - 1) * seen.nearest);
}

// The sun's view of a ball, or of the whole scene if that is little larger.
static vb_camera_frame view_of_ball(const vb_sun_scene *scene, vb_vec3 center, double radius) {
    const vb_camera_frame *whole = &scene->whole;
    double needed = 2 * radius * scene->side / (scene->side - CASCADE_STEP - 8);
    double width = whole->ortho_height * exp2(fmax(ceil(3 * log2(needed / whole->ortho_height)) / 3, -20));
    if (width > 0.6 * whole->ortho_height)
        return *whole;

    vb_camera_frame view = *whole;
    vb_vec3 offset = vb_sub(center, whole->eye), axes[] = {whole->right, whole->up};
    double step = CASCADE_STEP * width / scene->side, play = (whole->ortho_height - width) / 2;
    for (size_t i = 0; i < VB_COUNT_OF(axes); i++)
        view.eye =
            vb_add(view.eye, vb_scale(axes[i], step * round(clamp(vb_dot(offset, axes[i]), -play, play) / step)));
    view.ortho_height = width;
    // Casters can be anywhere towards the sun, but nothing far beyond the ball matters.
    view.far_plane = clamp(-vb_dot(offset, whole->back), whole->near_plane, whole->far_plane) + 0.6 * width;
    return view;
}

// Of the frustum between two distances along its axis. `spread` is the tangent of the angle to its corners.
static vb_camera_frame view_of_frustum(const vb_sun_scene *scene, const vb_camera_frame *camera, double spread,
                                       interval part) {
    double middle = fmin((part.nearest + part.farthest) / 2 * (1 + spread * spread), part.farthest);
    return view_of_ball(scene, vb_sub(camera->eye, vb_scale(camera->back, middle)),
                        hypot(part.farthest - middle, part.farthest * spread));
}

uint32_t vb_fit_cascades(const vb_sun_scene *scene, const vb_camera_frame *camera, double aspect,
                         vb_camera_frame *cascades) {
    // An off-centre picture is covered by the centred one that holds it.
    double height = 1 + 2 * fabs(camera->shift[1]);
    aspect *= (1 + camera->stretch) * (1 + 2 * fabs(camera->shift[0]));
    double diagonal = hypot(height, aspect);
    if (camera->ortho_height > 0) {
        interval seen = crossing_of(scene->bounds, camera, aspect);
        seen = (interval){fmax(seen.nearest, camera->near_plane), fmin(seen.farthest, camera->far_plane)};
        vb_vec3 center = vb_sub(camera->eye, vb_scale(camera->back, (seen.nearest + seen.farthest) / 2));
        cascades[0] = view_of_ball(scene, center,
                                   hypot(fmax(seen.farthest - seen.nearest, 0), diagonal * camera->ortho_height) / 2);
        return 1;
    }

    interval seen = distances_to(scene->bounds, camera->eye);
    seen.farthest = fmin(seen.farthest, camera->far_plane);
    seen.nearest = fmin(fmax(seen.nearest, camera->near_plane), seen.farthest);
    double spread = camera->tan_half_fov * diagonal, reach = first_reach(scene, camera->eye, seen);
    double steps = clamp(ceil(log(seen.farthest / reach) / log(greatest_ratio) - 1e-6), 0, MAX_CASCADES - 1);
    double ratio = fmin(pow(seen.farthest / reach, 1 / fmax(steps, 1)), greatest_ratio);
    for (uint32_t count = 0;; reach *= ratio) {
        bool last = count == (uint32_t)steps;
        interval part = {seen.nearest / hypot(1, spread), last ? seen.farthest : reach};
        cascades[count] = view_of_frustum(scene, camera, spread, part);
        if (cascades[count++].ortho_height == scene->whole.ortho_height || last)
            return count;
    }
}
