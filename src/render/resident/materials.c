// Packs materials for the shaders, and works out which features each needs.
#include "render/resident/resident.h"

#include <string.h>

_Static_assert(MATERIAL_PARAMETERS == VB_MATERIAL_PARAMETERS, "a record holds all of a material's parameters");

bool vb_material_is_masked(const vb_material *material) {
    return material->alpha_mode != VB_ALPHA_OPAQUE;
}

// The layers that read each texture.
static const uint32_t slot_layers[TEXTURE_SLOTS] = {
    [TEXTURE_SPECULAR] = FEATURE_SPECULAR,
    [TEXTURE_SPECULAR_COLOR] = FEATURE_SPECULAR,
    [TEXTURE_CLEARCOAT] = FEATURE_CLEARCOAT,
    [TEXTURE_CLEARCOAT_ROUGHNESS] = FEATURE_CLEARCOAT,
    [TEXTURE_CLEARCOAT_NORMAL] = FEATURE_CLEARCOAT,
    [TEXTURE_SHEEN_COLOR] = FEATURE_SHEEN,
    [TEXTURE_SHEEN_ROUGHNESS] = FEATURE_SHEEN,
    [TEXTURE_ANISOTROPY] = FEATURE_ANISOTROPY,
    [TEXTURE_IRIDESCENCE] = FEATURE_IRIDESCENCE,
    [TEXTURE_IRIDESCENCE_THICKNESS] = FEATURE_IRIDESCENCE,
    [TEXTURE_DIFFUSE_TRANSMISSION] = FEATURE_DIFFUSE_TRANSMISSION,
    [TEXTURE_DIFFUSE_TRANSMISSION_COLOR] = FEATURE_DIFFUSE_TRANSMISSION,
    [TEXTURE_TRANSMISSION] = FEATURE_TRANSMISSION,
    [TEXTURE_THICKNESS] = FEATURE_TRANSMISSION | FEATURE_DIFFUSE_TRANSMISSION,
};

static bool has_texture(const vb_material *material, vb_texture_slot slot) {
    return material->textures[slot].image != VB_NONE;
}

static bool is_grey(const float color[3], float level) {
    return color[0] == level && color[1] == level && color[2] == level;
}

// Those that change how the material looks.
static uint32_t layers_of(const vb_material *material) {
    if (material->unlit)
        return 0;
    bool specular = material->ior != 1.5f || material->specular != 1 || !is_grey(material->specular_color, 1) ||
                    has_texture(material, VB_TEXTURE_SPECULAR) || has_texture(material, VB_TEXTURE_SPECULAR_COLOR);
    uint32_t reflectance = specular ? FEATURE_SPECULAR : 0;
    return (material->specular_glossiness ? FEATURE_SPECULAR_GLOSSINESS : reflectance) |
           (material->clearcoat > 0 ? FEATURE_CLEARCOAT : 0) | (is_grey(material->sheen_color, 0) ? 0 : FEATURE_SHEEN) |
           (material->anisotropy > 0 ? FEATURE_ANISOTROPY : 0) | (material->iridescence > 0 ? FEATURE_IRIDESCENCE : 0) |
           (material->diffuse_transmission > 0 ? FEATURE_DIFFUSE_TRANSMISSION : 0) |
           (material->transmission > 0 ? FEATURE_TRANSMISSION : 0);
}

// The boundary of a volume has an outside alone: KHR_materials_volume.
bool vb_material_is_two_sided(const vb_material *material) {
    bool transmits = layers_of(material) & (FEATURE_TRANSMISSION | FEATURE_DIFFUSE_TRANSMISSION);
    return material->two_sided && !(transmits && material->thickness > 0);
}

static bool reads_texture(const vb_material *material, vb_texture_slot slot) {
    return has_texture(material, slot) && (material->shader != VB_NONE || material->offset_shader != VB_NONE ||
                                           !slot_layers[slot] || (slot_layers[slot] & layers_of(material)));
}

