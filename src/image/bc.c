// BC1 to BC5, which the Khronos Data Format Specification has as S3TC and RGTC.
#include "image/block.h"

#include "image/bytes.h"

enum { HALF = 8 }; // bytes: a block is one or two halves, each of a colour or of one channel

// The value `step` of `steps` along the way from `first` to `last`, which run up to `top`, in 8 bits.
static uint8_t between(uint32_t first, uint32_t last, uint32_t top, uint32_t step, uint32_t steps) {
    return (uint8_t)((255 * (first * (steps - step) + last * step) + top * steps / 2) / (top * steps));
}

static void decode_color(const uint8_t *half, bool may_have_holes, vb_block_texels texels) {
    static const uint32_t shifts[] = {11, 5, 0}, tops[] = {31, 63, 31};
    const uint32_t ends[] = {vb_u16(half), vb_u16(half + 2)};
    const bool holes = may_have_holes && ends[0] <= ends[1];
    uint8_t palette[4][4] = {{[3] = 255}, {[3] = 255}, {[3] = 255}, {[3] = holes ? 0 : 255}};
    for (int c = 0; c < 3; c++) {
        uint32_t first = ends[0] >> shifts[c] & tops[c], last = ends[1] >> shifts[c] & tops[c];
        palette[0][c] = between(first, last, tops[c], 0, 1);
        palette[1][c] = between(first, last, tops[c], 1, 1);
        palette[2][c] = between(first, last, tops[c], 1, holes ? 2 : 3);
        palette[3][c] = holes ? 0 : between(first, last, tops[c], 2, 3);
    }
    for (uint32_t i = 0, codes = vb_u32(half + 4); i < VB_BLOCK_TEXELS; i++, codes >>= 2)
        memcpy(texels[i], palette[codes & 3], 4);
}

static void decode_channel(const uint8_t *half, int channel, vb_block_texels texels) {
    uint8_t palette[8] = {half[0], half[1], [7] = 255};
    const uint32_t steps = half[0] > half[1] ? 7 : 5;
    for (uint32_t step = 1; step < steps; step++)
        palette[step + 1] = between(half[0], half[1], 255, step, steps);
    uint64_t codes = vb_u64(half) >> 16;
    for (int i = 0; i < VB_BLOCK_TEXELS; i++, codes >>= 3)
        texels[i][channel] = palette[codes & 7];
}

void vb_bc1_decode(const uint8_t *block, vb_block_texels texels) {
    decode_color(block, true, texels);
}

void vb_bc2_decode(const uint8_t *block, vb_block_texels texels) {
    decode_color(block + HALF, false, texels);
    for (int i = 0; i < VB_BLOCK_TEXELS; i++)
        texels[i][3] = vb_widen(vb_u64(block) >> 4 * i & 15, 4);
}

void vb_bc3_decode(const uint8_t *block, vb_block_texels texels) {
    decode_color(block + HALF, false, texels);
    decode_channel(block, 3, texels);
}

void vb_bc4_decode(const uint8_t *block, vb_block_texels texels) {
    decode_channel(block, 0, texels);
    for (int i = 0; i < VB_BLOCK_TEXELS; i++) {
        texels[i][1] = texels[i][2] = texels[i][0];
        texels[i][3] = 255;
    }
}

void vb_bc5_decode(const uint8_t *block, vb_block_texels texels) {
    decode_channel(block, 0, texels);
    decode_channel(block + HALF, 1, texels);
    for (int i = 0; i < VB_BLOCK_TEXELS; i++) {
        texels[i][2] = vb_normal_blue(texels[i][0], texels[i][1]);
        texels[i][3] = 255;
    }
}
