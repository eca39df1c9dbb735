// The frame, top to bottom.
#include "render/frame.h"

#include "render/stats.h"

enum { CAMERA_UNIFORMS = 0, FIRST_LIGHT_UNIFORMS = 1, FIRST_DEBUG_UNIFORMS = VB_UNIFORM_BLOCKS - 4 };

// A camera that moves by more than this share of the scene between frames has cut.
static const double cut_share = 0.05;

bool vb_frame_prepare(vb_frame *frame, vb_gpu *gpu, const vb_scene *scene, const vb_settings *settings,
                      vb_window window, vb_error *error) {
    if (!vb_resident_sync(&frame->scene, gpu, scene, vb_plan_geometry(settings, &gpu->device->info, scene),
                          vb_plan_has_motion(settings), error))
        return false;
    vb_plan plan = frame->plan = vb_plan_frame(settings, &gpu->device->info, scene, &frame->scene);
    const vb_target *target = &frame->camera.target;
    frame->settings = *settings;
    frame->camera.host = &frame->host;
    vb_light_inputs lights = {scene, settings, &frame->scene, target, &frame->environment, plan.light};
    if (!vb_visibility_prepare(&frame->camera, gpu, &plan.target, &frame->scene, error))
        return false;
    vb_target_set_window(&frame->camera.target, window);
    return vb_environment_prepare(&frame->environment, gpu, scene, settings, plan.light, error) &&
           vb_light_prepare(&frame->light, gpu, &lights, error) &&
           vb_classify_prepare(&frame->classify, gpu, target, &frame->camera.cull, plan.lists, error) &&
           vb_resolve_prepare(&frame->resolve, gpu, target, plan.shade, error) &&
           vb_transparent_prepare(&frame->transparent, gpu, target, &frame->scene.geometry, error) &&
           vb_rate_prepare(&frame->rate, gpu, target, settings, plan.coarse_work, error) &&
           vb_antialias_prepare(&frame->antialias, gpu, target, error) &&
           vb_post_prepare(&frame->post, gpu, target, settings, error) &&
           vb_debug_prepare(&frame->debug, gpu, frame, settings, error);
}

static uint64_t light_version(const vb_frame *frame) {
    const vb_maps *shadows = &frame->light.maps[VB_LOCAL_MAPS];
    return frame->light.lights_version + frame->environment.version +
           (shadows->desc.capacity ? shadows->desc.version : 0);
}

void vb_frame_aim(vb_frame *frame, const vb_scene *scene, const vb_camera_frame *cameras, uint32_t count) {
    double scene_size = vb_length(vb_sub(scene->bounds.upper, scene->bounds.lower));
    frame->scene.data.frame_number = frame->scene.data.frame_number % UINT32_MAX + 1; // never 0
    vb_rate_aim(&frame->rate, light_version(frame), &frame->environment.data);
    vb_antialias_aim(&frame->antialias, &frame->camera.target);
    vb_target_aim(&frame->camera.target, cameras, count, cut_share * scene_size);
    vb_light_aim(&frame->light, scene, &frame->camera.target);
    vb_debug_aim(&frame->debug, &frame->camera.target);
}

static void upload(vb_commands *commands, const vb_frame *frame) {
    Frame uniforms = {.scene = frame->scene.data,
                      .environment = frame->environment.data,
                      .light = frame->light.data,
                      .classify = frame->classify.data,
                      .resolve = frame->resolve.data,
                      .transparent = frame->transparent.data,
                      .rate = frame->rate.data,
                      .antialias = frame->antialias.data,
                      .post = frame->post.data,
                      .host = frame->host.data,
                      .debug = frame->debug.data};
    vb_visibility_begin(commands, &frame->camera, CAMERA_UNIFORMS, &uniforms);
    vb_light_begin(commands, &frame->light, FIRST_LIGHT_UNIFORMS, &uniforms);
    vb_debug_begin(commands, &frame->debug, FIRST_DEBUG_UNIFORMS, &uniforms);
    vb_resident_stage(commands, &frame->scene);
    vb_classify_clear(commands, &frame->classify);
    vb_transparent_clear(commands, &frame->transparent);
    vb_rate_begin(commands, &frame->rate);
    vb_use_uniforms(commands, CAMERA_UNIFORMS);
    vb_end_pass(commands, "upload");
    vb_resident_update(commands, &frame->scene, &frame->camera.target);
}

// Hands the work that follows to the side queue, to start after all that is recorded so far.
static void move_aside(vb_commands *commands) {
    vb_switch_lane(commands, VB_LANE_SIDE, commands->segment_count - 1);
}

// Goes back to the main queue without waiting. Give the result to `join`.
static uint32_t leave_running(vb_commands *commands) {
    return vb_current_lane(commands) == VB_LANE_SIDE ? vb_switch_lane(commands, VB_LANE_MAIN, VB_NONE) : VB_NONE;
}

static void join(vb_commands *commands, uint32_t side_work) {
    if (side_work != VB_NONE)
        vb_switch_lane(commands, VB_LANE_MAIN, side_work);
}

static void light(vb_commands *commands, const vb_frame *frame) {
    const vb_target *target = &frame->camera.target;
    const vb_geometry *geometry = &frame->scene.geometry;
    if (frame->plan.async != 2) {
        vb_light_record(commands, &frame->light, target, geometry, CAMERA_UNIFORMS, FIRST_LIGHT_UNIFORMS);
        return;
    }
    vb_light_record_kept_maps(commands, &frame->light, geometry, CAMERA_UNIFORMS, FIRST_LIGHT_UNIFORMS);
    move_aside(commands);
    vb_light_record_ambient_and_local(commands, &frame->light, target);
    uint32_t ambient = leave_running(commands);
    vb_light_record_sun(commands, &frame->light, target, geometry, CAMERA_UNIFORMS, FIRST_LIGHT_UNIFORMS);
    join(commands, ambient);
}

