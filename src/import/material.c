#include "import/material.h"

#include "import/json.h"
#include "import/texture.h"

#include <stdio.h>
#include <string.h>

// ---- Where each value lies in the JSON

typedef struct factor_key {
    const char *key;
    size_t offset, count;
} factor_key;

typedef struct texture_key {
    const char *key;
    vb_texture_slot slot;
    factor_key factor; // inside the reference to the texture
} texture_key;

// The keys of one JSON object. Each list ends at its first NULL key.
typedef struct layer {
    const char *name;
    factor_key factors[4];
    texture_key textures[3];
} layer;

#define FACTOR(key, field, count) {key, offsetof(vb_material, field), count}
#define TEXTURE(name, suffix) {.key = (name), .slot = VB_TEXTURE_##suffix}

static const layer unlit_layer = {
    "pbrMetallicRoughness", {FACTOR("baseColorFactor", base_color, 4)}, {TEXTURE("baseColorTexture", BASE_COLOR)}};

static const layer metallic_roughness_layer = {
    "pbrMetallicRoughness",
    {FACTOR("baseColorFactor", base_color, 4), FACTOR("metallicFactor", metallic, 1),
     FACTOR("roughnessFactor", roughness, 1)},
    {TEXTURE("baseColorTexture", BASE_COLOR), TEXTURE("metallicRoughnessTexture", METALLIC_ROUGHNESS)}};

static const layer specular_glossiness_layer = {
    "KHR_materials_pbrSpecularGlossiness",
    {FACTOR("diffuseFactor", base_color, 4), FACTOR("specularFactor", specular_color, 3),
     FACTOR("glossinessFactor", roughness, 1)},
    {TEXTURE("diffuseTexture", BASE_COLOR), TEXTURE("specularGlossinessTexture", METALLIC_ROUGHNESS)}};

static const layer core_layer = {NULL,
                                 {FACTOR("emissiveFactor", emissive, 3)},
                                 {{"normalTexture", VB_TEXTURE_NORMAL, FACTOR("scale", normal_scale, 1)},
                                  {"occlusionTexture", VB_TEXTURE_OCCLUSION, FACTOR("strength", occlusion_strength, 1)},
                                  TEXTURE("emissiveTexture", EMISSIVE)}};

// These extend the metallic-roughness model only.
static const layer extension_layers[] = {
    {.name = "KHR_materials_ior", .factors = {FACTOR("ior", ior, 1)}},
    {"KHR_materials_specular",
     {FACTOR("specularFactor", specular, 1), FACTOR("specularColorFactor", specular_color, 3)},
     {TEXTURE("specularTexture", SPECULAR), TEXTURE("specularColorTexture", SPECULAR_COLOR)}},
    {"KHR_materials_clearcoat",
     {FACTOR("clearcoatFactor", clearcoat, 1), FACTOR("clearcoatRoughnessFactor", clearcoat_roughness, 1)},
     {TEXTURE("clearcoatTexture", CLEARCOAT),
      TEXTURE("clearcoatRoughnessTexture", CLEARCOAT_ROUGHNESS),
      {"clearcoatNormalTexture", VB_TEXTURE_CLEARCOAT_NORMAL, FACTOR("scale", clearcoat_normal_scale, 1)}}},
    {"KHR_materials_sheen",
     {FACTOR("sheenColorFactor", sheen_color, 3), FACTOR("sheenRoughnessFactor", sheen_roughness, 1)},
     {TEXTURE("sheenColorTexture", SHEEN_COLOR), TEXTURE("sheenRoughnessTexture", SHEEN_ROUGHNESS)}},
    {"KHR_materials_anisotropy",
     {FACTOR("anisotropyStrength", anisotropy, 1), FACTOR("anisotropyRotation", anisotropy_rotation, 1)},
     {TEXTURE("anisotropyTexture", ANISOTROPY)}},
    {"KHR_materials_iridescence",
     {FACTOR("iridescenceFactor", iridescence, 1), FACTOR("iridescenceIor", iridescence_ior, 1),
      FACTOR("iridescenceThicknessMinimum", iridescence_thickness[0], 1),
      FACTOR("iridescenceThicknessMaximum", iridescence_thickness[1], 1)},
     {TEXTURE("iridescenceTexture", IRIDESCENCE), TEXTURE("iridescenceThicknessTexture", IRIDESCENCE_THICKNESS)}},
    {"KHR_materials_diffuse_transmission",
     {FACTOR("diffuseTransmissionFactor", diffuse_transmission, 1),
      FACTOR("diffuseTransmissionColorFactor", diffuse_transmission_color, 3)},
     {TEXTURE("diffuseTransmissionTexture", DIFFUSE_TRANSMISSION),
      TEXTURE("diffuseTransmissionColorTexture", DIFFUSE_TRANSMISSION_COLOR)}},
    {"KHR_materials_transmission",
     {FACTOR("transmissionFactor", transmission, 1)},
     {TEXTURE("transmissionTexture", TRANSMISSION)}},
    {"KHR_materials_volume",
     {FACTOR("thicknessFactor", thickness, 1), FACTOR("attenuationDistance", attenuation_distance, 1),
      FACTOR("attenuationColor", attenuation_color, 3)},
     {TEXTURE("thicknessTexture", THICKNESS)}},
    {.name = "KHR_materials_dispersion", .factors = {FACTOR("dispersion", dispersion, 1)}},
};

