#include "scene/shader.h"

#include "base/file.h"
#include "scene/check.h"

#include <visbuf/shader.h>

#include <string.h>

static bool check_room(const vb_scene *scene, size_t size, vb_error *error) {
    if (scene->shaders.count == VB_MAX_CUSTOM_SHADERS)
        return vb_fail(error, VB_ERROR_LIMIT, "the scene is past the limit of %d shaders", VB_MAX_CUSTOM_SHADERS);
    if (size > VB_MAX_SHADER_BYTES)
        return vb_fail(error, VB_ERROR_LIMIT, "the shader is past the limit of %d bytes", VB_MAX_SHADER_BYTES);
    return true;
}

uint32_t vb_scene_add_shader(vb_scene *scene, const void *spirv, size_t size, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(spirv, "SPIR-V", error) ||
        !check_room(scene, size, error))
        return VB_NONE;
    // A last, partial word is padded, which cannot make it valid.
    vb_scene_shader shader = {.word_count = VB_DIVIDE_UP(size, sizeof(uint32_t))};
    shader.code = vb_alloc(shader.word_count, sizeof(uint32_t), error);
    if (!shader.code)
        return VB_NONE;
    memset(shader.code, 0xFF, shader.word_count * sizeof(uint32_t));
    memcpy(shader.code, spirv, size);
    if (vb_inspect_guest((vb_spirv){shader.code, shader.word_count}, &shader.traits, error) &&
        vb_push(&scene->shaders, error, shader))
        return (uint32_t)scene->shaders.count - 1;
    free(shader.code);
    return VB_NONE;
}

uint32_t vb_scene_load_shader(vb_scene *scene, const char *path, vb_error *error) {
    vb_bytes bytes;
    if (!vb_check_given(path, "path", error) || !vb_file_read(path, VB_MAX_SHADER_BYTES, &bytes, error))
        return VB_NONE;
    uint32_t shader = vb_scene_add_shader(scene, bytes.size ? (const void *)bytes.data : "", bytes.size, error);
    vb_bytes_free(&bytes);
    if (shader == VB_NONE)
        vb_error_prefix(error, "%s", path);
    return shader;
}

static bool check_kind(const vb_scene *scene, uint32_t shader, uint32_t trait, const char *header, vb_error *error) {
    if (shader == VB_NONE)
        return true;
    if (shader >= scene->shaders.count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no shader %u", shader);
    return (scene->shaders.items[shader].traits & trait) ||
           vb_fail(error, VB_ERROR_ARGUMENT, "shader %u is of the wrong kind: it must include <visbuf/%s>", shader,
                   header);
}

bool vb_material_take_shader(const vb_scene *scene, vb_material *material, vb_error *error) {
    if (!check_kind(scene, material->shader, VB_TRAIT_SURFACE, "surface.glsl", error))
        return vb_fail_in(error, "the material's shader");
    if (!check_kind(scene, material->offset_shader, VB_TRAIT_VERTEX, "offset.glsl", error))
        return vb_fail_in(error, "the material's offset_shader");
    if (vb_first_non_finite(material->parameters, VB_MATERIAL_PARAMETERS) < VB_MATERIAL_PARAMETERS)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the material's parameters are not finite");
    if (material->offset_shader == VB_NONE)
        material->offset_reach = 0;
    else if (!(material->offset_reach > 0 && isfinite(material->offset_reach)))
        return vb_fail(error, VB_ERROR_ARGUMENT,
                       "a material with an offset_shader needs a finite offset_reach above 0");
    if (material->shader == VB_NONE || !(scene->shaders.items[material->shader].traits & VB_TRAIT_DEPTH))
        return true;
    if (material->alpha_mode == VB_ALPHA_BLEND || material->transmission > 0)
        return vb_fail(error, VB_ERROR_UNSUPPORTED, "a blended or transmissive material's shader cannot write depth");
    material->forward = true;
    return true;
}
