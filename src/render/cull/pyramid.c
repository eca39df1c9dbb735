#include "render/cull/cull.h"

VB_SHADER(cull_pyramid_comp);

enum { GROUP_BLOCKS = 1 << (PYRAMID_GROUP_LEVELS - 1), GROUP_PIXELS = GROUP_BLOCKS * BLOCK_SIDE };

bool vb_pyramid_prepare(vb_pyramid *pyramid, vb_gpu *gpu, const vb_target *target, vb_error *error) {
    PyramidData data = {0};
    uint32_t width = VB_DIVIDE_UP(target->desc.width, GROUP_PIXELS) * GROUP_BLOCKS;
    uint32_t height = VB_DIVIDE_UP(target->desc.height, GROUP_PIXELS) * GROUP_BLOCKS;
    size_t texels = 0;
    // The last level is the first that a test can read whole.
    for (bool more = vb_has(target, OPTION_OCCLUSION); more;) {
        data.levels[data.level_count++] =
            (PyramidLevel){(uint32_t)texels, (uint32_t)texels, .width = width, .view_stride = width * height};
        texels += VB_ROUND_UP((size_t)width * height * target->desc.max_views, 4);
        more = VB_MAX(width, height) > 3 || data.level_count < PYRAMID_GROUP_LEVELS;
        width = VB_DIVIDE_UP(width, 2);
        height = VB_DIVIDE_UP(height, 2);
    }
    pyramid->coarse_texels =
        data.level_count > PYRAMID_GROUP_LEVELS ? (uint32_t)texels - data.levels[PYRAMID_GROUP_LEVELS].offset : 0;
    if (!vb_buffer_fit(gpu, &pyramid->depths, "depth_pyramid", (texels + pyramid->coarse_texels) * sizeof(float),
                       error))
        return false;
    data.depths = pyramid->depths.address;
    pyramid->data = data;
    return true;
}

PyramidData vb_pyramid_data(const vb_pyramid *pyramid, const vb_target *target) {
    PyramidData data = pyramid->data;
    for (PyramidLevel *level = &data.levels[PYRAMID_GROUP_LEVELS]; level < data.levels + data.level_count; level++)
        *(target->is_odd_frame ? &level->offset : &level->previous_offset) += pyramid->coarse_texels;
    return data;
}

void vb_pyramid_clear(vb_commands *commands, const vb_pyramid *pyramid, const vb_target *target) {
    const uint32_t nearest = 0x3F800000; // 1.0f
    size_t offset = vb_pyramid_data(pyramid, target).levels[PYRAMID_GROUP_LEVELS].offset;
    if (pyramid->coarse_texels > 0)
        vb_dispatch_fill(commands, target, &pyramid->depths, offset * sizeof(float),
                         pyramid->coarse_texels * sizeof(float), nearest);
}

void vb_pyramid_build(vb_commands *commands, const vb_target *target) {
    uint32_t block_threads = vb_has(target, OPTION_CPU_TUNING) ? 1 : 4;
    vb_pipeline_desc pipeline = vb_kernel_pipeline(
        target, (vb_kernel){&vb_shader_cull_pyramid_comp, .group_size = GROUP_BLOCKS * GROUP_BLOCKS * block_threads});
    vb_dispatch(commands, &pipeline, VB_DIVIDE_UP(target->desc.width, GROUP_PIXELS),
                VB_DIVIDE_UP(target->desc.height, GROUP_PIXELS), target->view_count);
    vb_end_pass(commands, "depth_pyramid");
}
