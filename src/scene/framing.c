// A camera for a scene that brings none.
#include "scene/camera.h"
#include "scene/scene.h"

static const vb_vec3 THREE_QUARTER_VIEW = {0.5, 0.35, 0.85}; // towards the eye: 30 degrees right, 20 above
static const double FLATNESS = 0.01;                         // a flat scene's thickness against its other sides
static const double FILL = 0.95;                             // the share of the picture that the bounds may span
enum { FACING_SAMPLE = 1 << 16 };                            // triangles

// Positive if the triangle's front is seen from the direction `side`.
static double facing(const vb_primitive *primitive, size_t triangle, const vb_transform *transform, vb_vec3 side) {
    vb_vec3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        const float *position = &primitive->positions[(size_t)primitive->indices[triangle * 3 + i] * 3];
        corners[i] = vb_transform_direction(transform, VB_VEC3(position));
    }
    double area = vb_dot(side, vb_cross(vb_sub(corners[1], corners[0]), vb_sub(corners[2], corners[0])));
    return vb_transform_determinant(transform) < 0 ? -area : area;
}

// Whether the scene's first triangles show nothing but their backs to `side`.
static bool faces_away(const vb_scene *scene, vb_vec3 side) {
    bool any_back = false;
    size_t sampled = 0;
    for (size_t i = 0; i < scene->draws.count && sampled < FACING_SAMPLE; i++) {
        const vb_scene_draw *draw = &scene->draws.items[i];
        if (draw->instance == VB_NONE)
            continue;
        const vb_primitive *primitive = &scene->primitives.items[draw->primitive].data;
        if (primitive->topology != VB_TRIANGLES || primitive->influence_count) // it has no back, or may be turned
            return false;
        for (size_t triangle = 0; triangle < primitive->triangle_count && sampled++ < FACING_SAMPLE; triangle++) {
            double area = facing(primitive, triangle, &scene->instances.items[draw->instance].transform, side);
            if (area > 0 || scene->materials.items[primitive->material].two_sided)
                return false;
            any_back |= area < 0;
        }
    }
    return any_back;
}

static vb_vec3 direction_to_eye(const vb_scene *scene, vb_vec3 size) {
    vb_vec3 side;
    if (size.z < FLATNESS * fmin(size.x, size.y))
        side = (vb_vec3){0, 0, 1};
    else if (size.y < FLATNESS * fmin(size.x, size.z))
        side = (vb_vec3){0, 1, 0};
    else if (size.x < FLATNESS * fmin(size.y, size.z))
        side = (vb_vec3){1, 0, 0};
    else
        return THREE_QUARTER_VIEW;
    return faces_away(scene, side) ? vb_scale(side, -1) : side;
}

// How far a box that is centred on the origin extends along `direction`.
static double support(vb_vec3 size, vb_vec3 direction) {
    return (fabs(direction.x) * size.x + fabs(direction.y) * size.y + fabs(direction.z) * size.z) / 2;
}

typedef struct fit {
    double shift, distance; // of the eye from the box's centre: along the picture's axis, and backwards
} fit;

// Slides two opposite planes of the frustum in until each touches a corner. The eye is where they meet.
static fit fit_axis(vb_vec3 size, vb_vec3 axis, vb_vec3 back, double tan_half_angle) {
    vb_vec3 lean = vb_scale(back, tan_half_angle);
    double high = support(size, vb_add(lean, axis)), low = support(size, vb_sub(lean, axis));
    return (fit){(high - low) / 2, (high + low) / (2 * tan_half_angle)};
}

vb_camera vb_scene_default_camera(const vb_scene *scene, double aspect) {
    if (scene && scene->cameras.count)
        return scene->cameras.items[0].camera;
    vb_box bounds = scene ? scene->bounds : VB_EMPTY_BOX;
    bool empty = !scene || vb_box_is_empty(bounds);
    vb_vec3 center = empty ? (vb_vec3){0, 0, 0} : vb_box_center(bounds);
    vb_vec3 size = empty ? (vb_vec3){0, 0, 0} : vb_sub(bounds.upper, bounds.lower);
    if (vb_length(size) <= 1e-12 * vb_length(center)) { // nothing, or a point
        double side = fmax(1, 1e-6 * vb_length(center));
        size = (vb_vec3){side, side, side};
    }

    vb_camera camera = {0};
    vb_camera_frame frame;
    vb_store3(camera.eye, empty ? THREE_QUARTER_VIEW : direction_to_eye(scene, size));
    (void)vb_camera_resolve(&camera, NULL, &frame, NULL);

    double tan_vertical = frame.tan_half_fov * FILL;
    double tan_horizontal = tan_vertical * (aspect > 0 && isfinite(aspect) ? aspect : 1);
    fit across = fit_axis(size, frame.right, frame.back, tan_horizontal);
    fit upward = fit_axis(size, frame.up, frame.back, tan_vertical);
    vb_vec3 target = vb_add(center, vb_add(vb_scale(frame.right, across.shift), vb_scale(frame.up, upward.shift)));
    vb_store3(camera.target, target);
    vb_store3(camera.eye, vb_add(target, vb_scale(frame.back, fmax(across.distance, upward.distance))));
    return camera;
}