uint32_t vb_material_tangent_set(const vb_material *material) {
    static const vb_texture_slot slots[] = {VB_TEXTURE_NORMAL, VB_TEXTURE_CLEARCOAT_NORMAL, VB_TEXTURE_ANISOTROPY};
    for (size_t i = 0; i < VB_COUNT_OF(slots); i++)
        if (reads_texture(material, slots[i]))
            return material->textures[slots[i]].uv_set;
    return (layers_of(material) & FEATURE_ANISOTROPY) || material->shader != VB_NONE ? 0 : VB_NONE;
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

// A blended material's is for its shadow.
static float cutoff_of(const vb_material *material) {
    if (material->alpha_mode == VB_ALPHA_DITHER)
        return -1;
    return material->alpha_mode == VB_ALPHA_BLEND ? 0.5f : material->alpha_cutoff;
}

static Material factors_of(const vb_material *material) {
    Material record = {
        .alpha_cutoff = cutoff_of(material),
        .metallic = material->metallic,
        .roughness = material->roughness,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
        .features = (material->unlit ? 0 : FEATURE_LIT) | layers_of(material) |
                    (vb_material_tangent_set(material) != VB_NONE ? FEATURE_NORMAL_MAP : 0),
        .specular = material->specular,
        .clearcoat = material->clearcoat,
        .clearcoat_roughness = material->clearcoat_roughness,
        .clearcoat_normal_scale = material->clearcoat_normal_scale,
        .anisotropy = material->anisotropy,
        .anisotropy_direction = {cosf(material->anisotropy_rotation), sinf(material->anisotropy_rotation)},
        .sheen_roughness = material->sheen_roughness,
        .iridescence = material->iridescence,
        .iridescence_ior = material->iridescence_ior,
        .iridescence_thickness = {material->iridescence_thickness[0], material->iridescence_thickness[1]},
        .diffuse_transmission = material->diffuse_transmission,
        .transmission = material->transmission,
        .thickness = material->thickness,
        .dispersion = material->dispersion,
        .offset_number = material->offset_shader != VB_NONE ? material->offset_shader + 1 : 0,
        .offset_reach = material->offset_reach,
        .inverse_ior = material->ior > 0 ? 1 / material->ior : 0};
    memcpy(record.base_color, material->base_color, sizeof record.base_color);
    memcpy(record.parameters, material->parameters, sizeof record.parameters);
    memcpy(record.emissive, material->emissive, sizeof record.emissive);
    memcpy(record.sheen_color, material->sheen_color, sizeof record.sheen_color);
    memcpy(record.diffuse_transmission_color, material->diffuse_transmission_color, sizeof(vec3));
    for (int i = 0; i < 3; i++)
        record.absorption[i] =
            fminf(-logf(fmaxf(material->attenuation_color[i], 1e-30f)) / material->attenuation_distance, 1e30f);
    double amplitude = material->specular_glossiness ? 1 : (material->ior - 1.0) / (material->ior + 1.0);
    vb_store3(record.reflectance, vb_scale(VB_VEC3(material->specular_color), amplitude * amplitude));
    return record;
}

static bool add_shader(vb_custom *custom, const vb_device_info *device, const vb_material *material, Material *record,
                       vb_error *error) {
    vb_shader_set shader = (vb_shader_set)1 << material->shader;
    record->features |= vb_custom_features(vb_custom_traits(custom, shader), material->shader + 1);
    if ((record->features & FEATURE_DEPTH_OFFSET) && !device->graphics)
        return vb_fail(error, VB_ERROR_UNSUPPORTED,
                       "the shader of material \"%s\" writes depth, which needs a hardware rasteriser, and %s has none",
                       material->name, device->name);
    bool transparent = material->alpha_mode == VB_ALPHA_BLEND || (record->features & FEATURE_TRANSMISSION);
    *(transparent ? &custom->transparent : &custom->opaque) |= shader;
    return true;
}

static bool add_material(vb_material_table *materials, vb_gpu *gpu, const vb_scene *scene, const vb_material *material,
                         vb_error *error) {
    Material record = factors_of(material);
    if (material->shader != VB_NONE && !add_shader(&materials->custom, &gpu->device->info, material, &record, error))
        return false;
    if (material->offset_shader != VB_NONE)
        materials->custom.offsets |= (vb_shader_set)1 << material->offset_shader;
    for (vb_texture_slot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        if (!reads_texture(material, slot))
            continue;
        uint32_t binding = vb_textures_bind(&materials->textures, gpu, scene, material, slot, error);
        uint32_t transform = binding ? add_transform(materials, &material->textures[slot], error) : VB_NONE;
        if (transform == VB_NONE)
            return false;
        record.textures[slot] = binding |
                                (vb_sampler_is_smooth(material->textures[slot].sampler) ? TEXTURE_IS_SMOOTH : 0) |
                                transform << TEXTURE_TRANSFORM_SHIFT;
        record.features |= FEATURE_TEXTURES | (transform ? FEATURE_UV_MAPPING : 0);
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
    materials->custom.scene = scene;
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
    vb_custom_free(&materials->custom);
    free(materials->records.items);
    free(materials->transforms.items);
}
