// Materials, their extensions, textures and variants.
#include "document.h"

#define EXTENSION "materials/0/extensions/KHR_materials_"

static const vb_material *load_material(document *doc) {
    set(doc, PRIMITIVE "material", "0");
    uint32_t material = load_primitive(doc)->material;
    return &doc->scene->materials.items[material];
}

static int texture_red(const document *doc, const vb_material *material, vb_texture_slot slot) {
    uint32_t image = material->textures[slot].image;
    return image == VB_NONE ? -1 : *(const uint8_t *)doc->scene->images.items[image].pixels;
}

static void every_factor_is_read(void **state) {
    document *doc = *state;
    add_texture(doc, 0);
    set(doc, "materials/0",
        "{'name': 'all', 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true, 'emissiveFactor': [1, 0.5, 0],"
        " 'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 0.4], 'metallicFactor': 0.01, 'roughnessFactor': "
        "0.02},"
        " 'normalTexture': {'index': 0, 'scale': -2}, 'occlusionTexture': {'index': 0, 'strength': 0.03}}");
    set(doc, EXTENSION "emissive_strength", "{'emissiveStrength': 8}");
    set(doc, EXTENSION "ior", "{'ior': 1.7}");
    set(doc, EXTENSION "specular", "{'specularFactor': 0.04, 'specularColorFactor': [2, 3, 4]}");
    set(doc, EXTENSION "clearcoat",
        "{'clearcoatFactor': 0.05, 'clearcoatRoughnessFactor': 0.06, 'clearcoatNormalTexture': {'index': 0, 'scale': "
        "3}}");
    set(doc, EXTENSION "sheen", "{'sheenColorFactor': [0.5, 0.6, 0.7], 'sheenRoughnessFactor': 0.07}");
    set(doc, EXTENSION "anisotropy", "{'anisotropyStrength': 0.08, 'anisotropyRotation': -1}");
    set(doc, EXTENSION "iridescence",
        "{'iridescenceFactor': 0.09, 'iridescenceIor': 1.8, 'iridescenceThicknessMinimum': 50, "
        "'iridescenceThicknessMaximum': 60}");
    set(doc, EXTENSION "diffuse_transmission",
        "{'diffuseTransmissionFactor': 0.11, 'diffuseTransmissionColorFactor': [0.3, 0.2, 0.1]}");
    set(doc, EXTENSION "transmission", "{'transmissionFactor': 0.12}");
    set(doc, EXTENSION "volume",
        "{'thicknessFactor': 5, 'attenuationDistance': 6, 'attenuationColor': [0.9, 0.8, 0.7]}");
    set(doc, EXTENSION "dispersion/dispersion", "0.65");

    const vb_material *m = load_material(doc);
    assert_string_equal(m->name, "all");
    assert_true(m->alpha_mode == VB_ALPHA_MASK && m->two_sided && !m->unlit && !m->specular_glossiness);
    assert_values(m->base_color, 0.1f, 0.2f, 0.3f, 0.4f);
    assert_values(m->emissive, 8, 4, 0);
    assert_values(m->specular_color, 2, 3, 4);
    assert_values(m->sheen_color, 0.5f, 0.6f, 0.7f);
    assert_values(m->iridescence_thickness, 50, 60);
    assert_values(m->diffuse_transmission_color, 0.3f, 0.2f, 0.1f);
    assert_values(m->attenuation_color, 0.9f, 0.8f, 0.7f);
    assert_values(&m->dispersion, 0.65f);
    const float fractions[] = {m->metallic,           m->roughness,
                               m->occlusion_strength, m->specular,
                               m->clearcoat,          m->clearcoat_roughness,
                               m->sheen_roughness,    m->anisotropy,
                               m->iridescence,        m->diffuse_transmission,
                               m->transmission};
    assert_values(fractions, 0.01f, 0.02f, 0.03f, 0.04f, 0.05f, 0.06f, 0.07f, 0.08f, 0.09f, 0.11f, 0.12f);
    const float others[] = {m->alpha_cutoff,        m->normal_scale,    m->ior,       m->clearcoat_normal_scale,
                            m->anisotropy_rotation, m->iridescence_ior, m->thickness, m->attenuation_distance};
    assert_values(others, 0.25f, -2, 1.7f, 3, -1, 1.8f, 5, 6);
}

