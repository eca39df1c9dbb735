// A scene's time, the choice of its animations, and its wind.
#include "scene/check.h"
#include "scene/model.h"

#include <float.h>
#include <string.h>

bool vb_scene_set_time(vb_scene *scene, double seconds, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_time(seconds, error))
        return false;
    scene->wind_changes += scene->swaying_materials && (!scene->has_time || seconds != scene->time);
    scene->has_time = true;
    scene->time = seconds;
    vb_journal_record(&scene->journal, VB_CHANGE_MOMENT, 0);
    if (scene->script.play)
        scene->script.play(scene, seconds);
    for (size_t i = 0; i < scene->placements.count; i++) {
        vb_scene_placement *placement = &scene->placements.items[i];
        if (!placement->has_own_time && placement->graph.animations.count &&
            !vb_graph_play(scene, &placement->graph, seconds, error))
            return vb_fail_in(error, "placement %u", vb_number_of(scene, VB_KIND_PLACEMENT, (uint32_t)i));
    }
    return vb_graph_play(scene, &scene->graph, seconds, error);
}

// At least the count of animations if there is no such one.
static size_t animation_index(const vb_graph *graph, const char *name) {
    for (size_t i = 0; *name && i < graph->animations.count; i++)
        if (strcmp(graph->animations.items[i].name, name) == 0)
            return i;
    return vb_index_from_text(name);
}

bool vb_graph_choose_by_name(vb_scene *scene, vb_graph *graph, const char *name, const char *owner, vb_error *error) {
    if (!vb_check_given(name, "animation's name", error))
        return false;
    size_t count = graph->animations.count, index = animation_index(graph, name);
    bool all = index >= count && strcmp(name, "all") == 0;
    if (!all && !count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no animation \"%s\": the %s has no animations", name, owner);
    if (!all && index >= count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no animation \"%s\": the %s's are numbered 0 to %zu", name,
                       owner, count - 1);
    bool was_posed = graph->is_posed;
    return !count || (vb_graph_select(scene, graph, all ? 0 : index, all ? count : index + 1, error) &&
                      (!was_posed || vb_graph_play(scene, graph, graph->time, error)));
}

bool vb_scene_choose_animation(vb_scene *scene, const char *name, vb_error *error) {
    return vb_check_given(scene, "scene", error) && vb_graph_choose_by_name(scene, &scene->graph, name, "scene", error);
}

double vb_graph_duration(const vb_graph *graph) {
    double duration = 0;
    for (size_t i = graph->first_chosen; i < graph->end_chosen; i++)
        duration = fmax(duration, graph->animations.items[i].duration);
    return duration;
}

bool vb_graph_animation_info(const vb_graph *graph, uint32_t animation, vb_animation_info *info) {
    if (!info || animation >= graph->animations.count)
        return false;
    *info = (vb_animation_info){graph->animations.items[animation].name, graph->animations.items[animation].duration};
    return true;
}

bool vb_scene_animation_info(const vb_scene *scene, uint32_t animation, vb_animation_info *info) {
    return scene && vb_graph_animation_info(&scene->graph, animation, info);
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
