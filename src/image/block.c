#include "image/block.h"

#include "base/jobs.h"
#include "base/maths.h"

enum { BLOCKS_A_JOB = 1 << 14 };

typedef struct {
    vb_block_decoder *decode;
    const uint8_t *blocks;
    size_t block_bytes, columns, count;
    const vb_image *image;
} decoding;

static bool decode_part(void *context, size_t part, vb_error *error) {
    (void)error;
    const decoding *work = context;
    const size_t width = work->image->width, height = work->image->height;
    for (size_t i = part * BLOCKS_A_JOB, end = VB_MIN(i + BLOCKS_A_JOB, work->count); i < end; i++) {
        vb_block_texels texels;
        work->decode(work->blocks + i * work->block_bytes, texels);
        size_t x = i % work->columns * VB_BLOCK_SIDE, y = i / work->columns * VB_BLOCK_SIDE;
        for (size_t row = 0; row < VB_BLOCK_SIDE && y + row < height; row++)
            memcpy((uint8_t *)work->image->pixels + 4 * ((y + row) * width + x), &texels[row * VB_BLOCK_SIDE],
                   4 * VB_MIN(width - x, (size_t)VB_BLOCK_SIDE));
    }
    return true;
}

void vb_decode_blocks(vb_block_decoder *decode, const void *blocks, size_t block_bytes, const vb_image *image) {
    size_t columns = vb_blocks_across(image->width);
    decoding work = {decode, blocks, block_bytes, columns, columns * vb_blocks_across(image->height), image};
    vb_parallel_for(VB_DIVIDE_UP(work.count, BLOCKS_A_JOB), decode_part, &work, NULL);
}

uint8_t vb_normal_blue(uint8_t red, uint8_t green) {
    float x = (float)red / 127.5f - 1, y = (float)green / 127.5f - 1;
    return (uint8_t)(128 + 127.5f * sqrtf(VB_MAX(1 - x * x - y * y, 0)));
}
