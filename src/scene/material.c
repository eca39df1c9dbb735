// Materials and their images.
#include "scene/check.h"
#include "scene/shader.h"

#include <float.h>

// ---- Images

static bool check_image(const vb_scene *scene, const vb_image *image, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(image, "image", error))
        return false;
    if (image->channels != 4 || image->type != VB_UINT8)
        return vb_fail(error, VB_ERROR_ARGUMENT, "a texture's image must have 4 channels of 8 bits");
    return vb_check_image_size(image, error) && vb_check_count(scene->images.count + 1, "images", error);
}

uint32_t vb_scene_adopt_image(vb_scene *scene, vb_image *image, vb_error *error) {
    bool ok = check_image(scene, image, error) && vb_push(&scene->images, error, *image);
    if (!ok)
        free(image->pixels);
    image->pixels = NULL;
    return ok ? (uint32_t)scene->images.count - 1 : VB_NONE;
}

uint32_t vb_scene_add_image(vb_scene *scene, const vb_image *image, vb_error *error) {
    if (!check_image(scene, image, error))
        return VB_NONE;
    vb_image copy = *image;
    copy.pixels = vb_copy(image->pixels, (size_t)image->width * image->height, 4, error);
    return copy.pixels ? vb_scene_adopt_image(scene, &copy, error) : VB_NONE;
}

// ---- Materials

vb_material vb_material_default(void) {
    vb_material material = {.base_color = {1, 1, 1, 1},
                            .metallic = 1,
                            .roughness = 1,
                            .normal_scale = 1,
                            .occlusion_strength = 1,
                            .alpha_cutoff = 0.5f,
                            .shader = VB_NONE,
                            .offset_shader = VB_NONE,
                            .ior = 1.5f,
                            .specular = 1,
                            .specular_color = {1, 1, 1},
                            .clearcoat_normal_scale = 1,
                            .iridescence_ior = 1.3f,
                            .iridescence_thickness = {100, 400},
                            .diffuse_transmission_color = {1, 1, 1},
                            .attenuation_distance = INFINITY,
                            .attenuation_color = {1, 1, 1}};
    for (int slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++)
        material.textures[slot] = (vb_texture){.image = VB_NONE, .scale = {1, 1}};
    return material;
}

bool vb_texture_is_srgb(const vb_material *material, vb_texture_slot slot) {
    switch (slot) {
    case VB_TEXTURE_BASE_COLOR:
    case VB_TEXTURE_EMISSIVE:
    case VB_TEXTURE_SPECULAR_COLOR:
    case VB_TEXTURE_SHEEN_COLOR:
    case VB_TEXTURE_DIFFUSE_TRANSMISSION_COLOR:
        return true;
    case VB_TEXTURE_METALLIC_ROUGHNESS:
        return material->specular_glossiness;
    default:
        return false;
    }
}

typedef struct factor_range {
    const char *name;
    size_t offset, count;
    float least, greatest;
} factor_range;

#define RANGE(field, count, least, greatest) {#field, offsetof(vb_material, field), count, least, greatest}

static const factor_range factor_ranges[] = {
    RANGE(base_color, 3, 0, FLT_MAX),
    RANGE(base_color[3], 1, 0, 1),
    RANGE(metallic, 1, 0, 1),
    RANGE(roughness, 1, 0, 1),
    RANGE(emissive, 3, 0, FLT_MAX),
    RANGE(normal_scale, 1, -FLT_MAX, FLT_MAX),
    RANGE(occlusion_strength, 1, 0, 1),
    RANGE(alpha_cutoff, 1, 0, FLT_MAX),
    RANGE(ior, 1, 0, FLT_MAX),
    RANGE(specular, 1, 0, 1),
    RANGE(specular_color, 3, 0, FLT_MAX),
    RANGE(clearcoat, 1, 0, 1),
    RANGE(clearcoat_roughness, 1, 0, 1),
    RANGE(clearcoat_normal_scale, 1, -FLT_MAX, FLT_MAX),
    RANGE(sheen_color, 3, 0, 1),
    RANGE(sheen_roughness, 1, 0, 1),
    RANGE(anisotropy, 1, 0, 1),
    RANGE(anisotropy_rotation, 1, -FLT_MAX, FLT_MAX),
    RANGE(iridescence, 1, 0, 1),
    RANGE(iridescence_ior, 1, 1, FLT_MAX),
    RANGE(iridescence_thickness, 2, 0, FLT_MAX),
    RANGE(diffuse_transmission, 1, 0, 1),
    RANGE(diffuse_transmission_color, 3, 0, 1),
    RANGE(transmission, 1, 0, 1),
    RANGE(thickness, 1, 0, FLT_MAX),
    RANGE(attenuation_distance, 1, FLT_MIN, INFINITY),
    RANGE(attenuation_color, 3, 0, 1),
    RANGE(dispersion, 1, 0, FLT_MAX),
    RANGE(sway, 1, 0, FLT_MAX),
};

