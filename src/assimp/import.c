#include "assimp/import.h"

#include "assimp/convert.h"
#include "scene/check.h"

bool vb_assimp_reads(const char *path) {
    static const char *const extensions[] = {".obj", ".ply", ".stl", ".fbx"};
    for (size_t i = 0; i < VB_COUNT_OF(extensions); i++)
        if (vb_path_has_extension(path, extensions[i]))
            return true;
    return false;
}

static bool fill_scene(const vb_parsed *source, const char *variant, vb_scene *scene) {
    const vb_gltf *context = &source->context;
    if (variant)
        return vb_fail(context->error, VB_ERROR_ARGUMENT, "only a glTF file can have material variants");
    if (source->parsed->mNumAnimations)
        vb_log(context->callbacks, VB_LOG_WARNING, "%s: its animation is left out; convert it to glTF to keep that",
               context->path);
    uint32_t *materials = vb_alloc(source->parsed->mNumMeshes, sizeof *materials, context->error);
    bool ok = materials && vb_convert_materials(source, scene, materials) &&
              vb_convert_nodes(source, materials, scene) && vb_check_all_sizes(scene, context->error);
    free(materials);
    // Assimp takes any text for an OBJ file with nothing in it.
    return ok ? scene->draws.count || vb_fail(context->error, VB_ERROR_FORMAT, "it has no faces, lines or points")
              : vb_gltf_blame(context, NULL);
}

vb_scene *vb_assimp_import(const char *path, const vb_load_options *options, vb_error *error) {
    vb_load_options chosen = options ? *options : (vb_load_options){0};
    vb_error failure = {0};
    vb_parsed source = {0};
    vb_scene *scene = vb_source_open(&source, path, &chosen, &failure) ? vb_scene_create(&failure) : NULL;
    bool ok = scene && (fill_scene(&source, chosen.variant, scene) || vb_fail_in(&failure, "%s", path));
    vb_source_close(&source);
    if (ok)
        return scene;
    vb_scene_destroy(scene);
    if (error)
        *error = failure;
    return NULL;
}

bool vb_assimp_list_files(const char *path, const vb_load_options *options, vb_file_visitor *visit, void *user,
                          vb_error *error) {
    vb_error failure = {0};
    vb_parsed source = {.visit = visit, .visit_user = user};
    bool ok = vb_source_open(&source, path, options, &failure);
    if (ok && source.parsed)
        vb_find_maps(&source);
    vb_source_close(&source);
    if (!ok && error)
        *error = failure;
    return ok;
}
