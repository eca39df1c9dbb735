// A scene's time, the choice of its animations, and its wind.
#include "scene/check.h"

#include <float.h>
#include <string.h>

bool vb_scene_set_time(vb_scene *scene, double seconds, vb_error *error) {
    if (!vb_check_given(scene, "scene", error))
        return false;
    if (!vb_fit_floats(&seconds, 1))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the time is NaN, infinite or too large for a float");
    scene->wind_changes += scene->swaying_materials && (!scene->has_time || seconds != scene->time);
    scene->has_time = true;
    scene->time = seconds;
    vb_journal_record(&scene->journal, VB_CHANGE_MOMENT, 0);
    return vb_graph_play(scene, seconds, error);
}

// At least the count of animations if there is no such one.
static size_t animation_index(const vb_graph *graph, const char *name) {
    for (size_t i = 0; *name && i < graph->animations.count; i++)
        if (strcmp(graph->animations.items[i].name, name) == 0)
            return i;
    return vb_index_from_text(name);
}

bool vb_scene_choose_animation(vb_scene *scene, const char *name, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(name, "animation's name", error))
        return false;
    size_t count = scene->graph.animations.count, index = animation_index(&scene->graph, name);
    bool all = index >= count && strcmp(name, "all") == 0;
    if (!all && !count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no animation \"%s\": the scene has no animations", name);
    if (!all && index >= count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no animation \"%s\": the scene's are numbered 0 to %zu",
                       name, count - 1);
    return vb_graph_choose(scene, all ? 0 : index, all ? count : index + 1, error) &&
           (!scene->has_time || vb_graph_play(scene, scene->time, error));
}

bool vb_scene_animation_info(const vb_scene *scene, uint32_t animation, vb_animation_info *info) {
    if (!scene || !info || animation >= scene->graph.animations.count)
        return false;
    const vb_animation *found = &scene->graph.animations.items[animation];
    *info = (vb_animation_info){found->name, found->duration};
    return true;
}

bool vb_scene_set_wind(vb_scene *scene, const vb_wind *wind, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(wind, "wind", error))
        return false;
    if (vb_first_non_finite(wind->direction, 3) < 3 || vb_length(VB_VEC3(wind->direction)) == 0)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the wind's direction must be finite and not zero");
    if (!(wind->strength >= 0 && wind->strength <= FLT_MAX && wind->frequency >= 0 && wind->frequency <= FLT_MAX))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the wind's strength and frequency must be finite and not negative");
    scene->wind = *wind;
    vb_store3(scene->wind.direction, vb_normalize(VB_VEC3(wind->direction)));
    scene->wind_changes += scene->swaying_materials && scene->has_time;
    vb_journal_record(&scene->journal, VB_CHANGE_MOMENT, 0);
    return true;
}
