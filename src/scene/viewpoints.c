// A scene's own cameras, and its flight.
#include "scene/camera.h"
#include "scene/check.h"

#include <string.h>

static bool is_usable(const vb_camera *camera, vb_error *error) {
    vb_camera_frame frame;
    return vb_camera_resolve(camera, NULL, &frame, error);
}

uint32_t vb_scene_add_camera(vb_scene *scene, const char *name, const vb_camera *camera, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !is_usable(camera, error) ||
        !vb_check_count(scene->cameras.count + 1, "cameras", error) || !vb_reserve(&scene->cameras, 1, error))
        return VB_NONE;
    char *own_name = vb_copy_name(name, error);
    if (!own_name)
        return VB_NONE;
    scene->cameras.items[scene->cameras.count] = (vb_scene_camera){own_name, *camera};
    return (uint32_t)scene->cameras.count++;
}

// At least the count of cameras if there is no such one.
static size_t camera_index(const vb_scene *scene, const char *name) {
    if (!*name)
        return scene->cameras.count;
    for (size_t i = 0; i < scene->cameras.count; i++)
        if (strcmp(scene->cameras.items[i].name, name) == 0)
            return i;
    return vb_index_from_text(name);
}

bool vb_scene_find_camera(const vb_scene *scene, const char *name, vb_camera *camera, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(name, "camera's name", error) ||
        !vb_check_given(camera, "camera", error))
        return false;
    if (!scene->cameras.count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no camera \"%s\": the scene has no cameras", name);
    size_t index = camera_index(scene, name);
    if (index >= scene->cameras.count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no camera \"%s\": the scene's are numbered 0 to %zu", name,
                       scene->cameras.count - 1);
    *camera = scene->cameras.items[index].camera;
    return true;
}

bool vb_scene_set_flight(vb_scene *scene, const vb_camera *cameras, uint32_t count, vb_error *error) {
    for (uint32_t i = 0; i < count; i++)
        if (!is_usable(&cameras[i], error))
            return vb_fail_in(error, "frame %u of the flight", i);
    vb_camera *copy = vb_copy(cameras, count, sizeof *cameras, error);
    if (!copy)
        return false;
    free(scene->flight.items);
    scene->flight.items = copy;
    scene->flight.count = scene->flight.capacity = count;
    return true;
}

const vb_camera *vb_scene_flight(const vb_scene *scene, uint32_t *frame_count) {
    uint32_t count = scene ? (uint32_t)scene->flight.count : 0;
    if (frame_count)
        *frame_count = count;
    return count ? scene->flight.items : NULL;
}
