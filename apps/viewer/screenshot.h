#ifndef VB_VIEW_SCREENSHOT_H
#define VB_VIEW_SCREENSHOT_H

#include "cli/paths.h"

// Writes visbuf-NNNN.png in the current folder, with the first number that is free, and gives its name.
bool vb_screenshot_save(const vb_image *picture, vb_file_path *path, vb_error *error);

#endif
