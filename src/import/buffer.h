// Buffers and their views. Each is read or decompressed once, by the first thread that needs it.
#ifndef VB_IMPORT_BUFFER_H
#define VB_IMPORT_BUFFER_H

#include "import/gltf.h"

bool vb_buffers_create(const vb_gltf *gltf);
void vb_buffers_destroy(const vb_gltf *gltf);

// The view that `user` names as its "bufferView": exactly its byteLength, valid until the file is closed.
bool vb_view_bytes(const vb_gltf *gltf, const json_t *user, vb_bytes *bytes);

#endif
