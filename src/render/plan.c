#include "render/plan.h"

#include "render/post/post.h"

enum { MAX_VIEWS = 2048, MAX_FRAME_PIXELS = 1 << 30 };

// Below this, the second phase's passes cost more than the clusters that they could save.
enum { OCCLUSION_CLUSTERS = 8192 };

static bool check_settings(const vb_settings *s, vb_error *error) {
    if (s->width > VB_MAX_PICTURE_SIDE || s->height > VB_MAX_PICTURE_SIDE)
        return vb_fail(error, VB_ERROR_LIMIT, "%ux%u is past the limit of %d pixels a side", s->width, s->height,
                       VB_MAX_PICTURE_SIDE);
    if (s->views > MAX_VIEWS)
        return vb_fail(error, VB_ERROR_LIMIT, "%u views are past the limit of %d in a frame", s->views, MAX_VIEWS);
    if (s->samples != 1 && s->samples != 4)
        return vb_fail(error, VB_ERROR_ARGUMENT, "samples must be 1 or 4, not %u", s->samples);
    if ((uint64_t)s->width * s->height * s->views > MAX_FRAME_PIXELS)
        return vb_fail(error, VB_ERROR_LIMIT, "%ux%u in %u %s is past the limit of %d pixels in a frame", s->width,
                       s->height, s->views, s->views == 1 ? "view" : "views", MAX_FRAME_PIXELS);
    if (!isfinite(s->lod_error) || s->lod_error < 0)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the LOD error must be 0 or more pixels");
    if (s->temporal_rate != 0 && !(s->temporal_rate >= 0.1f && s->temporal_rate <= 1))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the temporal rate must be from 0.1 to 1");
    if (!(s->rate_detail >= 0 && s->rate_depth >= 0 && s->rate_motion >= 0 && s->rate_angle >= 0 && s->rate_angle < 90))
        return vb_fail(error, VB_ERROR_ARGUMENT,
                       "the thresholds of adaptive rate must be 0 or more, and its angle under 90 degrees");
    if (!(fabsf(s->exposure) <= 64))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the exposure must be from -64 to 64 stops");

    const struct {
        const char *name;
        uint32_t value, last;
    } choices[] = {
        {"outputs", s->outputs, VB_OUTPUT_BIT(VB_OUTPUT_COUNT) - 1},
        {"path", s->path, VB_PATH_FORWARD},
        {"lighting", s->lighting, VB_LIGHTING_DEFERRED},
        {"raster", s->raster, VB_RASTER_HYBRID},
        {"resolve", s->resolve, VB_RESOLVE_TILES},
        {"derivatives", s->derivatives, VB_DERIVATIVES_QUAD},
        {"occlusion", s->occlusion, VB_OFF},
        {"shadows", s->shadows, VB_OFF},
        {"ambient_occlusion", s->ambient_occlusion, VB_OFF},
        {"auto_exposure", s->auto_exposure, VB_OFF},
        {"async", s->async, VB_ASYNC_3},
        {"tonemap", s->tonemap, VB_TONEMAP_NONE},
        {"background", s->background, VB_BACKGROUND_COLOR},
        {"debug", s->debug, VB_DEBUG_PRIMARIES},
        {"shading_rate", s->shading_rate, VB_SHADING_RATE_ADAPTIVE},
        {"coarse_material", s->coarse_material, VB_OFF},
        {"coarse_lighting", s->coarse_lighting, VB_OFF},
        {"coarse_reflections", s->coarse_reflections, VB_OFF},
        {"coarse_shadows", s->coarse_shadows, VB_OFF},
        {"list_capacity", s->list_capacity, 1u << PLACEMENT_BITS},
    };
    for (size_t i = 0; i < VB_COUNT_OF(choices); i++)
        if (choices[i].value > choices[i].last)
            return vb_fail(error, VB_ERROR_ARGUMENT, "the setting \"%s\" cannot be %u", choices[i].name,
                           choices[i].value);
    return true;
}

