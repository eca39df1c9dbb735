#include "render/resolve/resolve.h"

VB_SHADER(resolve_shade_comp);
VB_SHADER(resolve_deferred_comp);

bool vb_resolve_prepare(vb_resolve_stage *resolve, vb_gpu *gpu, const vb_target *target, bool wanted, vb_error *error) {
    bool forward = vb_has(target, OPTION_FORWARD), deferred = vb_has(target, OPTION_DEFERRED);
    size_t pixels = wanted && (!forward || deferred) ? target->pixels : 0;
    size_t gbuffer_planes = forward || !vb_has(target, OPTION_GBUFFER) ? 0 : deferred ? target->samples : 1;
    if (!vb_buffer_fit(gpu, &resolve->leaders, "radiance", pixels, error) ||
        !vb_buffer_fit(gpu, &resolve->radiance, "radiance", pixels * target->samples * sizeof(uvec2), error) ||
        !vb_buffer_fit(gpu, &resolve->gbuffer, "gbuffer", pixels * gbuffer_planes * sizeof(GBufferTexel), error))
        return false;
    resolve->data = (ResolveData){.leaders = resolve->leaders.address,
                                  .radiance = resolve->radiance.address,
                                  .gbuffer = resolve->gbuffer.address,
                                  .plane_pixels = (uint32_t)pixels};
    return true;
}

void vb_resolve_screen(vb_commands *commands, const vb_target *target, const vb_geometry *geometry) {
    const uint32_t no_shader = 0;
    vb_push_constants(commands, &no_shader, sizeof no_shader);
    vb_dispatch_screen(commands, target,
                       (vb_kernel){&vb_shader_resolve_shade_comp, RESOLVE_SCREEN, .features = geometry->all_features});
    vb_end_pass(commands, "resolve");
}

void vb_resolve_lists(vb_commands *commands, const vb_target *target, const vb_geometry *geometry,
                      const vb_classify *classify, uint32_t mode) {
    for (uint32_t shader = 0; shader < geometry->shader_count; shader++) {
        vb_kernel kernel = {&vb_shader_resolve_shade_comp, mode, geometry->shader_features[shader], RESOLVE_GROUP_SIZE};
        vb_pipeline_desc pipeline = vb_kernel_pipeline(target, kernel);
        vb_push_constants(commands, &shader, sizeof shader);
        vb_dispatch_indirect(commands, &pipeline, &classify->lists, shader * sizeof(PixelList));
    }
    vb_end_pass(commands, "resolve");
}

void vb_resolve_light_gbuffer(vb_commands *commands, const vb_target *target) {
    vb_dispatch_screen(commands, target, (vb_kernel){&vb_shader_resolve_deferred_comp, .features = FEATURE_LIT});
    vb_end_pass(commands, "deferred_lighting");
}
