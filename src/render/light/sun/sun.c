#include "render/light/sun/sun.h"

VB_SHADER(light_sun_reduce_comp);
VB_SHADER(light_sun_dilate_comp);
VB_SHADER(light_sun_mask_comp);

// Of the real sun, in radians. No shadow is sharper than its.
static const float least_angular_radius = 0.00465f;

void vb_sun_set(vb_sun *sun, const vb_light *light, float angular_radius) {
    vb_vec3 illuminance = vb_scale(VB_VEC3(light->color), light->intensity);
    sun->data = (SunData){.angular_radius = angular_radius,
                          .spread = tanf(fmaxf(angular_radius, least_angular_radius)),
                          .exists = vb_length(illuminance) > 0};
    vb_store3(sun->data.to_sun, vb_scale(vb_normalize(VB_VEC3(light->direction)), -1));
    vb_store3(sun->data.illuminance, illuminance);
}

static uint32_t cells_across(const vb_maps *maps, uint32_t level) {
    return maps->data.side / RANGE_CELL(level);
}

// A transparent surface receives shadows too, but is not in the depth buffer.
static uint32_t caster_culling(const vb_light_context *context) {
    if (!context->hides_casters)
        return 0;
    return vb_has(context->camera, OPTION_TRANSPARENCY) ? OPTION_OCCLUSION : OPTION_OCCLUSION | OPTION_RECEIVERS;
}

// The finest level takes a quarter of the square.
static uint32_t receiver_side(const vb_maps *maps) {
    uint32_t side = vb_has(&maps->visibility.target, OPTION_RECEIVERS) ? 2 : 0;
    while (side > 0 && side / 2 * CASCADE_STEP < maps->data.side)
        side *= 2;
    return side;
}

bool vb_sun_prepare(vb_sun *sun, vb_maps *maps, const vb_light_context *context, vb_error *error) {
    const vb_target *camera = context->camera;
    SunData *data = &sun->data;
    bool shadows = context->shadows && data->exists;
    vb_maps_desc desc = {.name = "sun_shadow_maps",
                         .count_name = "triangles_sun_maps",
                         .side = context->map_side,
                         .capacity = shadows ? MAX_CASCADES * camera->desc.max_views : 0,
                         .version = VB_EVERY_FRAME,
                         .culling = caster_culling(context)};
    if (!vb_maps_prepare(maps, context, desc, error))
        return false;
    data->map_cells = 0;
    for (uint32_t level = 0; level < RANGE_LEVELS; level++)
        data->map_cells += cells_across(maps, level) * cells_across(maps, level);
    size_t range_bytes = (size_t)desc.capacity * data->map_cells * sizeof(vec2);
    data->receiver_side = receiver_side(maps);
    size_t receiver_bytes = sizeof(uint32_t) * desc.capacity * data->receiver_side * data->receiver_side;
    sun->views.count = 0;
    if (!vb_reserve(&sun->views, desc.capacity, error) ||
        !vb_buffer_fit(context->gpu, &sun->cell_ranges, "shadow_ranges", range_bytes, error) ||
        !vb_buffer_fit(context->gpu, &sun->nearby_ranges, "shadow_ranges", range_bytes, error) ||
        !vb_buffer_fit(context->gpu, &sun->receivers, "shadow_ranges", receiver_bytes, error) ||
        !vb_buffer_fit(context->gpu, &sun->mask, "shadow_mask", shadows * camera->pixels * camera->samples, error))
        return false;
    data->maps = maps->data;
    data->cell_ranges = sun->cell_ranges.address;
    data->nearby_ranges = sun->nearby_ranges.address;
    data->receivers = sun->receivers.address;
    data->mask = sun->mask.address;
    if (shadows) {
        vb_box bounds = context->scene->bounds;
        vb_camera_frame whole = vb_view_of_box(bounds, vb_normalize(VB_VEC3(data->to_sun)), desc.side);
        sun->scene = (vb_sun_scene){bounds, context->triangles, desc.side, whole};
        vb_store3(data->right, whole.right);
        vb_store3(data->down, vb_scale(whole.up, -1));
    }
    return true;
}

