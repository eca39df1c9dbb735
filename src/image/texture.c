#include "image/texture.h"

#include "base/maths.h"
#include "base/memory.h"
#include "image/block.h"

static const struct {
    vb_block_decoder *decode;
    size_t bytes;
    bool has_srgb;
} formats[] = {
    [VB_BC1] = {vb_bc1_decode, 8, true},  [VB_BC2] = {vb_bc2_decode, 16, true},  [VB_BC3] = {vb_bc3_decode, 16, true},
    [VB_BC4] = {vb_bc4_decode, 8, false}, [VB_BC5] = {vb_bc5_decode, 16, false}, [VB_BC7] = {vb_bc7_decode, 16, true},
};

size_t vb_block_bytes(vb_channel_type type) {
    return formats[type].bytes;
}

static size_t level_blocks(const vb_image *image, uint32_t level) {
    return vb_blocks_across(VB_MAX(image->width >> level, 1)) * vb_blocks_across(VB_MAX(image->height >> level, 1));
}

static bool check_levels(const vb_image *image, vb_error *error) {
    const vb_blocks *blocks = image->pixels;
    const uint32_t most = vb_mip_count(image->width, image->height);
    if (blocks->level_count < 1 || blocks->level_count > most)
        return vb_fail(error, VB_ERROR_ARGUMENT, "an image of %u x %u pixels has 1 to %u levels, not %u", image->width,
                       image->height, most, blocks->level_count);
    for (uint32_t i = 0; i < blocks->level_count; i++) {
        size_t size = level_blocks(image, i) * vb_block_bytes(image->type);
        if (!blocks->levels[i].data)
            return vb_fail(error, VB_ERROR_ARGUMENT, "level %u of the image has no data", i);
        if (blocks->levels[i].size != size)
            return vb_fail(error, VB_ERROR_ARGUMENT, "level %u of the image has %zu bytes, and its blocks take %zu", i,
                           blocks->levels[i].size, size);
    }
    return true;
}

bool vb_texture_image_check(const vb_image *image, vb_error *error) {
    if (image->channels != 4 || (image->type != VB_UINT8 && !vb_image_is_compressed(image)))
        return vb_fail(error, VB_ERROR_ARGUMENT, "a texture's image must have 4 channels of 8 bits, or of blocks");
    return vb_image_check_size(image, VB_MAX_IMAGE_SIDE, error) &&
           (image->pixels || vb_fail(error, VB_ERROR_ARGUMENT, "the image has no pixels")) &&
           (image->type == VB_UINT8 || check_levels(image, error));
}

static vb_blocks *copy_blocks(const vb_blocks *blocks, vb_error *error) {
    size_t size = sizeof *blocks;
    for (uint32_t i = 0; i < blocks->level_count; i++)
        size += blocks->levels[i].size;
    vb_blocks *copy = vb_alloc(size, 1, error);
    if (!copy)
        return NULL;
    copy->level_count = blocks->level_count;
    uint8_t *data = (uint8_t *)(copy + 1);
    for (uint32_t i = 0; i < blocks->level_count; data += blocks->levels[i++].size)
        copy->levels[i] =
            (vb_block_level){memcpy(data, blocks->levels[i].data, blocks->levels[i].size), blocks->levels[i].size};
    return copy;
}

bool vb_texture_image_copy(const vb_image *image, vb_image *copy, vb_error *error) {
    *copy = *image;
    copy->pixels = vb_image_is_compressed(image) ? copy_blocks(image->pixels, error)
                                                 : vb_copy(image->pixels, vb_image_bytes(image), 1, error);
    return copy->pixels != NULL;
}

bool vb_blocks_are_ready(const vb_image *image, bool srgb) {
    const vb_blocks *blocks = image->pixels;
    return level_blocks(image, blocks->level_count - 1) == 1 && (!srgb || formats[image->type].has_srgb);
}

void vb_blocks_decode(const vb_image *image, uint32_t level, const vb_image *decoded) {
    const vb_blocks *blocks = image->pixels;
    vb_decode_blocks(formats[image->type].decode, blocks->levels[level].data, vb_block_bytes(image->type), decoded);
}
