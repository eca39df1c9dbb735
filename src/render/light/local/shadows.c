// The most powerful point and spot lights cast shadows. No camera has a say, so they never pop, and all views share
// their maps.
#include "render/light/local/local.h"

enum { CUBE_FACES = 6 };

// One map serves a cone up to this angle from its axis.
static const double widest_single_map = VB_PI / 3;

static bool needs_cube(const vb_light *light) {
    return light->type == VB_LIGHT_POINT || light->outer_angle > widest_single_map;
}

// Of equals, the earlier light is kept.
static void rank(vb_local_lights *local, const vb_light *light, uint32_t index) {
    uint32_t place = local->shadowed_count;
    for (; place > 0 && vb_light_power(light) > vb_light_power(&local->shadowed[place - 1].light); place--)
        if (place < VB_SHADOWED_LIGHTS)
            local->shadowed[place] = local->shadowed[place - 1];
    if (place < VB_SHADOWED_LIGHTS)
        local->shadowed[place] = (vb_shadowed_light){.light = *light, .index = index};
    local->shadowed_count = VB_MIN(local->shadowed_count + 1, VB_SHADOWED_LIGHTS);
}

void vb_local_choose_shadows(vb_local_lights *local, const vb_light_list *list) {
    local->shadowed_count = local->map_count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].type != VB_LIGHT_DIRECTIONAL)
            rank(local, &list->items[i], i);
    for (uint32_t i = 0; i < local->shadowed_count; i++) {
        bool cube = needs_cube(&local->shadowed[i].light);
        local->shadowed[i].flags = local->map_count | LIGHT_HAS_MAPS | (cube ? LIGHT_HAS_CUBE : 0);
        local->map_count += cube ? CUBE_FACES : 1;
    }
}

// Returns how many views the light has.
static uint32_t views_from(const vb_light *light, vb_box bounds, uint32_t side, vb_camera_frame *views) {
    const vb_vec3 faces[CUBE_FACES] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const double border = 2; // texels, for the filter
    bool cube = needs_cube(light);
    double scene_size = vb_length(vb_sub(bounds.upper, bounds.lower));
    // A light's own bulb, if it is this near, does not smother it.
    double near = light->range > 0 ? fmin(light->range, scene_size) / 40 : scene_size / 1e4;
    uint32_t count = cube ? CUBE_FACES : 1;
    for (uint32_t i = 0; i < count; i++) {
        vb_vec3 forward = cube ? faces[i] : vb_normalize(VB_VEC3(light->direction));
        views[i] =
            (vb_camera_frame){.eye = VB_VEC3(light->position),
                              .tan_half_fov = (cube ? 1 : tan((double)light->outer_angle)) * side / (side - 2 * border),
                              .near_plane = near,
                              .far_plane = light->range > 0 ? 1.25 * light->range : INFINITY};
        vb_face_view(&views[i], vb_scale(forward, -1), fabs(forward.y) < 0.9 ? faces[2] : faces[4]);
    }
    return count;
}

bool vb_local_prepare_shadows(vb_local_lights *local, vb_maps *maps, const vb_light_context *context, vb_error *error) {
    vb_maps_desc desc = {.name = "local_shadow_maps",
                         .count_name = "triangles_local_maps",
                         .version = context->geometry_version + context->lights_version + context->scene->wind_changes,
                         .side = VB_MAX(VB_ROUND_UP(context->map_side / 2, MAP_SIDE_STEP), 128),
                         .capacity = context->shadows ? local->map_count : 0};
    if (!vb_maps_prepare(maps, context, desc, error))
        return false;
    local->data.maps = maps->data;
    if (vb_maps_are_stale(maps)) {
        vb_camera_frame views[VB_SHADOWED_LIGHTS * CUBE_FACES];
        uint32_t count = 0;
        for (uint32_t i = 0; i < local->shadowed_count; i++)
            count += views_from(&local->shadowed[i].light, context->scene->bounds, desc.side, &views[count]);
        vb_maps_aim(maps, views, count);
    }
    return true;
}
