// Textures, their samplers and their images.
#ifndef VB_IMPORT_TEXTURE_H
#define VB_IMPORT_TEXTURE_H

#include "import/gltf.h"

// Reads a material's reference to a texture, which may be NULL. `image` and `uv_set` are left as the file has them.
void vb_texture_read(const vb_gltf *gltf, const json_t *reference, vb_texture *texture);

// Reads an image's file, and claims the memory for its pixels. `own_file` stays empty for one in a buffer view.
bool vb_texture_image_open(const vb_gltf *gltf, const json_t *json, vb_bytes *own_file);
// Releases the file. The caller frees the pixels, even if this fails.
bool vb_texture_image_decode(const vb_gltf *gltf, const json_t *json, vb_bytes *own_file, vb_image *image);

#endif
