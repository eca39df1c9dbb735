// What goes with a dataset's pictures: labels in, and the legend and the cameras out.
#ifndef VB_CLI_ANNOTATIONS_H
#define VB_CLI_ANNOTATIONS_H

#include "report.h"

typedef struct vb_label_file {
    const char *path;
    json_t *json; // owns the names
    vb_label *labels;
    uint32_t count;
} vb_label_file;

// Release it even after a failure.
bool vb_cli_read_labels(const char *path, vb_label_file *file, vb_error *error);
void vb_cli_free_labels(vb_label_file *file);
// Warns of names that the scene last labelled does not have.
void vb_cli_warn_of_unused_labels(const vb_label_file *file);

// NULL if memory runs out.
json_t *vb_cli_legend(const vb_scene *scene);
// `time` may be NULL. The result is also an entry for the file of --cameras.
json_t *vb_cli_describe_camera(const vb_camera *camera, const double *time, const vb_scene *scene,
                               const vb_settings *settings, vb_error *error);

#endif
