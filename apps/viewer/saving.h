// Saving in the current folder as visbuf-NNNN, with the first number that is free. Each call gives the name.
#ifndef VB_VIEW_SAVING_H
#define VB_VIEW_SAVING_H

#include "cli/paths.h"

bool vb_save_picture(const vb_image *picture, vb_file_path *path, vb_error *error);
bool vb_save_scene(const vb_scene *scene, vb_file_path *path, vb_error *error);

#endif
