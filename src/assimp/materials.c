// Phong materials, and the physically based ones of MTL and FBX, as glTF's.
#include "assimp/convert.h"
#include "assimp/images.h"

#include <assimp/material.h>
#include <string.h>

typedef enum map { COLOR, OPACITY, NORMAL, BUMP, EMISSIVE, ROUGHNESS, METALLIC, OCCLUSION, MAP_COUNT } map;

// Where Assimp may file each map, the likeliest first.
static const enum aiTextureType map_types[MAP_COUNT][2] = {
    [COLOR] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
    [OPACITY] = {aiTextureType_OPACITY},
    [NORMAL] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA},
    [BUMP] = {aiTextureType_HEIGHT},
    [EMISSIVE] = {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
    [ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS},
    [METALLIC] = {aiTextureType_METALNESS},
    [OCCLUSION] = {aiTextureType_AMBIENT_OCCLUSION},
};

static const float PLAIN_GRAY = 0.6f, PLAIN_ROUGHNESS = 0.6f;

// aiTextureType_NONE if the material has no such map.
static enum aiTextureType find_map(const struct aiMaterial *from, map which, struct aiString *name) {
    for (size_t i = 0; i < VB_COUNT_OF(map_types[0]) && map_types[which][i] != aiTextureType_NONE; i++)
        if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(map_types[which][i], 0), name) == aiReturn_SUCCESS &&
            name->length)
            return map_types[which][i];
    return aiTextureType_NONE;
}

// Leaves the values as they are if the material has none, or they are not finite.
static bool read_floats(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, float *values,
                        unsigned count) {
    float read[5];
    unsigned found = count;
    bool ok = aiGetMaterialFloatArray(from, key, type, index, read, &found) == aiReturn_SUCCESS && found == count;
    for (unsigned i = 0; ok && i < count; i++)
        ok = isfinite(read[i]);
    if (ok)
        memcpy(values, read, count * sizeof *values);
    return ok;
}

static void read_factors(const struct aiMaterial *from, vb_material *material) {
    if (!read_floats(from, AI_MATKEY_BASE_COLOR, material->base_color, 3))
        read_floats(from, AI_MATKEY_COLOR_DIFFUSE, material->base_color, 3);
    read_floats(from, AI_MATKEY_COLOR_EMISSIVE, material->emissive, 3);
    read_floats(from, AI_MATKEY_METALLIC_FACTOR, &material->metallic, 1);
    float exponent, opacity;
    // Blinn-Phong's lobe is about that of a Beckmann width of sqrt(2 / (exponent + 2)), and roughness is its root.
    if (!read_floats(from, AI_MATKEY_ROUGHNESS_FACTOR, &material->roughness, 1) &&
        read_floats(from, AI_MATKEY_SHININESS, &exponent, 1))
        material->roughness = powf(2 / (fmaxf(exponent, 0) + 2), 0.25f);
    // Exporters disagree on which way transparency runs, and nobody models a thing that cannot be seen.
    if (read_floats(from, AI_MATKEY_OPACITY, &opacity, 1) && opacity > 0 && opacity < 1) {
        material->base_color[3] = opacity;
        material->alpha_mode = VB_ALPHA_BLEND;
    }
}

static void set_texture(const struct aiMaterial *from, map which, uint32_t image, vb_texture *texture) {
    struct aiString name;
    enum aiTextureType type = find_map(from, which, &name);
    float transform[5] = {0, 0, 1, 1, 0}; // offset, scale and rotation, with V up
    read_floats(from, AI_MATKEY_UVTRANSFORM(type, 0), transform, 5);
    int wrap = aiTextureMapMode_Wrap;
    aiGetMaterialIntegerArray(from, AI_MATKEY_MAPPINGMODE_U(type, 0), &wrap, NULL);
    texture->image = image;
    texture->sampler.wrap_u = texture->sampler.wrap_v = wrap == aiTextureMapMode_Clamp ? VB_WRAP_CLAMP : VB_WRAP_REPEAT;
    memcpy(texture->scale, &transform[2], sizeof texture->scale);
    texture->offset[0] = transform[0];
    texture->offset[1] = 1 - transform[3] - transform[1];
}

static void fill(float color[3], float value) {
    color[0] = color[1] = color[2] = value;
}

// A map takes the place of its factor, as it does in the programs that write these files.
static void read_color_maps(const struct aiMaterial *from, vb_source_images *images, vb_source_image *const *maps,
                            vb_material *material) {
    if (!maps[COLOR] && !maps[OPACITY])
        return;
    bool apart = maps[OPACITY] && maps[OPACITY] != maps[COLOR];
    uint32_t image = apart ? vb_images_pack(images, VB_PACK_COLOR_AND_OPACITY, maps[COLOR], maps[OPACITY])
                           : vb_images_add(images, maps[COLOR]);
    set_texture(from, maps[COLOR] ? COLOR : OPACITY, image, &material->textures[VB_TEXTURE_BASE_COLOR]);
    if (maps[COLOR])
        fill(material->base_color, 1);
    if (image != VB_NONE && material->alpha_mode == VB_ALPHA_OPAQUE &&
        vb_image_has_holes(&images->scene->images.items[image]))
        material->alpha_mode = VB_ALPHA_MASK;
}

