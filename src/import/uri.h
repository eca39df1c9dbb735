// The data that a file refers to: inside a data URI, or in another file under the root folder.
#ifndef VB_IMPORT_URI_H
#define VB_IMPORT_URI_H

#include "import/gltf.h"

#include <limits.h>

// Fills in the scene file's folder, and the root, which is that folder if `root` is NULL.
bool vb_find_folders(vb_gltf *gltf, const char *root);

// Finds the file that a relative URI names, if it is under the root folder.
bool vb_find_file(const vb_gltf *gltf, const char *uri, char path[PATH_MAX], vb_error *error);
// Reads a file that was found so.
bool vb_read_found_file(const vb_gltf *gltf, const char *uri, const char *path, vb_bytes *bytes, vb_error *error);

// Reads what the "uri" of a buffer or image stands for. Release the bytes with vb_bytes_free.
bool vb_uri_read(const vb_gltf *gltf, const json_t *owner, vb_bytes *bytes);
bool vb_uri_is_data(const char *uri);

bool vb_bytes_start_with(vb_bytes bytes, const char *text);
bool vb_check_not_lfs_pointer(vb_bytes file, const char *name, vb_error *error);

#endif
