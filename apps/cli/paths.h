// The names of output files, and checking them before any slow work.
#ifndef VB_CLI_PATHS_H
#define VB_CLI_PATHS_H

#include "console.h"

typedef struct vb_file_path {
    char text[4096];
} vb_file_path;

// `extensions` is like ".png .exr". Case does not matter.
bool vb_cli_has_extension(const char *path, const char *extensions);
bool vb_cli_check_extension(const char *path, const char *extensions, vb_error *error);

// Whether the name has a %d or a %0Nd.
bool vb_cli_is_numbered(const char *name);
// Puts `number` in place of each of those, unless it is VB_NONE. Any other % is just a character.
bool vb_cli_number_path(const char *name, uint32_t number, vb_file_path *path, vb_error *error);

bool vb_cli_file_exists(const char *path);
// Fails unless a file can be made there.
bool vb_cli_check_writable(const char *path, vb_error *error);
// Fails if both name one file.
bool vb_cli_check_spares_input(const char *output, const char *input, vb_error *error);

#endif