static void every_texture_slot_is_read(void **state) {
    static const char *const paths[VB_TEXTURE_SLOT_COUNT] = {
        "materials/0/pbrMetallicRoughness/baseColorTexture",
        "materials/0/pbrMetallicRoughness/metallicRoughnessTexture",
        "materials/0/normalTexture",
        "materials/0/occlusionTexture",
        "materials/0/emissiveTexture",
        (EXTENSION "specular/specularTexture"),
        (EXTENSION "specular/specularColorTexture"),
        (EXTENSION "clearcoat/clearcoatTexture"),
        (EXTENSION "clearcoat/clearcoatRoughnessTexture"),
        (EXTENSION "clearcoat/clearcoatNormalTexture"),
        (EXTENSION "sheen/sheenColorTexture"),
        (EXTENSION "sheen/sheenRoughnessTexture"),
        (EXTENSION "anisotropy/anisotropyTexture"),
        (EXTENSION "iridescence/iridescenceTexture"),
        (EXTENSION "iridescence/iridescenceThicknessTexture"),
        (EXTENSION "diffuse_transmission/diffuseTransmissionTexture"),
        (EXTENSION "diffuse_transmission/diffuseTransmissionColorTexture"),
        (EXTENSION "transmission/transmissionTexture"),
        (EXTENSION "volume/thicknessTexture"),
    };
    document *doc = *state;
    add_texture(doc, 255); // unused, so the scene's image numbers differ from the file's
    for (int slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++)
        set(doc, paths[slot], "{'index': %d}", add_texture(doc, (uint8_t)slot));
    const vb_material *material = load_material(doc);
    assert_int_equal(doc->scene->images.count, VB_TEXTURE_SLOT_COUNT);
    for (int slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++)
        assert_int_equal(texture_red(doc, material, (vb_texture_slot)slot), slot);

    set(doc, EXTENSION "unlit", "{}");
    assert_true(load_material(doc)->unlit);
    assert_int_equal(doc->scene->images.count, 1);
}

static void specular_glossiness_replaces_its_fallback(void **state) {
    document *doc = *state;
    set(doc, "materials/0/pbrMetallicRoughness/baseColorTexture/index", "%d", add_texture(doc, 1));
    set(doc, EXTENSION "pbrSpecularGlossiness",
        "{'specularFactor': [0.1, 0.2, 0.3], 'glossinessFactor': 0.75, 'specularGlossinessTexture': {'index': %d}}",
        add_texture(doc, 2));
    const vb_material *material = load_material(doc);
    assert_true(material->specular_glossiness && material->roughness == 0.25f);
    assert_values(material->specular_color, 0.1f, 0.2f, 0.3f);
    assert_int_equal(texture_red(doc, material, VB_TEXTURE_BASE_COLOR), -1);
    assert_int_equal(texture_red(doc, material, VB_TEXTURE_METALLIC_ROUGHNESS), 2);
}

static void factors_out_of_range_are_clamped(void **state) {
    set(*state, "materials/0/pbrMetallicRoughness", "{'metallicFactor': 1.0000001, 'roughnessFactor': -1e300}");
    set(*state, EXTENSION "volume/attenuationDistance", "0");
    const vb_material *material = load_material(*state);
    assert_true(material->metallic == 1 && material->roughness == 0 && isinf(material->attenuation_distance));
}

static void samplers_and_transforms_are_read(void **state) {
    document *doc = *state;
    add_texture(doc, 0);
    set(doc, "materials/0/emissiveTexture",
        "{'index': 0, 'extensions': {'KHR_texture_transform': {'offset': [1, 2], 'rotation': 3, 'scale': [4, 5], "
        "'texCoord': 1}}}");
    const vb_texture *texture = &load_material(doc)->textures[VB_TEXTURE_EMISSIVE];
    assert_memory_equal(&texture->sampler, &(vb_sampler){0}, sizeof(vb_sampler));
    assert_true(texture->uv_set == 1 && texture->rotation == 3);
    assert_values(texture->offset, 1, 2);
    assert_values(texture->scale, 4, 5);

    set(doc, "textures/0/sampler", "0");
    set(doc, "samplers", "[{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728, 'minFilter': 9985}]");
    vb_sampler expected = {VB_WRAP_CLAMP, VB_WRAP_MIRROR, VB_FILTER_NEAREST, VB_FILTER_LINEAR, VB_MIP_NEAREST};
    assert_memory_equal(&load_material(doc)->textures[VB_TEXTURE_EMISSIVE].sampler, &expected, sizeof expected);
    set(doc, "samplers/0/minFilter", "9729");
    assert_int_equal(load_material(doc)->textures[VB_TEXTURE_EMISSIVE].sampler.mip, VB_MIP_NONE);
}

