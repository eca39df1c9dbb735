// JSON files that the user gives, and that the program writes.
#ifndef VB_CLI_JSON_FILE_H
#define VB_CLI_JSON_FILE_H

#include "console.h"

#include <jansson.h>

// Every number is a real. Release the result with json_decref.
json_t *vb_cli_load_json(const char *path, vb_error *error);
// Whole or not at all. Takes `value`, for which NULL stands for running out of memory while building it.
bool vb_cli_save_json(const char *path, json_t *value, vb_error *error);

#endif