static Cascade place_in(const vb_camera_frame *view, uint32_t side, vb_vec3 eye, uint32_t map) {
    vb_vec3 offset = vb_sub(eye, view->eye);
    double scale = side / view->ortho_height;
    return (Cascade){.offset = {(float)(side / 2.0 + scale * vb_dot(offset, view->right)),
                                (float)(side / 2.0 - scale * vb_dot(offset, view->up)),
                                (float)(scale * (view->far_plane + vb_dot(offset, view->back)))},
                     .scale = (float)scale,
                     .depth_span = (float)(scale * (view->far_plane - view->near_plane)),
                     .map = map};
}

// Cameras share the map of the whole scene, so any number of views of one object cost one map.
void vb_sun_aim(vb_sun *sun, vb_maps *maps, const vb_target *camera, LightView *views) {
    if (maps->desc.capacity == 0)
        return;
    uint32_t count = 0, whole = VB_NONE;
    double aspect = (double)camera->window.picture[0] / camera->window.picture[1];
    for (uint32_t view = 0; view < camera->view_count; view++) {
        vb_camera_frame cascades[MAX_CASCADES];
        views[view].cascade_count = vb_fit_cascades(&sun->scene, &camera->cameras[view], aspect, cascades);
        for (uint32_t i = 0; i < views[view].cascade_count; i++) {
            bool is_whole = cascades[i].ortho_height == sun->scene.whole.ortho_height;
            uint32_t map = is_whole && whole != VB_NONE ? whole : count++;
            whole = is_whole ? map : whole;
            sun->views.items[map] = cascades[i];
            views[view].cascades[i] = place_in(&cascades[i], sun->scene.side, camera->cameras[view].eye, map);
        }
    }
    vb_maps_aim(maps, sun->views.items, count);
}

void vb_sun_free(vb_sun *sun) {
    free(sun->views.items);
}

// A thread for each cell of a level.
static void dispatch_cells(vb_commands *commands, const vb_maps *maps, const vb_shader *shader, uint32_t level) {
    const vb_target *target = &maps->visibility.target;
    vb_pipeline_desc pipeline = vb_kernel_pipeline(target, (vb_kernel){shader, .variant = level, .group_size = 8 * 8});
    uint32_t groups = VB_DIVIDE_UP(cells_across(maps, level), 8);
    vb_dispatch(commands, &pipeline, groups, groups, target->view_count);
}

bool vb_sun_reduce(vb_commands *commands, const vb_maps *maps) {
    if (maps->desc.capacity > 0)
        dispatch_cells(commands, maps, &vb_shader_light_sun_reduce_comp, 0);
    return maps->desc.capacity > 0;
}

bool vb_sun_dilate(vb_commands *commands, const vb_maps *maps) {
    for (uint32_t level = 0; maps->desc.capacity > 0 && level < RANGE_LEVELS; level++)
        dispatch_cells(commands, maps, &vb_shader_light_sun_dilate_comp, level);
    return maps->desc.capacity > 0;
}

static void dispatch_samples(vb_commands *commands, const vb_target *camera, bool only_mark) {
    vb_dispatch_reduced(commands, camera, (vb_kernel){&vb_shader_light_sun_mask_comp, .variant = only_mark},
                        vb_has(camera, OPTION_ADAPTIVE_RATE) ? 2 : 1);
}

bool vb_sun_mark_receivers(vb_commands *commands, const vb_sun *sun, const vb_target *camera) {
    if (sun->receivers.size > 0)
        dispatch_samples(commands, camera, true);
    return sun->receivers.size > 0;
}

bool vb_sun_mask(vb_commands *commands, const vb_maps *maps, const vb_target *camera) {
    if (maps->desc.capacity > 0)
        dispatch_samples(commands, camera, false);
    return maps->desc.capacity > 0;
}
