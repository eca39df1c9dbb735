#include "render/plan.h"

#include "render/post/post.h"

enum { MAX_VIEWS = 2048 };

// One buffer holds 8 bytes for each.
#define MAX_FRAME_SAMPLES ((uint64_t)1 << 28)

// Below this, the second phase's passes cost more than the clusters that they could save.
enum { OCCLUSION_CLUSTERS = 8192 };

static bool check_settings(const vb_settings *s, vb_error *error) {
    if (s->width > MAX_SIDE || s->height > MAX_SIDE)
        return vb_fail(error, VB_ERROR_LIMIT, "%ux%u is past the limit of %d pixels a side", s->width, s->height,
                       MAX_SIDE);
    if (s->views > MAX_VIEWS)
        return vb_fail(error, VB_ERROR_LIMIT, "%u views are past the limit of %d in a frame", s->views, MAX_VIEWS);
    if (s->samples != 1 && s->samples != 4)
        return vb_fail(error, VB_ERROR_ARGUMENT, "samples must be 1 or 4, not %u", s->samples);
    if ((uint64_t)s->width * s->height * s->samples * s->views > MAX_FRAME_SAMPLES)
        return vb_fail(error, VB_ERROR_LIMIT,
                       "%u views of %ux%u with %u samples are past the limit of %llu samples in a frame", s->views,
                       s->width, s->height, s->samples, (unsigned long long)MAX_FRAME_SAMPLES);
    if (!isfinite(s->lod_error) || s->lod_error < 0)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the LOD error must be 0 or more pixels");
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
        {"resolve", s->resolve, VB_RESOLVE_SCALARIZED},
        {"derivatives", s->derivatives, VB_DERIVATIVES_QUAD},
        {"occlusion", s->occlusion, VB_OFF},
        {"shadows", s->shadows, VB_OFF},
        {"ambient_occlusion", s->ambient_occlusion, VB_OFF},
        {"async", s->async, VB_ASYNC_3},
        {"tonemap", s->tonemap, VB_TONEMAP_NONE},
        {"background", s->background, VB_BACKGROUND_COLOR},
        {"debug", s->debug, VB_DEBUG_VALIDATE},
        {"list_capacity", s->list_capacity, 1u << PLACEMENT_BITS},
    };
    for (size_t i = 0; i < VB_COUNT_OF(choices); i++)
        if (choices[i].value > choices[i].last)
            return vb_fail(error, VB_ERROR_ARGUMENT, "the setting \"%s\" cannot be %u", choices[i].name,
                           choices[i].value);
    return true;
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

bool vb_plan_has_gbuffer(const vb_settings *settings) {
    return settings->lighting == VB_LIGHTING_DEFERRED || (settings->outputs & VB_GBUFFER_OUTPUTS);
}

static bool keeps_ids(const vb_settings *settings) {
    return settings->path == VB_PATH_VISIBILITY || settings->lighting == VB_LIGHTING_DEFERRED ||
           (settings->outputs & ~VB_COLOR_OUTPUTS) || settings->debug || settings->count_lanes;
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

static uint32_t choose_resolve(const vb_settings *settings) {
    switch (settings->resolve) {
    case VB_RESOLVE_SCREEN:
        return RESOLVE_SCREEN;
    case VB_RESOLVE_SCALARIZED:
        return RESOLVE_SCALARIZED;
    default:
        return RESOLVE_LISTS;
    }
}

// Passing work between queues takes time, so it pays only where each has a long chain of its own.
static uint32_t choose_async(const vb_settings *s, const vb_device_info *device) {
    if (!device->second_queue)
        return 0;
    if (s->async != VB_ASYNC_AUTO)
        return s->async - VB_ASYNC_0;
    return s->shadows != VB_OFF && s->ambient_occlusion != VB_OFF && (s->outputs & VB_COLOR_OUTPUTS) ? 2 : 0;
}

vb_plan vb_plan_frame(const vb_settings *s, const vb_device_info *device, const vb_scene *scene,
                      const vb_resident *resident) {
    bool shade = s->outputs & ~VB_GEOMETRY_OUTPUTS;
    bool occlusion = s->occlusion == VB_AUTO ? resident->most_clusters >= OCCLUSION_CLUSTERS : s->occlusion == VB_ON;
    occlusion &= !s->freeze_culling;
    uint32_t options = (s->freeze_culling ? OPTION_FROZEN_CULLING : 0) | (s->samples == 4 ? OPTION_MSAA : 0) |
                       (s->lod_error > 0 ? OPTION_LOD : 0) | (occlusion ? OPTION_OCCLUSION : 0) |
                       (s->raster != VB_RASTER_HARDWARE ? OPTION_COMPUTE_RASTER : 0) |
                       (s->raster != VB_RASTER_COMPUTE ? OPTION_HARDWARE_RASTER : 0) |
                       (s->derivatives == VB_DERIVATIVES_QUAD ? OPTION_QUAD_DERIVATIVES : 0) |
                       (s->path == VB_PATH_FORWARD ? OPTION_FORWARD : 0) | (keeps_ids(s) ? OPTION_IDS : 0) |
                       (shade && vb_plan_has_gbuffer(s) ? OPTION_GBUFFER : 0) |
                       ((s->outputs & VB_COLOR_OUTPUTS) && s->lighting == VB_LIGHTING_DEFERRED ? OPTION_DEFERRED : 0) |
                       (s->outputs & VB_OUTPUT_BIT(VB_OUTPUT_LINEAR) ? OPTION_FULL_RANGE : 0) |
                       (s->outputs & VB_COLOR_OUTPUTS ? OPTION_LIGHT : 0) |
                       (has_forward_route(s, device, scene) ? OPTION_FORWARD_ROUTE : 0) |
                       (resident->geometry.all_flags & FLAG_TRANSPARENT ? OPTION_TRANSPARENCY : 0) |
                       (device->kind == VB_DEVICE_CPU ? OPTION_CPU : 0);
    uint32_t resolve = choose_resolve(s);
    return (vb_plan){.target = {s->width, s->height, s->views, options, s->lod_error, s->list_capacity,
                                s->forward_below_lod, any_draw_may_go_forward(s, scene), s->occlusion == VB_AUTO},
                     .shade = shade,
                     .light = s->outputs & VB_COLOR_OUTPUTS,
                     .lists = shade && s->path == VB_PATH_VISIBILITY && resolve != RESOLVE_SCREEN,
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
