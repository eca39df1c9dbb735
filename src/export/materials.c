// Materials, their textures and their images. A value that is glTF's default is left out, and so is its extension.
#include "base/jobs.h"
#include "export/document.h"
#include "image/texture.h"

#include <string.h>

// ---- Images

typedef struct encoding {
    const vb_image *images;
    vb_bytes *files;
} encoding;

static bool encode_image(void *context, size_t index, vb_error *error) {
    const encoding *work = context;
    const vb_image *image = &work->images[index];
    if (!vb_image_is_compressed(image))
        return vb_png_encode(image, &work->files[index], error);
    vb_image decoded = {image->width, image->height, 4, VB_UINT8, NULL};
    if (!vb_image_allocate(&decoded, error))
        return false;
    vb_blocks_decode(image, 0, &decoded);
    bool ok = vb_png_encode(&decoded, &work->files[index], error);
    vb_image_free(&decoded);
    return ok;
}

static void export_images(vb_glb *glb) {
    size_t count = glb->scene->images.count;
    encoding work = {glb->scene->images.items, vb_glb_own(glb, vb_alloc(count, sizeof(vb_bytes), glb->error))};
    glb->failed = glb->failed || !vb_parallel_for(count, encode_image, &work, glb->error);
    for (size_t i = 0; work.files && i < count; i++) {
        vb_glb_own(glb, (void *)work.files[i].data);
        json_int_t view = vb_glb_view(glb, work.files[i], 0);
        vb_glb_append(glb, glb->root, "images", json_pack("{sIss}", "bufferView", view, "mimeType", "image/png"));
    }
}

// ---- Where each field goes

// A group is NULL for the material's own object, or a member of it, or an extension.
static const char metallic_roughness[] = "pbrMetallicRoughness", glossy[] = "KHR_materials_pbrSpecularGlossiness";
static const char specular[] = "KHR_materials_specular", clearcoat[] = "KHR_materials_clearcoat";
static const char sheen[] = "KHR_materials_sheen", anisotropy[] = "KHR_materials_anisotropy";
static const char iridescence[] = "KHR_materials_iridescence", translucency[] = "KHR_materials_diffuse_transmission";
static const char transmission[] = "KHR_materials_transmission", volume[] = "KHR_materials_volume";

typedef struct place {
    const char *group, *key;
} place;

typedef struct factor {
    place place;
    size_t offset, count;
} factor;

#define FACTOR(group, key, field, count) {{group, key}, offsetof(vb_material, field), count}

static const factor factors[] = {
    FACTOR(metallic_roughness, "baseColorFactor", base_color, 4),
    FACTOR(metallic_roughness, "metallicFactor", metallic, 1),
    FACTOR(metallic_roughness, "roughnessFactor", roughness, 1),
    FACTOR("KHR_materials_ior", "ior", ior, 1),
    FACTOR(specular, "specularFactor", specular, 1),
    FACTOR(specular, "specularColorFactor", specular_color, 3),
    FACTOR(clearcoat, "clearcoatFactor", clearcoat, 1),
    FACTOR(clearcoat, "clearcoatRoughnessFactor", clearcoat_roughness, 1),
    FACTOR(sheen, "sheenColorFactor", sheen_color, 3),
    FACTOR(sheen, "sheenRoughnessFactor", sheen_roughness, 1),
    FACTOR(anisotropy, "anisotropyStrength", anisotropy, 1),
    FACTOR(anisotropy, "anisotropyRotation", anisotropy_rotation, 1),
    FACTOR(iridescence, "iridescenceFactor", iridescence, 1),
    FACTOR(iridescence, "iridescenceIor", iridescence_ior, 1),
    FACTOR(iridescence, "iridescenceThicknessMinimum", iridescence_thickness[0], 1),
    FACTOR(iridescence, "iridescenceThicknessMaximum", iridescence_thickness[1], 1),
    FACTOR(translucency, "diffuseTransmissionFactor", diffuse_transmission, 1),
    FACTOR(translucency, "diffuseTransmissionColorFactor", diffuse_transmission_color, 3),
    FACTOR(transmission, "transmissionFactor", transmission, 1),
    FACTOR(volume, "thicknessFactor", thickness, 1),
    FACTOR(volume, "attenuationDistance", attenuation_distance, 1),
    FACTOR(volume, "attenuationColor", attenuation_color, 3),
    FACTOR("KHR_materials_dispersion", "dispersion", dispersion, 1),
};

