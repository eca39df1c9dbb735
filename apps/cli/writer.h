// Encodes and saves outputs on all cores, while the renderer goes on.
#ifndef VB_CLI_WRITER_H
#define VB_CLI_WRITER_H

#include "paths.h"

typedef struct vb_writer vb_writer;

// `file_count` is how many files will come, for the progress bar.
vb_writer *vb_cli_start_writer(uint64_t file_count, vb_error *error);
// Copies the image. Waits while the queue is full, and fails once any file has.
bool vb_cli_write(vb_writer *writer, vb_output output, const vb_image *image, const vb_file_path *path,
                  vb_error *error);
// Waits for every file, and releases the writer.
bool vb_cli_finish_writer(vb_writer *writer, vb_error *error);

#endif