// Why no lower rate can be used, or NULL.
static const char *full_rate_reason(const vb_settings *s) {
    if (s->path == VB_PATH_FORWARD)
        return "full_rate_because_path_is_forward";
    return s->outputs & VB_COLOR_OUTPUTS ? NULL : "full_rate_because_no_output_is_lit";
}

static uint32_t coarse_work(const vb_settings *s) {
    if (s->shading_rate != VB_SHADING_RATE_ADAPTIVE || full_rate_reason(s))
        return 0;
    bool material = s->coarse_material != VB_OFF && !(s->outputs & VB_GBUFFER_OUTPUTS); // those stay exact
    return (material ? COARSE_MATERIAL : 0) | (s->coarse_lighting != VB_OFF ? COARSE_LIGHTING : 0) |
           (s->coarse_reflections != VB_OFF ? COARSE_REFLECTIONS : 0) |
           (s->coarse_shadows != VB_OFF && s->shadows != VB_OFF ? COARSE_SHADOWS : 0);
}

static uint32_t or_default(uint32_t value, uint32_t fallback) {
    return value ? value : fallback;
}

bool vb_settings_complete(const vb_settings *given, const vb_device_info *device, vb_settings *settings,
                          vb_error *error) {
    vb_settings s = given ? *given : (vb_settings){0};
    s.width = or_default(s.width, 1280);
    s.height = or_default(s.height, 720);
    s.samples = or_default(s.samples, 4);
    s.views = or_default(s.views, 1);
    s.outputs = or_default(s.outputs, VB_OUTPUT_BIT(VB_OUTPUT_COLOR));
    if (!check_settings(&s, error))
        return false;
    if (!device->visibility)
        s.path = VB_PATH_FORWARD;
    uint32_t coarse = coarse_work(&s) & ALL_TERMS;
    if (coarse != 0 && coarse != ALL_TERMS)
        s.lighting = VB_LIGHTING_DEFERRED; // the fused shader does all three at one rate
    if (s.path == VB_PATH_FORWARD)
        s.raster = VB_RASTER_HARDWARE;
    if (s.raster == VB_RASTER_AUTO)
        s.raster = device->graphics_poor ? VB_RASTER_COMPUTE : VB_RASTER_HYBRID;
    if (s.raster != VB_RASTER_COMPUTE && !device->graphics)
        return vb_fail(error, VB_ERROR_UNSUPPORTED,
                       "%s has no hardware rasteriser that visbuf can use; "
                       "choose the visibility path and the compute rasteriser",
                       device->name);
    *settings = s;
    return true;
}

static bool has_gbuffer(const vb_settings *settings) {
    return settings->lighting == VB_LIGHTING_DEFERRED || (settings->outputs & VB_GBUFFER_OUTPUTS);
}

static bool asks_for_temporal_rate(const vb_settings *s) {
    return s->temporal_rate > 0 && s->temporal_rate < 1;
}

// History holds radiance alone.
static bool has_temporal_rate(const vb_settings *s) {
    return asks_for_temporal_rate(s) && !full_rate_reason(s) && !has_gbuffer(s);
}

static bool has_taa(const vb_settings *s) {
    return s->taa && (s->outputs & VB_COLOR_OUTPUTS);
}

bool vb_plan_has_motion(const vb_settings *settings) {
    return has_gbuffer(settings) || has_temporal_rate(settings) || has_taa(settings);
}

