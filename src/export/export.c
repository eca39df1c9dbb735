#include "export/document.h"
#include "scene/check.h"

bool vb_scene_export(const vb_scene *scene, const char *path, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(path, "path", error))
        return false;
    if (!vb_path_has_extension(path, ".glb"))
        return vb_fail(error, VB_ERROR_ARGUMENT, "cannot write %s: the name of a binary glTF file ends in .glb", path);
    uint32_t *mesh_numbers = vb_alloc(scene->meshes.count, sizeof *mesh_numbers, error);
    if (!mesh_numbers)
        return false;

    vb_glb glb = {.scene = scene, .error = error, .root = json_object()};
    vb_glb_set(&glb, glb.root, "asset", json_pack("{ssss}", "version", "2.0", "generator", "visbuf " VB_VERSION));
    vb_export_materials(&glb);
    vb_export_meshes(&glb, mesh_numbers);
    vb_export_nodes(&glb, mesh_numbers);
    bool saved = vb_glb_save(&glb, path);
    vb_glb_free(&glb);
    free(mesh_numbers);
    return saved;
}
