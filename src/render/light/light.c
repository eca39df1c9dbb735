#include "render/light/light.h"

// Below this, more culling costs the sun's maps more than it saves.
enum { CASTER_CULLING_CLUSTERS = 1 << 16 };

enum { MIN_MAP_SIDE = 128, MAX_MAP_SIDE = 2048 };

static uint32_t map_side_for(const uint32_t picture[2]) {
    uint32_t side = (uint32_t)(0.8 * sqrt((double)picture[0] * picture[1]));
    return VB_MIN(VB_MAX(VB_ROUND_UP(side, MAP_SIDE_STEP), MIN_MAP_SIDE), MAX_MAP_SIDE);
}

static bool is_same_sun(const vb_light *a, const vb_light *b) {
    bool same = a->intensity == b->intensity;
    for (int i = 0; i < 3; i++)
        same = same && a->direction[i] == b->direction[i] && a->color[i] == b->color[i];
    return same;
}

// The brightest directional light is the sun, and all the others are listed.
static bool read_lights(vb_light_stage *light, vb_gpu *gpu, const vb_light_inputs *inputs, vb_error *error) {
    const vb_light dark = {0}, *lights = inputs->scene->lights.items;
    const vb_light *extracted = inputs->wanted && inputs->environment->has_sun ? &inputs->environment->sun : &dark;
    size_t count = inputs->wanted ? inputs->scene->lights.count : 0;
    if (count == light->light_count && inputs->scene->journal.latest[VB_CHANGE_LIGHT] == light->light_changes &&
        is_same_sun(extracted, &light->environment_sun))
        return true;

    const vb_light *sun = extracted;
    for (size_t i = 0; i < count; i++)
        if (lights[i].type == VB_LIGHT_DIRECTIONAL && vb_light_power(&lights[i]) > vb_light_power(sun))
            sun = &lights[i];
    vb_light_list list = {0};
    bool ok = sun == extracted || vb_light_list_add(&list, extracted, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = sun == &lights[i] || vb_light_list_add(&list, &lights[i], error);
    ok = ok && vb_local_load(&light->local, gpu, &list, error);
    free(list.items);
    if (!ok)
        return false;
    vb_sun_set(&light->sun, sun, sun == extracted ? inputs->environment->data.sun_radius : 0);
    light->light_count = count;
    light->light_changes = inputs->scene->journal.latest[VB_CHANGE_LIGHT];
    light->environment_sun = *extracted;
    light->lights_version++;
    return true;
}

static void read_geometry(vb_light_stage *light, const vb_scene *scene) {
    uint64_t changes = scene->journal.latest[VB_CHANGE_DRAW];
    if (changes == light->geometry_version)
        return;
    light->triangles = 0;
    for (size_t i = 0; i < scene->primitives.count; i++) {
        const vb_scene_primitive *primitive = &scene->primitives.items[i];
        light->triangles += (uint64_t)primitive->data.triangle_count * primitive->draw_count;
    }
    light->geometry_version = changes;
}

static uint32_t possible_classes(const LightData *data) {
    bool has_sun = data->sun.exists, shadowed = data->sun.maps.capacity > 0;
    uint32_t by_sun = (has_sun ? 1u : 0) | (!has_sun || shadowed ? 1u << CLASS_NO_SUN : 0);
    return by_sun << CLASS_NO_LOCAL_LIGHTS | (data->local.count > 0 ? by_sun : 0);
}

bool vb_light_prepare(vb_light_stage *light, vb_gpu *gpu, const vb_light_inputs *inputs, vb_error *error) {
    const vb_scene *scene = inputs->scene;
    read_geometry(light, scene);
    if (!read_lights(light, gpu, inputs, error))
        return false;
    bool has_casters =
        inputs->wanted && light->triangles > 0 && vb_length(vb_sub(scene->bounds.upper, scene->bounds.lower)) > 0;
    vb_light_context context = {.gpu = gpu,
                                .scene = scene,
                                .resident = inputs->resident,
                                .camera = inputs->camera,
                                .triangles = light->triangles,
                                .geometry_version = light->geometry_version,
                                .lights_version = light->lights_version,
                                .map_side = map_side_for(inputs->camera->window.picture),
                                .shadows = has_casters && inputs->settings->shadows != VB_OFF,
                                .ambient_occlusion = has_casters && inputs->settings->ambient_occlusion != VB_OFF,
                                .coarse_reflections = vb_has(inputs->camera, OPTION_ADAPTIVE_RATE) &&
                                                      inputs->settings->coarse_reflections != VB_OFF,
                                .hides_casters = inputs->settings->occlusion == VB_AUTO
                                                     ? inputs->resident->clusters >= CASTER_CULLING_CLUSTERS
                                                     : inputs->settings->occlusion == VB_ON,
                                .built_in_environment = inputs->environment->version == 0};
    bool per_view = light->local.data.count > 0 || context.shadows || context.ambient_occlusion;
    size_t views = per_view ? inputs->camera->desc.max_views : 0;
    light->views.count = 0;
    if (!vb_local_prepare(&light->local, &light->maps[VB_LOCAL_MAPS], &context, error) ||
        !vb_sun_prepare(&light->sun, &light->maps[VB_SUN_MAPS], &context, error) ||
        !vb_ambient_prepare(&light->ambient, &light->maps[VB_SKY_MAPS], &context, error) ||
        !vb_reserve(&light->views, views, error) ||
        !vb_buffer_fit(gpu, &light->view_buffer, "uniforms", views * sizeof(LightView), error))
        return false;
    light->views.count = VB_MIN(views, inputs->camera->view_count);
    light->data = (LightData){light->view_buffer.address, light->local.data, light->sun.data, light->ambient.data};
    light->classes = possible_classes(&light->data);
    return true;
}

void vb_light_aim(vb_light_stage *light, const vb_scene *scene, const vb_target *camera) {
    light->views.count = light->view_buffer.size ? camera->view_count : 0;
    for (size_t i = 0; i < light->views.count; i++) {
        LightView *view = &light->views.items[i];
        *view = (LightView){.slicing = vb_local_slicing(&light->local, &camera->cameras[i])};
        vb_store3(view->eye_in_sky, vb_sub(camera->cameras[i].eye, vb_box_center(scene->bounds)));
    }
    vb_sun_aim(&light->sun, &light->maps[VB_SUN_MAPS], camera, light->views.items);
}

void vb_light_begin(vb_commands *commands, const vb_light_stage *light, uint32_t first_block, const Frame *others) {
    vb_write(commands, &light->view_buffer, 0, light->views.items, light->views.count * sizeof(LightView));
    vb_fill(commands, &light->sun.receivers, 0, VK_WHOLE_SIZE, 0);
    for (uint32_t kind = 0; kind < VB_MAP_KINDS; kind++)
        vb_maps_begin(commands, &light->maps[kind], first_block + kind, others);
}

static void step(vb_commands *commands, bool recorded, const char *name) {
    if (recorded)
        vb_end_pass(commands, name);
}

void vb_light_record_kept_maps(vb_commands *commands, const vb_light_stage *light, const vb_geometry *geometry,
                               uint32_t camera_block, uint32_t first_block) {
    vb_maps_record(commands, &light->maps[VB_LOCAL_MAPS], geometry, first_block + VB_LOCAL_MAPS, camera_block);
    vb_maps_record(commands, &light->maps[VB_SKY_MAPS], geometry, first_block + VB_SKY_MAPS, camera_block);
}

void vb_light_record_sun(vb_commands *commands, const vb_light_stage *light, const vb_target *camera,
                         const vb_geometry *geometry, uint32_t camera_block, uint32_t first_block) {
    const vb_maps *cascades = &light->maps[VB_SUN_MAPS];
    step(commands, vb_sun_mark_receivers(commands, &light->sun, camera), "shadow_receivers");
    vb_maps_record(commands, cascades, geometry, first_block + VB_SUN_MAPS, camera_block);
    step(commands, vb_sun_reduce(commands, cascades), "shadow_ranges");
    step(commands, vb_sun_dilate(commands, cascades), "shadow_ranges");
    step(commands, vb_sun_mask(commands, cascades, camera), "shadow_mask");
}

typedef struct {
    const vb_light_stage *light;
    const vb_target *camera;
} lit_target;

// The sun's first two passes are light, and get the light steps.
enum { AMBIENT_SURFACES, FROXELS, AMBIENT_TRACE, AMBIENT_BLUR, AMBIENT_AND_LOCAL_STEPS };

static const char *record_ambient_or_local(vb_commands *commands, const void *context, uint32_t index) {
    const lit_target *lit = context;
    const vb_ambient *ambient = &lit->light->ambient;
    switch (index) {
    case FROXELS:
        return vb_local_cull(commands, &lit->light->local, lit->camera) ? "light_froxels" : NULL;
    case AMBIENT_SURFACES:
        return vb_ambient_surfaces(commands, ambient, lit->camera) ? "ambient_surfaces" : NULL;
    case AMBIENT_TRACE:
        return vb_ambient_trace(commands, ambient, lit->camera) ? "ambient_trace" : NULL;
    default:
        return vb_ambient_blur(commands, ambient, lit->camera) ? "ambient_blur" : NULL;
    }
}

static void start_ambient_and_local(vb_commands *commands, const lit_target *lit) {
    vb_start_beside(commands, (vb_steps){record_ambient_or_local, lit, .count = AMBIENT_AND_LOCAL_STEPS});
}

void vb_light_record_ambient_and_local(vb_commands *commands, const vb_light_stage *light, const vb_target *camera) {
    lit_target lit = {light, camera};
    start_ambient_and_local(commands, &lit);
    vb_finish_beside(commands);
}

void vb_light_record(vb_commands *commands, const vb_light_stage *light, const vb_target *camera,
                     const vb_geometry *geometry, uint32_t camera_block, uint32_t first_block) {
    lit_target lit = {light, camera};
    vb_light_record_kept_maps(commands, light, geometry, camera_block, first_block);
    start_ambient_and_local(commands, &lit);
    vb_light_record_sun(commands, light, camera, geometry, camera_block, first_block);
    vb_finish_beside(commands);
}

void vb_light_read_back(vb_commands *commands, const vb_light_stage *light, const vb_buffer *report, size_t offset) {
    uint64_t versions[VB_MAP_KINDS];
    size_t counters = offset + offsetof(vb_light_report, counters);
    for (size_t kind = 0; kind < VB_MAP_KINDS; kind++)
        versions[kind] = vb_maps_read_back(commands, &light->maps[kind], report, counters + kind * sizeof(Counters));
    vb_write(commands, report, offset + offsetof(vb_light_report, versions), versions, sizeof versions);
}

bool vb_light_review(vb_light_stage *light, const vb_light_report *report, vb_stats *stats, vb_error *error) {
    for (size_t kind = 0; kind < VB_MAP_KINDS; kind++)
        if (!vb_maps_review(&light->maps[kind], report->versions[kind], &report->counters[kind], stats, error))
            return false;
    return true;
}

void vb_light_free(vb_light_stage *light) {
    for (size_t kind = 0; kind < VB_MAP_KINDS; kind++)
        vb_maps_free(&light->maps[kind]);
    vb_sun_free(&light->sun);
    free(light->views.items);
}