static void any_two_uv_sets_can_be_used(void **state) {
    document *doc = *state;
    add_texture(doc, 0);
    set(doc, PRIMITIVE "attributes/TEXCOORD_1", "%d", add_floats(doc, (const float[6]){1}, 3, "VEC2"));
    set(doc, PRIMITIVE "attributes/TEXCOORD_3", "%d", add_floats(doc, (const float[6]){3}, 3, "VEC2"));
    set(doc, "materials/0",
        "{'normalTexture': {'index': 0, 'texCoord': 3}, 'occlusionTexture': {'index': 0, 'texCoord': 1},"
        " 'emissiveTexture': {'index': 0, 'texCoord': 2}}");
    const vb_texture *textures = load_material(doc)->textures;
    const vb_primitive *primitive = &doc->scene->primitives.items[0].data;
    assert_values(primitive->uvs[textures[VB_TEXTURE_NORMAL].uv_set], 3);
    assert_values(primitive->uvs[textures[VB_TEXTURE_OCCLUSION].uv_set], 1);
    assert_int_equal(textures[VB_TEXTURE_EMISSIVE].image, VB_NONE);
    assert_non_null(strstr(doc->first_warning, "more than two UV sets"));
}

static void a_texture_takes_the_best_image_that_can_be_decoded(void **state) {
    document *doc = *state;
    add_texture(doc, 1);
    add_texture(doc, 2);
    set(doc, "materials/0/normalTexture/index", "0");
    set(doc, "extensionsRequired", "['KHR_texture_basisu']");
    set(doc, "textures/0/extensions", "{'EXT_texture_webp': {'source': 1}}");
    assert_int_equal(texture_red(doc, load_material(doc), VB_TEXTURE_NORMAL), 2);
    set(doc, "textures/0/extensions", "{'KHR_texture_basisu': {'source': 1}}");
    assert_int_equal(texture_red(doc, load_material(doc), VB_TEXTURE_NORMAL), 2);
    set(doc, "textures/0/extensions", "{'MSFT_texture_dds': {'source': 1}}");
    assert_int_equal(texture_red(doc, load_material(doc), VB_TEXTURE_NORMAL), 1);
    set(doc, "textures/0/source", "null");
    assert_refused(doc, VB_ERROR_UNSUPPORTED, "MSFT_texture_dds");
    set(doc, "textures/0", "{}");
    assert_int_equal(texture_red(doc, load_material(doc), VB_TEXTURE_NORMAL), -1);
}

static void an_ignored_extension_is_named(void **state) {
    document *doc = *state;
    set(doc, "extensionsUsed", "['KHR_materials_sheen', 'MSFT_lod']");
    load(doc);
    assert_int_equal(doc->warnings, 0);
    set(doc, "extensionsUsed", "['ACME_fur', 'KHR_materials_sheen', 'ACME_fog']");
    load(doc);
    assert_true(doc->warnings == 1 && strstr(doc->first_warning, "drawn without ACME_fur, ACME_fog, which"));
}

static void a_variant_chooses_materials(void **state) {
    document *doc = *state;
    set(doc, "materials", "[{'name': 'plain'}, {'name': 'red'}]");
    set(doc, "extensions/KHR_materials_variants/variants", "[{'name': 'day'}, {'name': 'night'}]");
    set(doc, PRIMITIVE "extensions/KHR_materials_variants/mappings", "[{'material': 1, 'variants': [1]}]");
    assert_string_equal(load_material(doc)->name, "plain");
    doc->options.variant = "night";
    assert_string_equal(load_material(doc)->name, "red");
    doc->options.variant = "day";
    assert_string_equal(load_material(doc)->name, "plain");
    doc->options.variant = "dusk";
    assert_refused(doc, VB_ERROR_ARGUMENT, "no material variant \"dusk\": the file has \"day\", \"night\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(every_factor_is_read),
        document_test(every_texture_slot_is_read),
        document_test(specular_glossiness_replaces_its_fallback),
        document_test(factors_out_of_range_are_clamped),
        document_test(samplers_and_transforms_are_read),
        document_test(any_two_uv_sets_can_be_used),
        document_test(a_texture_takes_the_best_image_that_can_be_decoded),
        document_test(an_ignored_extension_is_named),
        document_test(a_variant_chooses_materials),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
