// What is on show: a scene, its environment and its renderer. A change that fails leaves them as they were.
#ifndef VB_VIEW_STAGE_H
#define VB_VIEW_STAGE_H

#include "cli/options.h"

typedef struct vb_stage {
    char name[256]; // the scene's file, without its folder
    vb_scene *scene;
    vb_image map;              // no pixels: the built-in daylight
    float intensity, rotation; // of the environment; degrees
    vb_device *device;         // the caller's, and set before the first configuration
    vb_renderer *renderer;
    vb_settings settings; // those that the renderer has
} vb_stage;

// Close the stage even after a failure.
bool vb_stage_open(vb_stage *stage, const vb_options *options, vb_error *error);
void vb_stage_close(vb_stage *stage);

// The first call makes the renderer.
bool vb_stage_configure(vb_stage *stage, const vb_settings *settings, vb_error *error);
// Applies `intensity` and `rotation`.
bool vb_stage_adjust_environment(vb_stage *stage, vb_error *error);

// Whether a dropped file is meant as an environment map.
bool vb_stage_is_map(const char *path);
bool vb_stage_replace_map(vb_stage *stage, const char *path, vb_error *error);
// The new scene gets the same environment and settings.
bool vb_stage_replace_scene(vb_stage *stage, const char *path, vb_error *error);

#endif