// The two routes write different samples, so they can go in either order or at once.
static void shade_routes(vb_commands *commands, const vb_frame *frame) {
    const vb_visibility *camera = &frame->camera;
    const vb_target *target = &camera->target;
    const vb_geometry *geometry = &frame->scene.geometry;
    uint32_t classes = frame->light.classes, async = frame->plan.async;
    vb_resolve_shaders shaders = {geometry, classes, frame->plan.by_light && (classes & (classes - 1)),
                                  frame->plan.resolve};
    bool forward = vb_has(target, OPTION_FORWARD_ROUTE);

    if (forward)
        vb_deform_for_shading(commands, &camera->deform, target);
    if (forward && async != 2)
        vb_forward_route(commands, &camera->hardware, target, geometry);
    if (async == 3 || (async == 2 && forward))
        move_aside(commands);
    if (frame->plan.lists)
        vb_classify_samples(commands, &frame->classify, target, shaders.by_light);
    if (async == 1)
        move_aside(commands);
    if (!forward)
        vb_deform_for_shading(commands, &camera->deform, target);
    if (frame->plan.lists)
        vb_resolve_lists(commands, target, &frame->classify, shaders);
    else if (frame->plan.resolve == RESOLVE_TILES)
        vb_resolve_tiles(commands, target, shaders);
    else
        vb_resolve_screen(commands, target, shaders);
    uint32_t resolve = leave_running(commands);
    if (forward && async == 2)
        vb_forward_route(commands, &camera->hardware, target, geometry);
    join(commands, resolve);
}

static void shade(vb_commands *commands, const vb_frame *frame) {
    const vb_visibility *camera = &frame->camera;
    const vb_target *target = &camera->target;
    if (frame->plan.shade && !vb_has(target, OPTION_FORWARD)) {
        shade_routes(commands, frame);
    } else {
        vb_deform_for_shading(commands, &camera->deform, target);
        if (vb_has(target, OPTION_FORWARD))
            vb_forward_shade(commands, &camera->forward, &camera->hardware, target, &frame->scene.geometry);
    }
    vb_rate_light_quads(commands, &frame->rate, target);
    if (vb_has(target, OPTION_DEFERRED))
        vb_resolve_light_gbuffer(commands, target);
}

static void read_back(vb_commands *commands, const vb_frame_recording *recording) {
    const vb_frame *frame = recording->frame;
    const vb_buffer *report = recording->report, *lists = &frame->classify.lists;
    vb_post_read_back(commands, &frame->post, &frame->camera.target, recording->outputs);
    vb_copy_buffer(commands, report, offsetof(vb_frame_report, counters), &frame->camera.target.counters,
                   sizeof(Counters));
    vb_copy_buffer(commands, report, offsetof(vb_frame_report, lists), lists, lists->size);
    vb_copy_buffer(commands, report, offsetof(vb_frame_report, roles), &frame->rate.counts, frame->rate.counts.size);
    vb_light_read_back(commands, &frame->light, report, offsetof(vb_frame_report, light));
    vb_debug_read_back(commands, &frame->debug, report, offsetof(vb_frame_report, debug));
}

void vb_frame_record(vb_commands *commands, const void *context) {
    const vb_frame *frame = ((const vb_frame_recording *)context)->frame;
    const vb_target *target = &frame->camera.target;
    const vb_geometry *geometry = &frame->scene.geometry;

    uint32_t start = vb_start_span(commands);
    upload(commands, frame);

    uint32_t first_cull = vb_start_span(commands);
    vb_visibility_record(commands, &frame->camera, geometry);
    vb_end_span(commands, first_cull, "visibility");

    vb_rate_choose(commands, &frame->rate, target, geometry);
    light(commands, frame);
    vb_rate_reuse(commands, target);
    shade(commands, frame);
    vb_rate_remember(commands, target);
    vb_end_span(commands, first_cull, "gate");

    if (vb_has(target, OPTION_TRANSPARENCY)) {
        vb_raster_transparent(commands, target, geometry);
        vb_transparent_composite(commands, &frame->transparent, target, geometry);
    }
    vb_antialias_gather(commands, target);
    vb_post_outputs(commands, &frame->post, target);
    vb_rate_finish(commands, &frame->rate, target);
    vb_debug_record(commands, frame, CAMERA_UNIFORMS, FIRST_DEBUG_UNIFORMS);
    vb_host_export(commands, &frame->host, target);
    vb_end_span(commands, start, "gpu_frame");
    read_back(commands, context);
}

bool vb_frame_review(vb_frame *frame, const vb_frame_report *report, vb_stats *stats, vb_error *error) {
    vb_stats_count(&stats->counts, report, frame);
    vb_rate_review(&frame->rate, &report->roles, stats);
    vb_plan_explain(&frame->settings, &stats->counts);
    return vb_visibility_review(&frame->camera, &report->counters, &stats->incomplete, error) &&
           vb_transparent_review(&frame->transparent, &report->counters, &stats->incomplete, error) &&
           vb_light_review(&frame->light, &report->light, stats, error) &&
           vb_debug_review(&frame->debug, &report->debug, stats, error);
}

void vb_frame_free(vb_frame *frame) {
    vb_resident_free(&frame->scene);
    vb_visibility_free(&frame->camera);
    vb_light_free(&frame->light);
    vb_rate_free(&frame->rate);
    vb_debug_free(&frame->debug);
}
