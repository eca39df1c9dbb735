// Blocks of 4 x 4 texels: what the decoders of BC1 to BC7, UASTC and ETC1S share.
#ifndef VB_IMAGE_BLOCK_H
#define VB_IMAGE_BLOCK_H

#include "image/image.h"

#include <string.h>

enum { VB_BLOCK_SIDE = 4, VB_BLOCK_TEXELS = 16 };

// RGBA, row by row.
typedef uint8_t vb_block_texels[VB_BLOCK_TEXELS][4];
typedef void vb_block_decoder(const uint8_t *block, vb_block_texels texels);

vb_block_decoder vb_bc1_decode, vb_bc2_decode, vb_bc3_decode, vb_bc4_decode, vb_bc5_decode, vb_bc7_decode;
vb_block_decoder vb_uastc_decode_linear, vb_uastc_decode_srgb;

static inline size_t vb_blocks_across(uint32_t side) {
    return (side + (size_t)VB_BLOCK_SIDE - 1) / VB_BLOCK_SIDE;
}

// Fills an image of 4 x VB_UINT8 from blocks of `block_bytes` that cover it row by row, on all cores.
void vb_decode_blocks(vb_block_decoder *decode, const void *blocks, size_t block_bytes, const vb_image *image);

// The blue of a normal map that keeps only red and green.
uint8_t vb_normal_blue(uint8_t red, uint8_t green);

// A block of 16 bytes is one little-endian number, whose fields are taken from the lowest bit up.
typedef unsigned __int128 vb_block_bits;

static inline vb_block_bits vb_block_load(const uint8_t *block) {
    vb_block_bits bits;
    memcpy(&bits, block, sizeof bits);
    return bits;
}

// `count` is under 32.
static inline uint32_t vb_block_take(vb_block_bits *bits, unsigned count) {
    uint32_t field = (uint32_t)*bits & ((1u << count) - 1);
    *bits >>= count;
    return field;
}

// Widens a value of 4 to 8 bits to 8, by repeating its high bits.
static inline uint8_t vb_widen(uint32_t value, unsigned bits) {
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

#endif
