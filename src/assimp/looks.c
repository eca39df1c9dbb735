#include "assimp/parsed.h"

#include "scene/check.h"

#include <assimp/cimport.h>
#include <string.h>

static const enum aiTextureType map_types[VB_MAP_COUNT][2] = {
    [VB_MAP_COLOR] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
    [VB_MAP_OPACITY] = {aiTextureType_OPACITY},
    [VB_MAP_BUMP] = {aiTextureType_NORMALS, aiTextureType_HEIGHT}, // COLLADA's bump maps come as the first
    [VB_MAP_EMISSIVE] = {aiTextureType_EMISSIVE},
};

// Leaves the values as they are if the material has none, or they are not finite.
static bool read_floats(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, float *values,
                        unsigned count) {
    float read[5];
    unsigned found = count;
    bool ok = aiGetMaterialFloatArray(from, key, type, index, read, &found) == aiReturn_SUCCESS && found == count &&
              vb_first_non_finite(read, count) == count;
    if (ok)
        memcpy(values, read, count * sizeof *values);
    return ok;
}

static int read_integer(const struct aiMaterial *from, const char *key, unsigned type, unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(from, key, type, index, &value, NULL);
    return value;
}

static vb_wrap wrap_of(int mode) {
    return mode == aiTextureMapMode_Wrap     ? VB_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? VB_WRAP_MIRROR
                                             : VB_WRAP_CLAMP;
}

static bool read_map(const vb_parsed *parsed, const struct aiMaterial *from, enum aiTextureType type, vb_look *look,
                     vb_map_kind kind, uint32_t uv_sets[2]) {
    struct aiString name;
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS || !name.length)
        return true;
    vb_map *map = vb_look_set_map(look, kind, "", name.data, parsed->job->error);
    if (!map)
        return false;
    const struct aiTexture *embedded = aiGetEmbeddedTexture(parsed->scene, name.data);
    if (embedded) // a file has no height, and its width counts bytes
        map->embedded = (vb_bytes){(const uint8_t *)embedded->pcData, embedded->mWidth};
    float transform[5] = {0, 0, 1, 1, 0}; // offset, scale and rotation
    read_floats(from, AI_MATKEY_UVTRANSFORM(type, 0), transform, 5);
    vb_map_transform(map, transform + 2, transform[4] * (parsed->format == VB_3DS ? 1 : (float)(VB_PI / 180)),
                     transform);
    map->texture.sampler.wrap_u = wrap_of(read_integer(from, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map->texture.sampler.wrap_v = wrap_of(read_integer(from, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    vb_map_choose_uvs(parsed->job, map, (uint32_t)read_integer(from, AI_MATKEY_UVWSRC(type, 0)), uv_sets);
    return true;
}

static bool add_look(const vb_parsed *parsed, const struct aiMaterial *from, uint32_t uv_sets[2]) {
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    bool made_up = strcmp(name.data, "DefaultMaterial") == 0 || strcmp(name.data, "%%%DEFAULT") == 0; // by Assimp
    vb_look *look = vb_look_add(parsed->job, made_up ? NULL : name.data);
    uv_sets[0] = uv_sets[1] = VB_NONE;
    if (!look || made_up)
        return look != NULL;
    float value;
    read_floats(from, AI_MATKEY_COLOR_DIFFUSE, look->material.base_color, 3);
    read_floats(from, AI_MATKEY_COLOR_EMISSIVE, look->material.emissive, 3);
    if (read_floats(from, AI_MATKEY_SHININESS, &value, 1))
        vb_look_set_shininess(look, value);
    if (read_floats(from, AI_MATKEY_OPACITY, &value, 1))
        vb_look_set_opacity(look, value);
    for (vb_map_kind kind = 0; kind < VB_MAP_COUNT; kind++)
        for (const enum aiTextureType *type = map_types[kind]; type < map_types[kind] + 2 && *type; type++)
            if (!look->maps[kind].name && !read_map(parsed, from, *type, look, kind, uv_sets))
                return false;
    return true;
}

bool vb_parsed_looks(vb_parsed *parsed) {
    const struct aiScene *scene = parsed->scene;
    vb_conversion *job = parsed->job;
    if (!(parsed->uv_sets = vb_alloc(scene->mNumMaterials, sizeof *parsed->uv_sets, job->error)))
        return false;
    for (uint32_t i = 0; i < scene->mNumMaterials; i++)
        if (!add_look(parsed, scene->mMaterials[i], parsed->uv_sets[i]))
            return false;
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i]->mMaterialIndex >= scene->mNumMaterials)
            return vb_malformed(job, "there is no material %u", scene->mMeshes[i]->mMaterialIndex);
        job->looks.items[vb_look_of(scene->mMeshes[i])].used = true;
    }
    return true;
}
