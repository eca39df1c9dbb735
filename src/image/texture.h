// A scene's images, which are 4 x VB_UINT8 or block-compressed.
#ifndef VB_IMAGE_TEXTURE_H
#define VB_IMAGE_TEXTURE_H

#include "image/image.h"

static inline bool vb_image_is_compressed(const vb_image *image) {
    return image->type >= VB_BC1 && image->type <= VB_BC7;
}

// Checks the type, the size, and a compressed image's levels.
bool vb_texture_image_check(const vb_image *image, vb_error *error);
// The copy's pixels are one allocation, so vb_image_free releases either kind.
bool vb_texture_image_copy(const vb_image *image, vb_image *copy, vb_error *error);

// ---- Compressed images only. Their `pixels` is a vb_blocks, which has each level's place and size.

// The bytes of one block of 4 x 4 texels.
size_t vb_block_bytes(vb_channel_type type);
// Whether a device with the format can sample it as it is: its levels go down to one block, and its format has the
// colour space. If not, vb_mip_chain_build decodes it.
bool vb_blocks_are_ready(const vb_image *image, bool srgb);
// Decodes a level into an image of 4 x VB_UINT8 that has the level's size.
void vb_blocks_decode(const vb_image *image, uint32_t level, const vb_image *decoded);

#endif