// ---- One material

static void read_factor(const vb_gltf *gltf, const json_t *json, factor_key factor, vb_material *material) {
    if (factor.key)
        vb_json_floats(gltf, json, factor.key, (float *)((char *)material + factor.offset), factor.count);
}

static void read_layer(const vb_gltf *gltf, const json_t *json, const layer *keys, vb_material *material) {
    for (size_t i = 0; json && i < VB_COUNT_OF(keys->factors); i++)
        read_factor(gltf, json, keys->factors[i], material);
    for (size_t i = 0; json && i < VB_COUNT_OF(keys->textures) && keys->textures[i].key; i++) {
        const texture_key *texture = &keys->textures[i];
        const json_t *reference = vb_json_object(gltf, json, texture->key);
        vb_texture_read(gltf, reference, &material->textures[texture->slot]);
        read_factor(gltf, reference, texture->factor, material);
    }
}

static void read_lit_layers(const vb_gltf *gltf, const json_t *json, vb_material *material) {
    read_layer(gltf, json, &core_layer, material);
    float strength = 1;
    vb_json_floats(gltf, vb_json_extension(gltf, json, "KHR_materials_emissive_strength"), "emissiveStrength",
                   &strength, 1);
    for (int i = 0; i < 3; i++)
        material->emissive[i] *= strength;

    const json_t *glossy = vb_json_extension(gltf, json, specular_glossiness_layer.name);
    if (glossy) {
        read_layer(gltf, glossy, &specular_glossiness_layer, material);
        material->specular_glossiness = true;
        material->metallic = 0;
        material->roughness = 1 - material->roughness;
        return;
    }
    read_layer(gltf, vb_json_object(gltf, json, metallic_roughness_layer.name), &metallic_roughness_layer, material);
    for (size_t i = 0; i < VB_COUNT_OF(extension_layers); i++)
        read_layer(gltf, vb_json_extension(gltf, json, extension_layers[i].name), &extension_layers[i], material);
    if (material->attenuation_distance <= 0) // how some exporters spell "none"
        material->attenuation_distance = INFINITY;
}

static vb_material read_material(const vb_gltf *gltf, const json_t *json) {
    static const char *const alpha_modes[] = {
        [VB_ALPHA_OPAQUE] = "OPAQUE", [VB_ALPHA_MASK] = "MASK", [VB_ALPHA_BLEND] = "BLEND", NULL};
    vb_material material = vb_material_default();
    material.name = vb_json_name(json);
    material.alpha_mode = (vb_alpha_mode)vb_json_choice(gltf, json, "alphaMode", alpha_modes);
    material.two_sided = vb_json_bool(gltf, json, "doubleSided", false);
    // Extras are any program's to fill, so anything unexpected there is no fault.
    material.sway = (float)json_real_value(json_object_get(json_object_get(json, "extras"), "visbuf_sway"));
    material.unlit = vb_json_extension(gltf, json, "KHR_materials_unlit") != NULL;
    vb_json_floats(gltf, json, "alphaCutoff", &material.alpha_cutoff, 1);
    if (material.unlit)
        read_layer(gltf, vb_json_object(gltf, json, unlit_layer.name), &unlit_layer, &material);
    else
        read_lit_layers(gltf, json, &material);
    vb_material_clamp(&material);
    return material;
}

// A primitive has two UV sets. TEXCOORD_0 and 1 keep their numbers, and a higher one takes a place that they leave.
static void assign_uv_sets(const vb_gltf *gltf, vb_material_plan *plan) {
    bool taken[2] = {false, false};
    vb_texture *first = plan->material.textures, *end = first + VB_TEXTURE_SLOT_COUNT;
    for (const vb_texture *texture = first; texture < end; texture++)
        if (texture->image != VB_NONE && texture->uv_set < 2)
            taken[texture->uv_set] = true;
    for (vb_texture *texture = first; texture < end; texture++) {
        if (texture->image == VB_NONE || texture->uv_set < 2)
            continue;
        uint32_t place = 0;
        while (place < 2 && taken[place] && plan->uv_sets[place] != texture->uv_set)
            place++;
        if (place < 2) {
            taken[place] = true;
            plan->uv_sets[place] = texture->uv_set;
            texture->uv_set = place;
        } else {
            vb_gltf_warn(gltf, VB_WARN_UV_SETS);
            *texture = vb_material_default().textures[0];
        }
    }
}

