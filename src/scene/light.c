// Punctual lights. Their directions are stored at unit length.
#include "scene/check.h"

static bool is_amount(float value) {
    return isfinite(value) && value >= 0;
}

static bool check_light(const vb_light *light, vb_error *error) {
    if ((unsigned)light->type > VB_LIGHT_SPOT)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the light's type is unknown");
    if (!vb_fit_floats(light->position, 3) || vb_first_non_finite(light->direction, 3) < 3)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the light's position or direction is not finite");
    if (light->type != VB_LIGHT_POINT && vb_length(VB_VEC3(light->direction)) == 0)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the light has no direction");
    if (!is_amount(light->color[0]) || !is_amount(light->color[1]) || !is_amount(light->color[2]) ||
        !is_amount(light->intensity) || !is_amount(light->range))
        return vb_fail(error, VB_ERROR_ARGUMENT,
                       "a light's colour, intensity and range must be finite and not negative");
    bool is_cone = light->inner_angle >= 0 && light->inner_angle <= light->outer_angle && light->outer_angle > 0 &&
                   light->outer_angle <= (float)(VB_PI / 2);
    if (light->type == VB_LIGHT_SPOT && !is_cone)
        return vb_fail(error, VB_ERROR_ARGUMENT,
                       "a spot light needs 0 <= inner angle <= outer angle <= pi / 2 and an open cone, not %g and %g",
                       light->inner_angle, light->outer_angle);
    return true;
}

uint32_t vb_scene_add_light(vb_scene *scene, const vb_light *light, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(light, "light", error) ||
        !check_light(light, error) || !vb_check_count(scene->lights.count + 1, "lights", error))
        return VB_NONE;
    vb_light copy = *light;
    vb_store3(copy.direction, vb_normalize(VB_VEC3(light->direction)));
    if (copy.type != VB_LIGHT_SPOT)
        copy.inner_angle = copy.outer_angle = 0;
    uint32_t index = (uint32_t)scene->lights.count;
    if (!vb_journal_reserve(&scene->journal, VB_CHANGE_LIGHT, index + 1, error) ||
        !vb_reserve(&scene->light_readings, 1, error) || !vb_push(&scene->lights, error, copy))
        return VB_NONE;
    scene->light_readings.items[scene->light_readings.count++] = VB_UNMETERED;
    vb_journal_record(&scene->journal, VB_CHANGE_LIGHT, index);
    return index;
}
