// The environment's map, intensity and rotation, and which way is up.
#include "image/image.h"
#include "scene/check.h"

static bool check_adjustment(const vb_scene *scene, float intensity, float rotation, vb_error *error) {
    if (!vb_check_given(scene, "scene", error))
        return false;
    if (!isfinite(intensity) || intensity < 0)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the environment's intensity must be finite and not negative");
    return isfinite(rotation) || vb_fail(error, VB_ERROR_ARGUMENT, "the environment's rotation is not finite");
}

static bool copy_map(const vb_image *map, vb_image *copy, vb_error *error) {
    if (map->channels < 3 || map->channels > 4 || (map->type != VB_FLOAT32 && map->type != VB_UINT8))
        return vb_fail(error, VB_ERROR_ARGUMENT, "an environment map must have 3 or 4 channels of floats or of 8 bits");
    if (!vb_check_image_size(map, error))
        return vb_fail_in(error, "the environment map");
    *copy = *map;
    copy->pixels = vb_copy(map->pixels, (size_t)map->width * map->height * map->channels,
                           map->type == VB_FLOAT32 ? sizeof(float) : 1, error);
    if (copy->pixels)
        vb_image_keep_light(copy);
    return copy->pixels != NULL;
}

bool vb_scene_set_environment(vb_scene *scene, const vb_image *map, float intensity, float rotation, vb_error *error) {
    vb_image copy = {0};
    if (!check_adjustment(scene, intensity, rotation, error) || (map && !copy_map(map, &copy, error)))
        return false;
    free(scene->environment.map.pixels);
    scene->environment = (vb_scene_environment){copy, scene->environment.version + 1, intensity, rotation};
    vb_journal_record(&scene->journal, VB_CHANGE_ENVIRONMENT, 0);
    return true;
}

bool vb_scene_adjust_environment(vb_scene *scene, float intensity, float rotation, vb_error *error) {
    if (!check_adjustment(scene, intensity, rotation, error))
        return false;
    scene->environment.intensity = intensity;
    scene->environment.rotation = rotation;
    vb_journal_record(&scene->journal, VB_CHANGE_ENVIRONMENT, 0);
    return true;
}

bool vb_scene_set_up(vb_scene *scene, const double up[3], vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(up, "direction", error))
        return false;
    if (!vb_fit_floats(up, 3) || vb_length(VB_VEC3(up)) == 0)
        return vb_fail(error, VB_ERROR_ARGUMENT, "up must be finite and not zero");
    scene->up = vb_normalize(VB_VEC3(up));
    vb_journal_record(&scene->journal, VB_CHANGE_ENVIRONMENT, 0);
    return true;
}
