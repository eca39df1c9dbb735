// Encodes and saves outputs on all cores, while the renderer goes on.
#ifndef VB_CLI_WRITER_H
#define VB_CLI_WRITER_H

#include "options.h"
#include "paths.h"

#include <jansson.h>

typedef struct vb_writer vb_writer;

vb_writer *vb_cli_create_writer(vb_error *error);
// These wait while the queue is full, and fail once any file has. The image is copied; the JSON is taken.
bool vb_cli_write(vb_writer *writer, vb_cli_output output, const vb_image *image, const vb_file_path *path,
                  vb_error *error);
bool vb_cli_write_json(vb_writer *writer, json_t *json, const vb_file_path *path, vb_error *error);
// Fails if any file has.
bool vb_cli_writer_ok(vb_writer *writer, vb_error *error);
// Waits for every file, and releases the writer.
bool vb_cli_finish_writer(vb_writer *writer, vb_error *error);

#endif