void vb_plan_explain(const vb_settings *s, vb_stat_list *counts) {
    bool adaptive = s->shading_rate == VB_SHADING_RATE_ADAPTIVE;
    const struct {
        bool holds;
        const char *name;
    } reasons[] = {
        {(adaptive || asks_for_temporal_rate(s)) && full_rate_reason(s), full_rate_reason(s)},
        {asks_for_temporal_rate(s) && has_gbuffer(s), "no_temporal_rate_because_of_gbuffer"},
        {adaptive && (s->outputs & VB_GBUFFER_OUTPUTS), "full_rate_material_because_of_gbuffer"},
        {adaptive && s->coarse_material == VB_OFF, "full_rate_material_because_switched_off"},
        {adaptive && s->coarse_lighting == VB_OFF, "full_rate_lighting_because_switched_off"},
        {adaptive && s->coarse_reflections == VB_OFF, "full_rate_reflections_because_switched_off"},
        {adaptive && s->coarse_shadows == VB_OFF, "full_rate_shadows_because_switched_off"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(reasons); i++)
        if (reasons[i].holds)
            vb_stat_add(counts, reasons[i].name, 1);
}

static bool keeps_ids(const vb_settings *settings) {
    return settings->path == VB_PATH_VISIBILITY || settings->lighting == VB_LIGHTING_DEFERRED ||
           (settings->outputs & ~VB_COLOR_OUTPUTS) || settings->debug || settings->count_lanes || has_taa(settings);
}

static bool any_draw_may_go_forward(const vb_settings *settings, const vb_scene *scene) {
    return scene->forward_instances || settings->forward_below_lod;
}

// A device with no hardware rasteriser keeps every draw in the visibility route, which gives the same picture.
static bool has_forward_route(const vb_settings *settings, const vb_device_info *device, const vb_scene *scene) {
    return settings->path == VB_PATH_VISIBILITY && device->graphics &&
           (scene->forward_materials || any_draw_may_go_forward(settings, scene));
}

uint32_t vb_plan_geometry(const vb_settings *settings, const vb_device_info *device, const vb_scene *scene) {
    bool hardware = settings->raster != VB_RASTER_COMPUTE || has_forward_route(settings, device, scene) ||
                    (device->graphics && settings->debug == VB_DEBUG_VALIDATE);
    uint32_t indices = VB_GEOMETRY_INDICES | (keeps_ids(settings) ? VB_GEOMETRY_TRIANGLE_INDICES : 0);
    return (settings->lod_error > 0 ? VB_GEOMETRY_LOD : 0) | (hardware ? indices : 0) |
           ((settings->outputs & VB_OUTPUT_BIT(VB_OUTPUT_IDS)) || settings->debug ? VB_GEOMETRY_SOURCE_TRIANGLES : 0);
}

// Sorting the whole picture pays only to keep costly shaders from the pixels that do not need them. Tiles keep lanes
// full where pixels have more or less than one triangle to shade. docs/performance.md has the measurements.
static uint32_t choose_resolve(const vb_settings *s, const vb_resident *resident) {
    static const uint32_t modes[] = {
        [VB_RESOLVE_SCREEN] = RESOLVE_SCREEN, [VB_RESOLVE_LISTS] = RESOLVE_LISTS, [VB_RESOLVE_TILES] = RESOLVE_TILES};
    const vb_geometry *geometry = &resident->geometry;
    bool custom = geometry->all_features & ~ALL_FEATURES;
    uint32_t costly_layers =
        geometry->all_features & LAYER_FEATURES & ~(FEATURE_SPECULAR | FEATURE_DIFFUSE_TRANSMISSION);
    uint32_t mode = s->samples > 1 ? RESOLVE_TILES : RESOLVE_SCREEN;
    if (s->resolve != VB_RESOLVE_AUTO)
        mode = modes[s->resolve];
    else if (custom || (costly_layers && geometry->shader_count > 1))
        mode = RESOLVE_LISTS;

    // The full-screen dispatch cannot skip pixels, and tiles cannot keep quads together.
    if (mode == RESOLVE_SCREEN && (coarse_work(s) || has_temporal_rate(s)))
        mode = RESOLVE_TILES;
    return mode == RESOLVE_TILES && (geometry->all_features & FEATURE_QUADS) ? RESOLVE_LISTS : mode;
}

static uint32_t choose_async(const vb_settings *s, const vb_device_info *device) {
    return device->second_queue && s->async != VB_ASYNC_AUTO ? s->async - VB_ASYNC_0 : 0;
}

vb_plan vb_plan_frame(const vb_settings *s, const vb_device_info *device, const vb_scene *scene,
                      const vb_resident *resident) {
    bool shade = s->outputs & ~VB_GEOMETRY_OUTPUTS;
    bool occlusion = s->occlusion == VB_AUTO ? resident->most_clusters >= OCCLUSION_CLUSTERS : s->occlusion == VB_ON;
    occlusion &= !s->freeze_culling;
    uint32_t options = (coarse_work(s) ? OPTION_ADAPTIVE_RATE : 0) | (has_temporal_rate(s) ? OPTION_TEMPORAL_RATE : 0) |
                       (has_taa(s) ? OPTION_TAA : 0) | (vb_plan_has_motion(s) ? OPTION_MOTION : 0) |
                       (s->freeze_culling ? OPTION_FROZEN_CULLING : 0) | (s->samples == 4 ? OPTION_MSAA : 0) |
                       (s->lod_error > 0 ? OPTION_LOD : 0) | (occlusion ? OPTION_OCCLUSION : 0) |
                       (s->raster != VB_RASTER_HARDWARE ? OPTION_COMPUTE_RASTER : 0) |
                       (s->raster != VB_RASTER_COMPUTE ? OPTION_HARDWARE_RASTER : 0) |
                       (s->derivatives == VB_DERIVATIVES_QUAD ? OPTION_QUAD_DERIVATIVES : 0) |
                       (s->path == VB_PATH_FORWARD ? OPTION_FORWARD : 0) | (keeps_ids(s) ? OPTION_IDS : 0) |
                       (shade && has_gbuffer(s) ? OPTION_GBUFFER : 0) |
                       ((s->outputs & VB_COLOR_OUTPUTS) && s->lighting == VB_LIGHTING_DEFERRED ? OPTION_DEFERRED : 0) |
                       (s->outputs & VB_OUTPUT_BIT(VB_OUTPUT_LINEAR) ? OPTION_FULL_RANGE : 0) |
                       (s->outputs & VB_COLOR_OUTPUTS ? OPTION_LIGHT : 0) |
                       (has_forward_route(s, device, scene) ? OPTION_FORWARD_ROUTE : 0) |
                       (resident->geometry.all_flags & FLAG_TRANSPARENT ? OPTION_TRANSPARENCY : 0) |
                       (device->kind == VB_DEVICE_CPU ? OPTION_CPU : 0);
    uint32_t resolve = choose_resolve(s, resident);
    return (vb_plan){.target = {.width = s->width,
                                .height = s->height,
                                .max_views = s->views,
                                .options = options,
                                .lod_error = s->lod_error,
                                .list_capacity = s->list_capacity,
                                .forward_below_lod = s->forward_below_lod,
                                .any_draw_may_go_forward = any_draw_may_go_forward(s, scene),
                                .occlusion_may_rest = s->occlusion == VB_AUTO},
                     .shade = shade,
                     .light = s->outputs & VB_COLOR_OUTPUTS,
                     .lists = shade && s->path == VB_PATH_VISIBILITY && resolve == RESOLVE_LISTS,
                     .coarse_work = coarse_work(s),
                     // On a CPU, compiling the variants takes longer than they save.
                     .by_light = (s->outputs & VB_COLOR_OUTPUTS) && s->lighting == VB_LIGHTING_FUSED &&
                                 device->kind != VB_DEVICE_CPU,
                     .async = choose_async(s, device),
                     .resolve = resolve};
}

vb_route vb_scene_route(const vb_scene *scene, uint32_t draw, const char **reason) {
    vb_draw_info info;
    const char *ignored;
    reason = reason ? reason : &ignored;
    *reason = "";
    if (!vb_scene_draw_info(scene, draw, &info))
        return VB_ROUTE_NONE;
    const vb_material *material = &scene->materials.items[info.material];
    if (material->alpha_mode == VB_ALPHA_BLEND || (material->transmission > 0 && !material->unlit)) {
        *reason = material->alpha_mode == VB_ALPHA_BLEND ? "its material is blended" : "its material transmits light";
        return VB_ROUTE_TRANSPARENT;
    }
    if (material->forward)
        *reason = material->shader != VB_NONE ? "its material asks for it, or its shader writes depth"
                                              : "its material asks for it";
    else if (scene->instances.items[info.instance.index].forward)
        *reason = "its instance asks for it";
    return **reason ? VB_ROUTE_FORWARD : VB_ROUTE_VISIBILITY;
}
