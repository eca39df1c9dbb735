// The data that a file refers to: inside a data URI, or in another file under the root folder.
#ifndef VB_IMPORT_URI_H
#define VB_IMPORT_URI_H

#include "import/gltf.h"

// Fills in the scene file's folder, and the root, which is that folder if `root` is NULL.
bool vb_find_folders(vb_gltf *gltf, const char *root);

// Reads what the "uri" of a buffer or image stands for. Release the bytes with vb_bytes_free.
bool vb_uri_read(const vb_gltf *gltf, const json_t *owner, vb_bytes *bytes);
bool vb_uri_is_data(const char *uri);

bool vb_bytes_start_with(vb_bytes bytes, const char *text);
bool vb_check_not_lfs_pointer(vb_bytes file, const char *name, vb_error *error);

#endif
