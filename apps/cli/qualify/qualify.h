// `visbuf qualify`: whether a visibility buffer beats forward shading on this scene and device.
#ifndef VB_CLI_QUALIFY_QUALIFY_H
#define VB_CLI_QUALIFY_QUALIFY_H

#include "../options.h"

// The `check` and the `run` of its vb_command.
vb_command_step vb_cli_check_qualify, vb_cli_qualify;

#endif
