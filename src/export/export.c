#include "export/document.h"
#include "scene/check.h"

static bool check_expressible(const vb_scene *scene, vb_error *error) {
    vb_wind usual = VB_DEFAULT_WIND, own = scene->wind;
    bool is_usual = vb_length(vb_sub(VB_VEC3(own.direction), VB_VEC3(usual.direction))) == 0 &&
                    own.strength == usual.strength && own.frequency == usual.frequency;
    return is_usual || !scene->swaying_materials ||
           vb_fail(error, VB_ERROR_UNSUPPORTED, "the scene has a wind of its own, which glTF cannot hold");
}

bool vb_scene_export(const vb_scene *scene, const char *path, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(path, "path", error))
        return false;
    if (!vb_path_has_extension(path, ".glb"))
        return vb_fail(error, VB_ERROR_ARGUMENT, "cannot write %s: the name of a binary glTF file ends in .glb", path);
    if (!vb_check_poses_are_known(scene, error) || !check_expressible(scene, error))
        return vb_fail_in(error, "cannot write %s", path);

    vb_glb glb = {.scene = scene, .error = error, .root = json_object(), .styled = json_object(), .top = VB_NONE};
    vb_glb_set(&glb, glb.root, "asset", json_pack("{ssss}", "version", "2.0", "generator", "visbuf " VB_VERSION));
    glb.images = vb_glb_own(&glb, vb_alloc(scene->images.count, sizeof *glb.images, error));
    glb.materials = vb_glb_own(&glb, vb_alloc(scene->materials.count, sizeof *glb.materials, error));
    glb.meshes = vb_glb_own(&glb, vb_alloc(scene->meshes.count, sizeof *glb.meshes, error));
    static void (*const parts[])(vb_glb *) = {vb_export_materials, vb_export_meshes, vb_export_placed};
    for (size_t i = 0; i < VB_COUNT_OF(parts) && !glb.failed; i++)
        parts[i](&glb);
    bool saved = vb_glb_save(&glb, path);
    vb_glb_free(&glb);
    return saved;
}
