#include "annotations.h"

#include "json_file.h"

#include <math.h>
#include <stdlib.h>

bool vb_cli_read_labels(const char *path, vb_label_file *file, vb_error *error) {
    *file = (vb_label_file){.path = path, .json = vb_cli_load_json(path, error)};
    if (!file->json)
        return false;
    if (!json_is_object(file->json))
        return vb_cli_fail(error, "%s: it must map names to labels, like {\"Chair\": 1, \"Table\": 2}", path);
    file->labels = vb_cli_alloc(json_object_size(file->json), sizeof *file->labels, error);
    if (!file->labels)
        return false;
    const char *name;
    json_t *value;
    json_object_foreach(file->json, name, value) {
        double label = json_number_value(value);
        if (!json_is_number(value) || label < 0 || label >= VB_NONE || label != floor(label))
            return vb_cli_fail(error, "%s: the label of \"%.200s\" must be a whole number from 0 to %u", path, name,
                               VB_NONE - 1);
        file->labels[file->count++] = (vb_label){.name = name, .label = (uint32_t)label};
    }
    return true;
}

void vb_cli_free_labels(vb_label_file *file) {
    json_decref(file->json);
    free(file->labels);
}

void vb_cli_warn_of_unused_labels(const vb_label_file *file) {
    const char *first = NULL;
    uint32_t unused = 0;
    for (uint32_t i = 0; i < file->count; i++)
        if (!file->labels[i].matches && !unused++)
            first = file->labels[i].name;
    if (!first)
        return;
    vb_error warning;
    vb_cli_set_error(&warning,
                     "%s: %u of its names labelled nothing, starting with \"%.200s\"; --legend lists the scene's",
                     file->path, unused, first);
    vb_cli_log(VB_LOG_WARNING, warning.message);
}

json_t *vb_cli_legend(const vb_scene *scene) {
    json_t *list = json_array();
    vb_draw_info info;
    for (uint32_t draw = 0; list && vb_scene_draw_info(scene, draw, &info); draw++)
        vb_cli_json_append(&list,
                           json_pack("{si si so so si so sI}", "draw", (int)draw, "instance", (int)info.instance.index,
                                     "node", vb_cli_json_text(info.instance_name), "mesh",
                                     vb_cli_json_text(info.mesh_name), "primitive", (int)info.primitive, "material",
                                     vb_cli_json_text(info.material_name), "label", (json_int_t)info.label));
    return list;
}

static json_t *describe_matrix(const void *matrix, size_t side) {
    const double *values = matrix;
    json_t *rows = json_array();
    for (size_t i = 0; i < side; i++) {
        json_t *row = json_array();
        for (size_t j = 0; j < side; j++)
            vb_cli_json_append(&row, vb_cli_json_number(values[i * side + j]));
        vb_cli_json_append(&rows, row);
    }
    return rows;
}

json_t *vb_cli_describe_camera(const vb_camera *camera, const double *time, const vb_scene *scene,
                               const vb_settings *settings, vb_error *error) {
    vb_camera_matrices matrices;
    if (!vb_camera_get_matrices(camera, scene, settings->width, settings->height, &matrices, error))
        return NULL;
    json_t *object = json_pack("{s[ii]}", "size", (int)settings->width, (int)settings->height);
    if (camera->ortho_height > 0)
        vb_cli_json_set(&object, "ortho", json_real(camera->ortho_height));
    else
        vb_cli_json_set(&object, "intrinsics", describe_matrix(matrices.intrinsics, 3));
    vb_cli_json_set(&object, "extrinsics", describe_matrix(matrices.extrinsics, 4));
    vb_cli_json_set(&object, "near", json_real(matrices.near_plane));
    if (isfinite(matrices.far_plane))
        vb_cli_json_set(&object, "far", json_real(matrices.far_plane));
    if (camera->world)
        vb_cli_json_set(&object, "world", json_integer(camera->world));
    if (time)
        vb_cli_json_set(&object, "time", json_real(*time));
    vb_cli_json_set(&object, "opengl",
                    json_pack("{so so}", "camera_to_world", describe_matrix(matrices.camera_to_world, 4), "projection",
                              describe_matrix(matrices.projection, 4)));
    if (!object)
        vb_cli_set_error(error, "out of memory");
    return object;
}
