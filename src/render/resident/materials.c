// Packs materials for the shaders, and works out which features each needs.
#include "render/resident/resident.h"

#include <string.h>

bool vb_material_is_masked(const vb_material *material) {
    return material->alpha_mode != VB_ALPHA_OPAQUE;
}

uint32_t vb_material_tangent_set(const vb_material *material) {
    const vb_texture *normal_map = &material->textures[VB_TEXTURE_NORMAL];
    return normal_map->image != VB_NONE ? normal_map->uv_set : VB_NONE;
}

// Its index among the transforms: 0 for none, or VB_NONE on failure.
static uint32_t add_transform(vb_material_table *materials, const vb_texture *texture, vb_error *error) {
    const UvTransform identity = {.u_axis = {1, 0}, .v_axis = {0, 1}};
    if (materials->transforms.count == 0 && !vb_push(&materials->transforms, error, identity))
        return VB_NONE;
    if (texture->uv_set == 0 && texture->rotation == 0 && texture->offset[0] == 0 && texture->offset[1] == 0 &&
        texture->scale[0] == 1 && texture->scale[1] == 1)
        return 0;
    const size_t limit = (size_t)1 << (32 - TEXTURE_TRANSFORM_SHIFT);
    if (materials->transforms.count == limit) {
        vb_error_set(error, VB_ERROR_LIMIT, "the scene is past the limit of %zu texture transforms", limit - 1);
        return VB_NONE;
    }
    float sine = sinf(texture->rotation), cosine = cosf(texture->rotation);
    UvTransform transform = {.u_axis = {cosine * texture->scale[0], -sine * texture->scale[0]},
                             .v_axis = {sine * texture->scale[1], cosine * texture->scale[1]},
                             .offset = {texture->offset[0], texture->offset[1]},
                             .uv_set = texture->uv_set};
    return vb_push(&materials->transforms, error, transform) ? (uint32_t)materials->transforms.count - 1 : VB_NONE;
}

static bool add_material(vb_material_table *materials, vb_gpu *gpu, const vb_scene *scene, const vb_material *material,
                         vb_error *error) {
    Material record = {.alpha_cutoff = material->alpha_mode == VB_ALPHA_BLEND ? 0.5f : material->alpha_cutoff,
                       .metallic = material->metallic,
                       .roughness = material->roughness,
                       .normal_scale = material->normal_scale,
                       .occlusion_strength = material->occlusion_strength,
                       .features = material->unlit ? 0 : FEATURE_LIT};
    memcpy(record.base_color, material->base_color, sizeof record.base_color);
    memcpy(record.emissive, material->emissive, sizeof record.emissive);
    for (vb_texture_slot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        if (material->textures[slot].image == VB_NONE)
            continue;
        uint32_t binding = vb_textures_bind(&materials->textures, gpu, scene, material, slot, error);
        uint32_t transform = binding ? add_transform(materials, &material->textures[slot], error) : VB_NONE;
        if (transform == VB_NONE)
            return false;
        record.textures[slot] = binding |
                                (vb_sampler_is_smooth(material->textures[slot].sampler) ? TEXTURE_IS_SMOOTH : 0) |
                                transform << TEXTURE_TRANSFORM_SHIFT;
        record.features |= FEATURE_TEXTURES | (transform ? FEATURE_UV_MAPPING : 0) |
                           (slot == VB_TEXTURE_NORMAL ? FEATURE_NORMAL_MAP : 0);
    }
    return vb_push(&materials->records, error, record);
}

static void record_upload(vb_commands *commands, const void *context) {
    const vb_material_table *materials = context;
    vb_write(commands, &materials->record_buffer, materials->uploaded * sizeof(Material),
             &materials->records.items[materials->uploaded],
             (materials->records.count - materials->uploaded) * sizeof(Material));
    vb_write(commands, &materials->transform_buffer, 0, materials->transforms.items,
             materials->transforms.count * sizeof(UvTransform));
}

bool vb_material_table_sync(vb_material_table *materials, vb_gpu *gpu, const vb_scene *scene, vb_error *error) {
    size_t count = scene->materials.count;
    if (materials->uploaded == count)
        return true;
    while (materials->records.count < count)
        if (!add_material(materials, gpu, scene, &scene->materials.items[materials->records.count], error))
            return false;
    if (!vb_textures_upload(&materials->textures, gpu, scene, error) ||
        !vb_buffer_grow(gpu, &materials->record_buffer, "materials", count * sizeof(Material), error) ||
        !vb_buffer_grow(gpu, &materials->transform_buffer, "materials",
                        materials->transforms.count * sizeof(UvTransform), error) ||
        !vb_gpu_run(gpu, record_upload, materials, error))
        return false;
    materials->uploaded = count;
    return true;
}

void vb_material_table_free(vb_material_table *materials) {
    vb_textures_free(&materials->textures);
    free(materials->records.items);
    free(materials->transforms.items);
}