static void read_maps(const struct aiMaterial *from, vb_source_images *images, vb_material *material) {
    vb_source_image *maps[MAP_COUNT];
    for (map which = 0; which < MAP_COUNT; which++) {
        struct aiString name;
        maps[which] = find_map(from, which, &name) ? vb_images_find(images, &name) : NULL;
    }
    read_color_maps(from, images, maps, material);

    vb_texture *textures = material->textures;
    // MTL has no standard word for a normal map, so many come as bump maps.
    map normal = !maps[NORMAL] && maps[BUMP] && vb_image_is_normal_map(&maps[BUMP]->image) ? BUMP : NORMAL;
    if (maps[normal])
        set_texture(from, normal, vb_images_add(images, maps[normal]), &textures[VB_TEXTURE_NORMAL]);
    if (maps[OCCLUSION])
        set_texture(from, OCCLUSION, vb_images_add(images, maps[OCCLUSION]), &textures[VB_TEXTURE_OCCLUSION]);
    if (maps[EMISSIVE]) {
        set_texture(from, EMISSIVE, vb_images_add(images, maps[EMISSIVE]), &textures[VB_TEXTURE_EMISSIVE]);
        fill(material->emissive, 1);
    }
    if (maps[ROUGHNESS] || maps[METALLIC]) {
        uint32_t image = vb_images_pack(images, VB_PACK_ROUGHNESS_AND_METALLIC, maps[ROUGHNESS], maps[METALLIC]);
        set_texture(from, maps[ROUGHNESS] ? ROUGHNESS : METALLIC, image, &textures[VB_TEXTURE_METALLIC_ROUGHNESS]);
        material->roughness = maps[ROUGHNESS] ? 1 : material->roughness;
        material->metallic = maps[METALLIC] ? 1 : material->metallic;
    }
}

static uint32_t add_material(vb_source_images *images, const struct aiMaterial *from, bool has_vertex_colors) {
    const vb_parsed *source = images->source;
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    bool made_up = !name.length || strcmp(name.data, "DefaultMaterial") == 0; // by Assimp, for a file with none
    if (!made_up && source->library_names && !source->library_missed &&
        !json_object_get(source->library_names, name.data))
        vb_log(source->context.callbacks, VB_LOG_WARNING, "%s: its material library has no \"%.200s\", so that is grey",
               source->context.path, name.data);
    vb_material material = vb_material_default();
    material.name = made_up ? NULL : name.data;
    material.two_sided = true; // these formats promise no winding
    material.metallic = 0;
    material.roughness = PLAIN_ROUGHNESS;
    fill(material.base_color, PLAIN_GRAY);
    if (!made_up)
        read_factors(from, &material);
    if (has_vertex_colors && (made_up || !vb_source_is(source, ".fbx")))
        fill(material.base_color, 1);
    read_maps(from, images, &material);
    vb_material_clamp(&material);
    return vb_gltf_ok(&source->context) ? vb_scene_add_material(images->scene, &material, source->context.error)
                                        : VB_NONE;
}

static bool want_maps(vb_source_images *images, const struct aiMaterial *from) {
    struct aiString name;
    for (map which = 0; which < MAP_COUNT; which++)
        if (find_map(from, which, &name) && !vb_images_want(images, &name))
            return false;
    return true;
}

void vb_find_maps(const vb_parsed *source) {
    for (uint32_t i = 0; i < source->parsed->mNumMaterials; i++) {
        for (map which = 0; which < MAP_COUNT; which++) {
            struct aiString name;
            char path[PATH_MAX];
            if (find_map(source->parsed->mMaterials[i], which, &name))
                (void)vb_source_find(source, name.data, path, NULL);
        }
    }
}

// Each of Assimp's materials may be needed twice: for meshes with vertex colours, and for those without.
typedef struct use {
    bool wanted, added[2];
    uint32_t index[2];
} use;

static bool convert(vb_source_images *images, use *uses, uint32_t *of_mesh) {
    const struct aiScene *parsed = images->source->parsed;
    for (uint32_t i = 0; i < parsed->mNumMeshes; i++) {
        uint32_t material = parsed->mMeshes[i]->mMaterialIndex;
        if (material >= parsed->mNumMaterials)
            return vb_fail(images->source->context.error, VB_ERROR_FORMAT, "there is no material %u", material);
        if (!uses[material].wanted && !want_maps(images, parsed->mMaterials[material]))
            return false;
        uses[material].wanted = true;
    }
    if (!vb_images_decode(images))
        return false;
    for (uint32_t i = 0; i < parsed->mNumMeshes; i++) {
        const struct aiMesh *mesh = parsed->mMeshes[i];
        use *entry = &uses[mesh->mMaterialIndex];
        bool colored = mesh->mColors[0] != NULL;
        if (!entry->added[colored])
            entry->index[colored] = add_material(images, parsed->mMaterials[mesh->mMaterialIndex], colored);
        entry->added[colored] = true;
        of_mesh[i] = entry->index[colored];
        if (of_mesh[i] == VB_NONE)
            return false;
    }
    return true;
}

bool vb_convert_materials(const vb_parsed *source, vb_scene *scene, uint32_t *of_mesh) {
    vb_source_images images = {.source = source, .scene = scene};
    use *uses = vb_alloc(source->parsed->mNumMaterials, sizeof *uses, source->context.error);
    bool ok = uses && convert(&images, uses, of_mesh);
    free(uses);
    vb_images_free(&images);
    return ok;
}
