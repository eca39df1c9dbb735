// The data that a file refers to: inside a data URI, or in another file under the root folder.
#ifndef VB_IMPORT_URI_H
#define VB_IMPORT_URI_H

#include "import/gltf.h"

// Reads what the "uri" of a buffer or image stands for. Release the bytes with vb_bytes_free.
bool vb_uri_read(const vb_gltf *gltf, const json_t *owner, vb_bytes *bytes);
bool vb_uri_is_data(const char *uri);

#endif
