#include "import/layers.h"

#include "base/error.h"

#include <string.h>

#define FACTOR(key, field, count) {key, offsetof(vb_material, field), count}
#define TEXTURE(name, suffix) {.key = (name), .slot = VB_TEXTURE_##suffix}

static const vb_layer unlit_layer = {
    "pbrMetallicRoughness", {FACTOR("baseColorFactor", base_color, 4)}, {TEXTURE("baseColorTexture", BASE_COLOR)}};

static const vb_layer metallic_roughness_layer = {
    "pbrMetallicRoughness",
    {FACTOR("baseColorFactor", base_color, 4), FACTOR("metallicFactor", metallic, 1),
     FACTOR("roughnessFactor", roughness, 1)},
    {TEXTURE("baseColorTexture", BASE_COLOR), TEXTURE("metallicRoughnessTexture", METALLIC_ROUGHNESS)}};

static const vb_layer specular_glossiness_layer = {
    VB_GLOSSY,
    {FACTOR("diffuseFactor", base_color, 4), FACTOR("specularFactor", specular_color, 3),
     FACTOR("glossinessFactor", roughness, 1)},
    {TEXTURE("diffuseTexture", BASE_COLOR), TEXTURE("specularGlossinessTexture", METALLIC_ROUGHNESS)}};

static const vb_layer core_layer = {
    NULL,
    {FACTOR("emissiveFactor", emissive, 3)},
    {{"normalTexture", VB_TEXTURE_NORMAL, FACTOR("scale", normal_scale, 1)},
     {"occlusionTexture", VB_TEXTURE_OCCLUSION, FACTOR("strength", occlusion_strength, 1)},
     TEXTURE("emissiveTexture", EMISSIVE)}};

// These extend the metallic-roughness model only.
static const vb_layer extension_layers[] = {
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

const vb_layer *vb_material_layer(const vb_material *material, size_t index) {
    if (material->unlit)
        return index == 0 ? &unlit_layer : NULL;
    if (index < 2)
        return index == 0                      ? &core_layer
               : material->specular_glossiness ? &specular_glossiness_layer
                                               : &metallic_roughness_layer;
    return !material->specular_glossiness && index - 2 < VB_COUNT_OF(extension_layers) ? &extension_layers[index - 2]
                                                                                       : NULL;
}

bool vb_layer_is_extension(const vb_layer *layer) {
    return layer->name && strncmp(layer->name, "KHR_", strlen("KHR_")) == 0;
}
