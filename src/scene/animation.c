// A scene's time, and the choice of its animations.
#include "scene/check.h"

bool vb_scene_set_time(vb_scene *scene, double seconds, vb_error *error) {
    if (!vb_check_given(scene, "scene", error))
        return false;
    if (!isfinite(seconds))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the time is NaN or infinite");
    scene->time = seconds;
    return true;
}

bool vb_scene_choose_animation(vb_scene *scene, const char *name, vb_error *error) {
    return vb_check_given(scene, "scene", error) && vb_check_given(name, "animation's name", error) &&
           vb_fail(error, VB_ERROR_ARGUMENT, "there is no animation \"%s\": the scene has no animations", name);
}

bool vb_scene_animation_info(const vb_scene *scene, uint32_t animation, vb_animation_info *info) {
    if (!scene || !info || animation >= scene->animations.count)
        return false;
    *info = (vb_animation_info){scene->animations.items[animation].name, scene->animations.items[animation].duration};
    return true;
}