static float *factor_values(vb_material *material, const factor_range *range) {
    return (float *)((char *)material + range->offset);
}

void vb_material_clamp(vb_material *material) {
    for (const factor_range *range = factor_ranges; range < factor_ranges + VB_COUNT_OF(factor_ranges); range++) {
        float *values = factor_values(material, range);
        for (size_t i = 0; i < range->count; i++)
            values[i] = fminf(fmaxf(values[i], range->least), range->greatest);
    }
}

static bool check_factor(vb_material *material, const factor_range *range, vb_error *error) {
    const float *values = factor_values(material, range);
    for (size_t i = 0; i < range->count; i++)
        if (!(values[i] >= range->least && values[i] <= range->greatest))
            return vb_fail(error, VB_ERROR_ARGUMENT, "the material's %s is %g, outside %g to %g", range->name,
                           values[i], range->least, range->greatest);
    return true;
}

static bool check_texture(const vb_scene *scene, const vb_texture *texture, vb_error *error) {
    if (texture->image >= scene->images.count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no image %u", texture->image);
    if (texture->uv_set > 1)
        return vb_fail(error, VB_ERROR_ARGUMENT, "uv_set is %u, not 0 or 1", texture->uv_set);
    vb_sampler sampler = texture->sampler;
    if ((unsigned)sampler.wrap_u > VB_WRAP_MIRROR || (unsigned)sampler.wrap_v > VB_WRAP_MIRROR ||
        (unsigned)sampler.magnify > VB_FILTER_NEAREST || (unsigned)sampler.minify > VB_FILTER_NEAREST ||
        (unsigned)sampler.mip > VB_MIP_NONE)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the sampler has an unknown wrap mode or filter");
    if (vb_first_non_finite(texture->offset, 2) < 2 || vb_first_non_finite(texture->scale, 2) < 2 ||
        !isfinite(texture->rotation))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the texture transform is not finite");
    return true;
}

static bool check_material(const vb_scene *scene, vb_material *material, vb_error *error) {
    if ((unsigned)material->alpha_mode > VB_ALPHA_DITHER)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the material's alpha_mode is unknown");
    for (size_t i = 0; i < VB_COUNT_OF(factor_ranges); i++)
        if (!check_factor(material, &factor_ranges[i], error))
            return false;
    for (int slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++)
        if (material->textures[slot].image != VB_NONE && !check_texture(scene, &material->textures[slot], error))
            return vb_fail_in(error, "the material's textures[%d]", slot);
    return vb_material_take_shader(scene, material, error) &&
           vb_check_count(scene->materials.count + 1, "materials", error);
}

uint32_t vb_scene_add_material(vb_scene *scene, const vb_material *material, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(material, "material", error))
        return VB_NONE;
    vb_material copy = *material;
    if (!check_material(scene, &copy, error) || !vb_reserve(&scene->materials, 1, error))
        return VB_NONE;
    copy.name = vb_copy_name(copy.name, error);
    if (!copy.name)
        return VB_NONE;
    scene->swaying_materials |= copy.sway > 0 || copy.offset_shader != VB_NONE;
    scene->forward_materials |= copy.forward;
    scene->materials.items[scene->materials.count] = copy;
    return (uint32_t)scene->materials.count++;
}
