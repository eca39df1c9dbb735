// Which files `render` writes, and which of them are still to be made. All of this comes before any slow work.
#ifndef VB_CLI_MANIFEST_H
#define VB_CLI_MANIFEST_H

#include "options.h"
#include "paths.h"
#include "scene_files.h"

// The files of each view.
typedef struct vb_file_list {
    size_t count;
    vb_output_file items[2 + VB_CLI_MAX_AOVS];
} vb_file_list;

vb_file_list vb_cli_list_files(const vb_options *options);
// Finds bad usage in the names.
bool vb_cli_check_names(const vb_options *options, vb_error *error);
// Fails if two scenes would write one file.
bool vb_cli_check_scenes_apart(const vb_options *options, vb_error *error);

// What is left to do for one scene.
typedef struct vb_manifest {
    vb_name_parts parts;
    uint32_t *views, view_count;
    bool legend;
} vb_manifest;

// Checks that the files can be written. `view_count` is 0 while it is not known. Without `scene_files`, no scene is
// read. Release `views` with free().
bool vb_cli_plan_files(const vb_options *options, const char *scene, vb_scene_files *scene_files, uint32_t view_count,
                       vb_manifest *manifest, vb_error *error);

#endif
