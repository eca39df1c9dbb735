// The frame, top to bottom.
#include "render/frame.h"

_Static_assert(sizeof(Frame) <= VB_UNIFORM_BLOCK_SIZE, "the uniforms do not fit");

static bool prepare_visibility(vb_visibility *v, vb_gpu *gpu, const vb_target_desc *desc, const vb_resident *scene,
                               bool full_range, vb_error *error) {
    if (!vb_target_matches(&v->target, desc)) {
        v->cull.data = (CullData){0};
        v->raster.data = (RasterData){0};
        if (!vb_target_configure(&v->target, gpu, desc, error))
            return false;
    }
    return vb_cull_prepare(&v->cull, gpu, &v->target, scene, error) &&
           vb_pyramid_prepare(&v->pyramid, gpu, &v->target, error) &&
           vb_raster_prepare(&v->raster, gpu, &v->target, &scene->geometry, error) &&
           vb_hardware_prepare(&v->hardware, gpu, &v->target, scene, &v->cull, error) &&
           vb_forward_prepare(&v->forward, gpu, &v->target, full_range, error);
}

bool vb_frame_prepare(vb_frame *frame, vb_gpu *gpu, const vb_scene *scene, const vb_settings *settings,
                      vb_error *error) {
    if (!vb_resident_sync(&frame->scene, gpu, scene, vb_plan_geometry(settings), vb_plan_has_gbuffer(settings), error))
        return false;
    vb_plan plan = frame->plan = vb_plan_frame(settings, &gpu->device->info, &frame->scene);
    const vb_target *target = &frame->camera.target;
    bool full_range = settings->outputs & VB_OUTPUT_BIT(VB_OUTPUT_LINEAR);
    vb_light_prepare(&frame->light, scene, settings);
    return prepare_visibility(&frame->camera, gpu, &plan.target, &frame->scene, full_range, error) &&
           vb_classify_prepare(&frame->classify, gpu, target, &frame->camera.cull, plan.lists, error) &&
           vb_resolve_prepare(&frame->resolve, gpu, target, plan.shade, error) &&
           vb_post_prepare(&frame->post, gpu, target, settings, error);
}

static void write_uniforms(vb_commands *commands, uint32_t block, const vb_frame *frame, const vb_visibility *v) {
    Frame uniforms = {.scene = frame->scene.data,
                      .target = v->target.data,
                      .pyramid = v->pyramid.data,
                      .cull = v->cull.data,
                      .raster = v->raster.data,
                      .hardware = v->hardware.data,
                      .forward = v->forward.data,
                      .classify = frame->classify.data,
                      .resolve = frame->resolve.data,
                      .light = frame->light.data,
                      .post = frame->post.data};
    vb_write_uniforms(commands, block, &uniforms, sizeof uniforms);
    vb_target_begin(commands, &v->target);
}

static void draw_phase(vb_commands *commands, const vb_visibility *v, const vb_geometry *geometry, uint32_t phase) {
    const vb_target *target = &v->target;
    if (vb_has(target, OPTION_FORWARD))
        vb_forward_depth(commands, &v->forward, &v->hardware, target, geometry, phase);
    else if (vb_has(target, OPTION_HARDWARE_RASTER))
        vb_raster_hardware(commands, &v->hardware, target, geometry, phase);
    if (vb_has(target, OPTION_COMPUTE_RASTER))
        vb_raster_compute(commands, target, geometry, phase);
}

// Draws what last frame's depth does not hide; then, with occlusion, whatever else this frame's does not.
static void find_visible(vb_commands *commands, const vb_visibility *v, const vb_geometry *geometry) {
    vb_raster_clear(commands, &v->raster, &v->target);
    vb_cull_draws(commands, &v->cull, &v->target);
    vb_cull_clusters(commands, &v->target, 0);
    vb_pyramid_clear(commands, &v->pyramid);
    draw_phase(commands, v, geometry, 0);
    if (vb_has(&v->target, OPTION_OCCLUSION)) {
        vb_pyramid_build(commands, &v->target);
        vb_cull_clusters(commands, &v->target, 1);
        draw_phase(commands, v, geometry, 1);
    }
}

static void shade(vb_commands *commands, const vb_frame *frame) {
    const vb_visibility *camera = &frame->camera;
    const vb_target *target = &camera->target;
    const vb_geometry *geometry = &frame->scene.geometry;
    if (vb_has(target, OPTION_FORWARD)) {
        vb_forward_shade(commands, &camera->forward, &camera->hardware, target, geometry);
    } else if (frame->plan.lists) {
        vb_classify_samples(commands, &frame->classify, target);
        vb_resolve_lists(commands, target, geometry, &frame->classify, frame->plan.resolve);
    } else if (frame->plan.shade) {
        vb_resolve_screen(commands, target, geometry);
    }
    if (vb_has(target, OPTION_DEFERRED))
        vb_resolve_light_gbuffer(commands, target);
}

void vb_frame_record(vb_commands *commands, const void *context) {
    const vb_frame_recording *recording = context;
    const vb_frame *frame = recording->frame;
    const vb_target *target = &frame->camera.target;

    uint32_t start = vb_start_span(commands);
    write_uniforms(commands, 0, frame, &frame->camera);
    vb_resident_stage(commands, &frame->scene);
    vb_classify_clear(commands, &frame->classify);
    vb_use_uniforms(commands, 0);
    vb_end_pass(commands, "upload");
    vb_resident_update(commands, &frame->scene, target);

    uint32_t first_cull = vb_start_span(commands);
    find_visible(commands, &frame->camera, &frame->scene.geometry);
    vb_end_span(commands, first_cull, "visibility");
    shade(commands, frame);
    vb_end_span(commands, first_cull, "gate");

    vb_post_outputs(commands, &frame->post, target);
    vb_end_span(commands, start, "gpu_frame");

    vb_post_read_back(commands, &frame->post, target, recording->outputs);
    vb_copy_buffer(commands, recording->report, offsetof(vb_frame_report, counters), &target->counters,
                   sizeof(Counters));
    vb_copy_buffer(commands, recording->report, offsetof(vb_frame_report, lists), &frame->classify.lists,
                   frame->classify.lists.size);
}

void vb_frame_free(vb_frame *frame) {
    vb_resident_free(&frame->scene);
    vb_target_free(&frame->camera.target);
}
