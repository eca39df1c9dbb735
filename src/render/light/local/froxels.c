#include "render/light/local/local.h"

VB_SHADER(light_local_froxels_comp);

bool vb_local_prepare(vb_local_lights *local, const vb_light_context *context, vb_error *error) {
    const vb_target_desc *picture = &context->camera->desc;
    LocalData *data = &local->data;
    data->count = local->room.lights;
    uint32_t words = VB_DIVIDE_UP(data->count, 32);
    data->group_shift = 0;
    while (words > 32u << data->group_shift)
        data->group_shift++;
    data->mask_words = VB_ROUND_UP(words, 1u << data->group_shift);
    data->tiles_wide = VB_DIVIDE_UP(picture->width, FROXEL_SIDE);
    data->tile_count = data->tiles_wide * VB_DIVIDE_UP(picture->height, FROXEL_SIDE);

    size_t views = data->count > 0 ? picture->max_views : 0;
    size_t masks = views * (data->tile_count + FROXEL_SLICES), froxels = views * data->tile_count * FROXEL_SLICES;
    size_t list_bytes = VB_ROUND_UP(local->room.listed, 32) * sizeof(Light);
    if (local->list.size != list_bytes)
        local->uploaded_version = 0;
    if (!vb_buffer_fit(context->gpu, &local->list, "lights", list_bytes, error) ||
        !vb_buffer_fit(context->gpu, &local->masks, "froxels", masks * data->mask_words * sizeof(uint32_t), error) ||
        !vb_buffer_fit(context->gpu, &local->groups, "froxels", froxels * sizeof(uint32_t), error))
        return false;
    data->masks = local->masks.address;
    data->groups = local->groups.address;
    data->lights = local->list.address;
    return true;
}

Slicing vb_local_slicing(const vb_local_lights *local, const vb_camera_frame *camera) {
    if (local->mean_range == 0)
        return (Slicing){0};
    double middle = vb_dot(vb_sub(camera->eye, vb_box_center(local->reach)), camera->back);
    double reach = vb_box_reach(local->reach, camera->back), scale = 2 * local->mean_range;
    double start = fmax(middle - reach, 0), length = fmax(middle + reach - start, scale);
    return (Slicing){.start = (float)start,
                     .inverse_scale = (float)(1 / scale),
                     .slices_per_octave = (float)((FROXEL_SLICES - 1) / log2(1 + length / scale))};
}

bool vb_local_cull(vb_commands *commands, const vb_local_lights *local, const vb_target *camera) {
    const LocalData *data = &local->data;
    if (data->count == 0)
        return false;
    vb_kernel kernel = {&vb_shader_light_local_froxels_comp, .group_size = FROXEL_SLICES};
    vb_pipeline_desc pipeline = vb_kernel_pipeline(camera, kernel);
    vb_dispatch(commands, &pipeline, data->tiles_wide, VB_DIVIDE_UP(data->tile_count + FROXEL_SLICES, data->tiles_wide),
                camera->view_count);
    return true;
}