const vb_material_plan *vb_material_use(const vb_gltf *gltf, vb_materials *materials, uint32_t index) {
    if (materials->materials[index])
        return materials->materials[index];
    vb_material_plan *plan = materials->materials[index] = vb_alloc(1, sizeof *plan, gltf->error);
    if (!plan)
        return NULL;
    *plan =
        (vb_material_plan){.material = read_material(gltf, json_array_get(gltf->materials, index)), .uv_sets = {0, 1}};
    assign_uv_sets(gltf, plan);
    for (int slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++)
        if (plan->material.textures[slot].image != VB_NONE)
            materials->images[plan->material.textures[slot].image].used = true;
    return vb_gltf_ok(gltf) ? plan : NULL;
}

// ---- Variants

static bool find_variant(const vb_gltf *gltf, const char *wanted, uint32_t *index) {
    char names[512] = "";
    for (uint32_t i = 0; i < json_array_size(gltf->variants); i++) {
        const char *name = vb_json_name(json_array_get(gltf->variants, i));
        if (name && strcmp(name, wanted) == 0) {
            *index = i;
            return true;
        }
        size_t length = strlen(names);
        if (name && length + strlen(name) + sizeof ", \"\"" <= sizeof names)
            (void)snprintf(names + length, sizeof names - length, "%s\"%s\"", length ? ", " : "", name);
    }
    return vb_fail(gltf->error, VB_ERROR_ARGUMENT, "there is no material variant \"%s\": the file has %s", wanted,
                   *names ? names : "none");
}

uint32_t vb_primitive_material(const vb_gltf *gltf, const vb_materials *materials, const json_t *primitive) {
    const json_t *extension =
        materials->variant == VB_NONE ? NULL : vb_json_extension(gltf, primitive, "KHR_materials_variants");
    const json_t *mappings = vb_json_objects(gltf, extension, "mappings");
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        const json_t *mapping = json_array_get(mappings, i), *variants = vb_json_array(gltf, mapping, "variants");
        for (size_t j = 0; j < json_array_size(variants); j++)
            if (vb_json_index_at(gltf, variants, j, gltf->variants) == materials->variant)
                return vb_json_index(gltf, mapping, "material", gltf->materials);
    }
    return vb_json_index(gltf, primitive, "material", gltf->materials);
}

// ---- All of them

bool vb_materials_create(const vb_gltf *gltf, const char *variant, vb_materials *materials) {
    materials->materials = vb_alloc(json_array_size(gltf->materials), sizeof(vb_material_plan *), gltf->error);
    materials->images = vb_alloc(json_array_size(gltf->images), sizeof *materials->images, gltf->error);
    materials->variant = VB_NONE;
    return materials->materials && materials->images && (!variant || find_variant(gltf, variant, &materials->variant));
}

void vb_materials_free(const vb_gltf *gltf, vb_materials *materials) {
    for (size_t i = 0; materials->materials && i < json_array_size(gltf->materials); i++)
        free(materials->materials[i]);
    for (size_t i = 0; materials->images && i < json_array_size(gltf->images); i++) {
        vb_bytes_free(&materials->images[i].file);
        free(materials->images[i].image.pixels);
    }
    free(materials->materials);
    free(materials->images);
}

static bool add_material(const vb_gltf *gltf, const vb_image_plan *images, vb_material_plan *plan, vb_scene *scene) {
    vb_material material = plan->material;
    for (vb_texture *texture = material.textures; texture < material.textures + VB_TEXTURE_SLOT_COUNT; texture++)
        if (texture->image != VB_NONE)
            texture->image = images[texture->image].scene_index;
    plan->scene_index = vb_scene_add_material(scene, &material, gltf->error);
    return plan->scene_index != VB_NONE;
}

bool vb_materials_add(const vb_gltf *gltf, vb_materials *materials, vb_scene *scene) {
    for (size_t i = 0; i < json_array_size(gltf->images); i++) {
        vb_image_plan *plan = &materials->images[i];
        if (plan->used && (plan->scene_index = vb_scene_adopt_image(scene, &plan->image, gltf->error)) == VB_NONE)
            return vb_gltf_blame(gltf, json_array_get(gltf->images, i));
    }
    for (size_t i = 0; i < json_array_size(gltf->materials); i++)
        if (materials->materials[i] && !add_material(gltf, materials->images, materials->materials[i], scene))
            return vb_gltf_blame(gltf, json_array_get(gltf->materials, i));
    return true;
}