static const place texture_places[VB_TEXTURE_SLOT_COUNT] = {
    [VB_TEXTURE_BASE_COLOR] = {metallic_roughness, "baseColorTexture"},
    [VB_TEXTURE_METALLIC_ROUGHNESS] = {metallic_roughness, "metallicRoughnessTexture"},
    [VB_TEXTURE_NORMAL] = {NULL, "normalTexture"},
    [VB_TEXTURE_OCCLUSION] = {NULL, "occlusionTexture"},
    [VB_TEXTURE_EMISSIVE] = {NULL, "emissiveTexture"},
    [VB_TEXTURE_SPECULAR] = {specular, "specularTexture"},
    [VB_TEXTURE_SPECULAR_COLOR] = {specular, "specularColorTexture"},
    [VB_TEXTURE_CLEARCOAT] = {clearcoat, "clearcoatTexture"},
    [VB_TEXTURE_CLEARCOAT_ROUGHNESS] = {clearcoat, "clearcoatRoughnessTexture"},
    [VB_TEXTURE_CLEARCOAT_NORMAL] = {clearcoat, "clearcoatNormalTexture"},
    [VB_TEXTURE_SHEEN_COLOR] = {sheen, "sheenColorTexture"},
    [VB_TEXTURE_SHEEN_ROUGHNESS] = {sheen, "sheenRoughnessTexture"},
    [VB_TEXTURE_ANISOTROPY] = {anisotropy, "anisotropyTexture"},
    [VB_TEXTURE_IRIDESCENCE] = {iridescence, "iridescenceTexture"},
    [VB_TEXTURE_IRIDESCENCE_THICKNESS] = {iridescence, "iridescenceThicknessTexture"},
    [VB_TEXTURE_DIFFUSE_TRANSMISSION] = {translucency, "diffuseTransmissionTexture"},
    [VB_TEXTURE_DIFFUSE_TRANSMISSION_COLOR] = {translucency, "diffuseTransmissionColorTexture"},
    [VB_TEXTURE_TRANSMISSION] = {transmission, "transmissionTexture"},
    [VB_TEXTURE_THICKNESS] = {volume, "thicknessTexture"},
};

static const place glossy_texture_places[] = {
    [VB_TEXTURE_BASE_COLOR] = {glossy, "diffuseTexture"},
    [VB_TEXTURE_METALLIC_ROUGHNESS] = {glossy, "specularGlossinessTexture"},
};

static void put(vb_glb *glb, json_t *material, place where, json_t *value) {
    json_t *group = material;
    if (where.group == metallic_roughness)
        group = vb_glb_child(glb, material, where.group);
    else if (where.group)
        group = vb_glb_extension(glb, material, where.group);
    vb_glb_set(glb, group, where.key, value);
}

// ---- Textures

static json_t *make_sampler(vb_sampler sampler) {
    static const int wraps[] = {[VB_WRAP_REPEAT] = 10497, [VB_WRAP_CLAMP] = 33071, [VB_WRAP_MIRROR] = 33648};
    // OpenGL's number for the nearest filter; that of the linear one is the next.
    static const int nearest[] = {[VB_MIP_NONE] = 9728, [VB_MIP_NEAREST] = 9984, [VB_MIP_LINEAR] = 9986};
    return json_pack("{sisisisi}", "wrapS", wraps[sampler.wrap_u], "wrapT", wraps[sampler.wrap_v], "magFilter",
                     nearest[VB_MIP_NONE] + (sampler.magnify == VB_FILTER_LINEAR), "minFilter",
                     nearest[sampler.mip] + (sampler.minify == VB_FILTER_LINEAR));
}

static json_t *make_texture_info(vb_glb *glb, const vb_texture *source) {
    json_int_t sampler = vb_glb_intern(glb, glb->root, "samplers", make_sampler(source->sampler));
    json_t *texture = json_pack("{sIsI}", "source", (json_int_t)source->image, "sampler", sampler);
    json_t *info = json_pack("{sI}", "index", vb_glb_intern(glb, glb->root, "textures", texture));
    if (source->uv_set)
        vb_glb_set(glb, info, "texCoord", json_integer(source->uv_set));
    if (source->offset[0] != 0 || source->offset[1] != 0 || source->rotation != 0 || source->scale[0] != 1 ||
        source->scale[1] != 1) {
        json_t *transform = vb_glb_extension(glb, info, "KHR_texture_transform");
        vb_glb_set(glb, transform, "offset", vb_glb_floats(glb, source->offset, 2));
        vb_glb_set(glb, transform, "rotation", json_real(source->rotation));
        vb_glb_set(glb, transform, "scale", vb_glb_floats(glb, source->scale, 2));
    }
    return info;
}

