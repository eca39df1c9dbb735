// One of the scenes that `render` draws: loading it, on any thread, and then drawing its views.
#ifndef VB_CLI_MODEL_H
#define VB_CLI_MODEL_H

#include "annotations.h"
#include "manifest.h"
#include "views.h"
#include "writer.h"

// What all scenes share.
typedef struct vb_render_inputs {
    const vb_options *options;
    vb_view_list listed; // by --cameras
    vb_label_file labels;
    vb_image environment;
    vb_scene_files scene_files; // used by whichever thread loads a scene, one at a time
} vb_render_inputs;

// Set the first two, and zero the rest.
typedef struct vb_model {
    vb_render_inputs *inputs;
    const char *source;
    vb_manifest manifest;
    vb_scene *scene;
    vb_view_list made; // unless there is a file of cameras
} vb_model;

// Checks the names of its files, without reading it. `*wanted` tells whether any may be left to make.
bool vb_cli_plan_model(vb_model *model, bool *wanted, vb_error *error);
bool vb_cli_load_model(vb_model *model, vb_error *error);
bool vb_cli_draw_model(const vb_model *model, vb_device *device, vb_writer *writer, vb_error *error);
void vb_cli_free_model(vb_model *model);

#endif
