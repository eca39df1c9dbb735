// Files of the kinds that other programs write, made with the codecs' own encoders. Release them with vb_bytes_free.
#ifndef VB_TESTS_FOREIGN_H
#define VB_TESTS_FOREIGN_H

#include "image/images.h"

#include <openexr.h>

// Every file shows the same picture. The sides are odd, so that tiles and blocks are cut off.
enum { WIDTH = 37, HEIGHT = 21 };

static inline uint8_t pattern(size_t x, size_t y, size_t channel) {
    return (uint8_t)(10 + 4 * x + 2 * y + 20 * channel);
}

static inline void fill_row(uint8_t *row, size_t y, size_t channels, size_t sample_bytes) {
    for (size_t i = 0; i < WIDTH * channels * sample_bytes; i++)
        row[i] = pattern(i / sample_bytes / channels, y, i / sample_bytes % channels);
}

typedef struct png_kind {
    int channels, bits;
    bool interlaced;
    bool palette; // one channel of indices; entry i is (i, 255 - i, 7) with alpha i
} png_kind;

// It states a gamma of 1, which a loader must ignore.
vb_bytes foreign_png(png_kind kind);
// 1, 3 or 4 channels: grey, RGB or CMYK.
vb_bytes foreign_jpeg(int channels, bool progressive);
// Lossless, with alpha.
vb_bytes foreign_webp(void);

typedef struct exr_kind {
    const char *channels; // a letter each, in alphabetical order; the nth holds the pattern's nth channel
    bool half, tiled;
    void (*describe)(exr_context_t exr); // may be NULL; adds to the header
    const vb_image *picture;             // if not NULL, its floats are stored as they are, instead of the pattern
} exr_kind;

enum { EXR_LEFT = -5, EXR_TOP = 3 };

#define assert_exr(call) assert_int_equal(call, EXR_ERR_SUCCESS)

// Its data and display windows start at EXR_LEFT and EXR_TOP. Uses the current folder.
vb_bytes foreign_exr(exr_kind kind);

#endif
