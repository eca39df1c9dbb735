// Saving a renderer's outputs.
#ifndef VB_CLI_OUTPUTS_H
#define VB_CLI_OUTPUTS_H

#include "options.h"

// .npy and .exr get the values. .png and .jpg get a picture of them.
bool vb_cli_save_output(vb_cli_output output, const vb_image *image, const char *path, vb_error *error);

#endif