static void put_textures(vb_glb *glb, json_t *material, const vb_material *source) {
    for (size_t slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++) {
        if (source->textures[slot].image == VB_NONE)
            continue;
        json_t *info = make_texture_info(glb, &source->textures[slot]);
        if (slot == VB_TEXTURE_NORMAL)
            vb_glb_set(glb, info, "scale", json_real(source->normal_scale));
        else if (slot == VB_TEXTURE_CLEARCOAT_NORMAL)
            vb_glb_set(glb, info, "scale", json_real(source->clearcoat_normal_scale));
        else if (slot == VB_TEXTURE_OCCLUSION)
            vb_glb_set(glb, info, "strength", json_real(source->occlusion_strength));
        bool is_glossy = source->specular_glossiness && slot < VB_COUNT_OF(glossy_texture_places);
        put(glb, material, is_glossy ? glossy_texture_places[slot] : texture_places[slot], info);
    }
}

// ---- Factors

static float brightest(const float color[3]) {
    return fmaxf(color[0], fmaxf(color[1], color[2]));
}

static void put_factors(vb_glb *glb, json_t *material, const vb_material *source) {
    const vb_material defaults = vb_material_default();
    for (const factor *field = factors; field < factors + VB_COUNT_OF(factors); field++) {
        const char *values = (const char *)source + field->offset;
        bool replaced = field->place.group == metallic_roughness || field->place.group == specular;
        if (!(source->specular_glossiness && replaced) &&
            memcmp(values, (const char *)&defaults + field->offset, field->count * sizeof(float)) != 0)
            put(glb, material, field->place, vb_glb_floats(glb, (const float *)values, field->count));
    }
    if (source->specular_glossiness) {
        put(glb, material, (place){glossy, "diffuseFactor"}, vb_glb_floats(glb, source->base_color, 4));
        put(glb, material, (place){glossy, "specularFactor"}, vb_glb_floats(glb, source->specular_color, 3));
        put(glb, material, (place){glossy, "glossinessFactor"}, json_real(1.0 - source->roughness));
    }
}

// The factor ends at 1. A power of two takes the rest as the strength, so that their product is exact.
static void put_emission(vb_glb *glb, json_t *material, const float emissive[3]) {
    double peak = brightest(emissive), strength = peak > 1 ? exp2(ceil(log2(peak))) : 1, color[3];
    vb_store3(color, vb_scale(VB_VEC3(emissive), 1 / strength));
    if (peak > 0)
        vb_glb_set(glb, material, "emissiveFactor", vb_glb_doubles(glb, color, 3));
    if (strength > 1)
        put(glb, material, (place){"KHR_materials_emissive_strength", "emissiveStrength"}, json_real(strength));
}

static void check_ranges(vb_glb *glb, const vb_material *source, size_t index) {
    if (brightest(source->base_color) > 1 || (source->specular_glossiness && brightest(source->specular_color) > 1))
        vb_glb_fail(glb, VB_ERROR_UNSUPPORTED, "material %zu has a colour above 1, which glTF cannot hold", index);
    if (source->ior > 0 && source->ior < 1)
        vb_glb_fail(glb, VB_ERROR_UNSUPPORTED, "material %zu has an ior below 1, which glTF cannot hold", index);
}

static json_t *make_material(vb_glb *glb, const vb_material *source) {
    json_t *material = json_object();
    vb_glb_set_name(glb, material, source->name);
    put_factors(glb, material, source);
    put_emission(glb, material, source->emissive);
    put_textures(glb, material, source);
    if (source->alpha_mode != VB_ALPHA_OPAQUE)
        vb_glb_set(glb, material, "alphaMode", json_string(source->alpha_mode == VB_ALPHA_MASK ? "MASK" : "BLEND"));
    if (source->alpha_mode == VB_ALPHA_MASK)
        vb_glb_set(glb, material, "alphaCutoff", json_real(source->alpha_cutoff));
    if (source->two_sided)
        vb_glb_set(glb, material, "doubleSided", json_true());
    if (source->sway > 0)
        vb_glb_set(glb, vb_glb_child(glb, material, "extras"), "visbuf_sway", json_real(source->sway));
    if (source->unlit)
        vb_glb_extension(glb, material, "KHR_materials_unlit");
    return material;
}

void vb_export_materials(vb_glb *glb) {
    for (size_t i = 0; i < glb->scene->materials.count; i++) {
        check_ranges(glb, &glb->scene->materials.items[i], i);
        vb_glb_append(glb, glb->root, "materials", make_material(glb, &glb->scene->materials.items[i]));
    }
    if (!glb->failed)
        export_images(glb);
}
