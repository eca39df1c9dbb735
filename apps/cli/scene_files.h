// The files that a scene reads beside its own, so that no output replaces one: chair.png is often chair.obj's texture.
#ifndef VB_CLI_SCENE_FILES_H
#define VB_CLI_SCENE_FILES_H

#include "console.h"

#include <jansson.h>

// As vb_scene_load. `*files` becomes the set of those that were read; release it with json_decref.
vb_scene *vb_cli_load_noting_files(const char *source, const vb_load_options *options, json_t **files, vb_error *error);

// Fails if `output` is one of `files`, under any name. `files` may be NULL.
bool vb_cli_check_spares_files(const char *output, const json_t *files, vb_error *error);

#endif
