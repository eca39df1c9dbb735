#include "render/frame.h"

VB_SHADER(debug_reference_comp);

static vb_target_desc forward_twin(vb_target_desc camera) {
    camera.options &= ~(OPTION_COMPUTE_RASTER | OPTION_OCCLUSION | OPTION_FORWARD_ROUTE);
    camera.options &= ~(OPTION_ADAPTIVE_RATE | OPTION_TEMPORAL_RATE | OPTION_TAA);
    camera.options |= OPTION_FORWARD | OPTION_HARDWARE_RASTER;
    if (!(camera.options & OPTION_DEFERRED))
        camera.options &= ~OPTION_GBUFFER;
    return camera;
}

bool vb_reference_prepare(vb_reference *reference, vb_gpu *gpu, const vb_frame *frame, const vb_settings *settings,
                          bool wanted, vb_error *error) {
    const vb_target *target = &reference->visibility.target;
    if (!wanted && target->desc.max_views == 0)
        return true;
    if (wanted && !gpu->device->info.graphics)
        return vb_fail(error, VB_ERROR_UNSUPPORTED, "the validating view needs a hardware rasteriser, and %s has none",
                       gpu->device->info.name);
    vb_target_desc desc = wanted ? forward_twin(frame->plan.target) : (vb_target_desc){0};
    vb_settings color_alone = *settings;
    color_alone.outputs &= VB_COLOR_OUTPUTS;
    return vb_visibility_prepare(&reference->visibility, gpu, &desc, &frame->scene, error) &&
           vb_resolve_prepare(&reference->resolve, gpu, target, wanted, error) &&
           vb_transparent_prepare(&reference->transparent, gpu, target, &frame->scene.geometry, error) &&
           vb_post_prepare(&reference->post, gpu, target, &color_alone, error) &&
           vb_buffer_fit(gpu, &reference->triangles, "debug", target->pixels * target->samples * sizeof(uvec2),
                         error) &&
           vb_buffer_fit(gpu, &reference->colors, "debug", target->pixels * sizeof(uint32_t), error);
}

bool vb_reference_review(vb_reference *reference, const Counters *counters, bool *incomplete, vb_error *error) {
    return (vb_visibility_review(&reference->visibility, counters, incomplete, error) &&
            vb_transparent_review(&reference->transparent, counters, incomplete, error)) ||
           vb_fail_in(error, "the validating view's forward frame");
}

void vb_reference_begin(vb_commands *commands, const vb_reference *reference, uint32_t block, const Frame *others) {
    Frame uniforms = *others;
    uniforms.resolve = reference->resolve.data;
    uniforms.transparent = reference->transparent.data;
    uniforms.post = reference->post.data;
    vb_visibility_begin(commands, &reference->visibility, block, &uniforms);
    vb_transparent_clear(commands, &reference->transparent);
}

// The lights' maps serve both frames. What is projected from them onto samples is made again, for these samples.
static void light_samples(vb_commands *commands, const vb_frame *frame, const vb_target *target, uint32_t block) {
    vb_light_stage settled = frame->light;
    for (int kind = 0; kind < VB_MAP_KINDS; kind++)
        settled.maps[kind].desc.version = settled.maps[kind].drawn_version = VB_EVERY_FRAME - 1;
    vb_light_record(commands, &settled, target, &frame->scene.geometry, block, block);
}

void vb_reference_record(vb_commands *commands, const vb_reference *reference, const vb_frame *frame, uint32_t block) {
    const vb_visibility *visibility = &reference->visibility;
    const vb_target *target = &visibility->target;
    const vb_geometry *geometry = &frame->scene.geometry;
    commands->pass_name = "debug_reference";
    vb_use_uniforms(commands, block);
    vb_visibility_record(commands, visibility, geometry);
    vb_deform_for_shading(commands, &visibility->deform, target);
    light_samples(commands, frame, target, block);
    vb_forward_shade(commands, &visibility->forward, &visibility->hardware, target, geometry);
    if (vb_has(target, OPTION_DEFERRED))
        vb_resolve_light_gbuffer(commands, target);
    if (vb_has(target, OPTION_TRANSPARENCY)) {
        vb_raster_transparent(commands, target, geometry);
        vb_transparent_composite(commands, &reference->transparent, target, geometry);
    }
    vb_post_outputs(commands, &reference->post, target);
    vb_dispatch_screen(commands, target,
                       (vb_kernel){&vb_shader_debug_reference_comp, .variant = reference->post.wanted});
    vb_end_pass(commands, commands->pass_name);
    commands->pass_name = NULL;
}
