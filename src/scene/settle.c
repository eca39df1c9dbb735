// The last step of a load.
#include "scene/assets.h"
#include "scene/model.h"
#include "scene/seen.h"

#include <float.h>

static void transform_camera(const vb_transform *transform, vb_camera *camera) {
    double scale = transform->m[0][0];
    vb_store3(camera->eye, vb_transform_point(transform, VB_VEC3(camera->eye)));
    vb_store3(camera->target, vb_transform_point(transform, VB_VEC3(camera->target)));
    camera->ortho_height *= scale;
    camera->near_plane *= scale;
    camera->far_plane *= scale;
}

// Lamps, cameras and the depth to which light enters a volume go along, so that the picture stays the same.
static bool normalize(vb_scene *scene, vb_error *error) {
    vb_box box = vb_seen_bounds(scene, 0, UINT64_MAX);
    if (vb_box_is_empty(box))
        return true;
    double scale = vb_box_longest_side(box) > 0 ? 1 / vb_box_longest_side(box) : 1;
    vb_vec3 shift = vb_scale(vb_box_center(box), -scale);
    const vb_transform fit = {{{scale, 0, 0, shift.x}, {0, scale, 0, shift.y}, {0, 0, scale, shift.z}}};
    scene->graph.root = fit;
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        vb_transform moved = vb_transform_multiply(&fit, &scene->instances.items[i].transform);
        if (!vb_scene_move_instance(scene, (vb_instance){i, scene->instances.items[i].generation}, &moved, error))
            return vb_fail_in(error, "normalising the scene");
    }
    for (size_t i = 0; i < scene->lights.count; i++)
        scene->lights.items[i] = vb_transform_light(&fit, scene->lights.items[i]);
    for (size_t i = 0; i < scene->cameras.count; i++)
        transform_camera(&fit, &scene->cameras.items[i].camera);
    for (size_t i = 0; i < scene->flight.count; i++)
        transform_camera(&fit, &scene->flight.items[i]);
    for (size_t i = 0; i < scene->materials.count; i++) {
        double distance = scene->materials.items[i].attenuation_distance * scale;
        scene->materials.items[i].attenuation_distance =
            distance > FLT_MAX ? INFINITY : fmaxf((float)distance, FLT_MIN);
    }
    return true;
}

bool vb_scene_settle(vb_scene *scene, const vb_load_options *options, vb_error *error) {
    vb_meter_lights(scene);
    return !options || !options->normalize || normalize(scene, error);
}
