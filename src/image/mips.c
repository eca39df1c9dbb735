// Each level is the area average of the one before, so every texel of an odd-sized level has the same say.
#include "image/texture.h"

#include "base/jobs.h"
#include "base/maths.h"

#include <string.h>

// 14 bits of linear light put five table entries in the smallest sRGB step.
enum { LINEAR_ONE = 0xFFFF, ENCODE_SHIFT = 2, ENCODE_ENTRIES = (LINEAR_ONE >> ENCODE_SHIFT) + 1 };
enum { BAND_BYTES = 1 << 20 }; // what one job reads: enough to be worth a thread

typedef struct {
    uint16_t decode[256];
    uint8_t encode[ENCODE_ENTRIES];
} srgb_tables;

typedef struct {
    size_t width, height;
    uint8_t *texels;
} level;

static size_t level_bytes(level of) {
    return of.width * of.height * 4;
}

static level next_level(level of) {
    return (level){VB_MAX(of.width / 2, 1), VB_MAX(of.height / 2, 1), of.texels + level_bytes(of)};
}

static bool is_last(level of) {
    return of.width == 1 && of.height == 1;
}

uint32_t vb_mip_count(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    for (uint32_t side = VB_MAX(width, height); side > 1; side /= 2)
        count++;
    return count;
}

size_t vb_mip_chain_bytes(uint32_t width, uint32_t height) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < vb_mip_count(width, height); i++)
        bytes += level_bytes((level){VB_MAX(width >> i, 1), VB_MAX(height >> i, 1), NULL});
    return bytes;
}

static void fill_tables(srgb_tables *tables) {
    size_t start = 0;
    for (int code = 0; code < 256; code++) {
        tables->decode[code] = (uint16_t)lrintf(LINEAR_ONE * vb_srgb_to_linear((float)code / 255));
        size_t end = (size_t)lrintf(ENCODE_ENTRIES * fminf(vb_srgb_to_linear(((float)code + 0.5f) / 255), 1));
        memset(tables->encode + start, code, end - start);
        start = end;
    }
}

// ---- Even sizes: the mean of 2 x 2 texels

static void halve_row(const uint8_t *restrict upper, const uint8_t *restrict lower, size_t width,
                      uint8_t *restrict out) {
    // Two channels at a time, in 16-bit lanes. Halves round to even, or each level would be brighter than the last.
    const uint32_t lanes = 0x00FF00FF, ones = 0x00010001;
    for (size_t x = 0; x < width; x++) {
        uint32_t texels[4], mean = 0;
        memcpy(&texels[0], upper + 8 * x, 4);
        memcpy(&texels[1], upper + 8 * x + 4, 4);
        memcpy(&texels[2], lower + 8 * x, 4);
        memcpy(&texels[3], lower + 8 * x + 4, 4);
        for (int shift = 0; shift < 16; shift += 8) {
            uint32_t sum = 0;
            for (int i = 0; i < 4; i++)
                sum += texels[i] >> shift & lanes;
            mean |= ((sum + ones + (sum >> 2 & ones)) >> 2 & lanes) << shift;
        }
        memcpy(out + 4 * x, &mean, 4);
    }
}

static void halve_row_colors(const uint8_t *upper, const uint8_t *lower, size_t width, const srgb_tables *srgb,
                             uint8_t *restrict out) {
    const uint16_t *decode = srgb->decode;
    for (size_t x = 0; x < width; x++, upper += 8, lower += 8, out += 4) {
        for (int c = 0; c < 3; c++) {
            int sum = decode[upper[c]] + decode[upper[c + 4]] + decode[lower[c]] + decode[lower[c + 4]];
            out[c] = srgb->encode[sum >> (2 + ENCODE_SHIFT)];
        }
    }
}

static void halve_even(level from, level to, size_t y, const srgb_tables *srgb) {
    const uint8_t *upper = from.texels + 2 * y * from.width * 4, *lower = upper + from.width * 4;
    uint8_t *out = to.texels + y * to.width * 4;
    halve_row(upper, lower, to.width, out);
    if (srgb)
        halve_row_colors(upper, lower, to.width, srgb, out);
}

// ---- Any size: up to 3 x 3 texels, each weighted by the area that it covers

typedef struct {
    size_t count;
    float weights[3];
} footprint;

// The texels from 2 * index onwards that lie under texel `index` of the next level.
static footprint footprint_of(size_t size, size_t index) {
    if (size == 1)
        return (footprint){1, {1}};
    if (size % 2 == 0)
        return (footprint){2, {0.5f, 0.5f}};
    size_t half = size / 2;
    float scale = 1 / (float)size;
    return (footprint){3, {(float)(half - index) * scale, (float)half * scale, (float)(index + 1) * scale}};
}

static void average(const uint8_t *corner, size_t stride, footprint columns, footprint rows, const srgb_tables *srgb,
                    uint8_t *out) {
    float sums[4] = {0};
    for (size_t y = 0; y < rows.count; y++) {
        for (size_t x = 0; x < columns.count; x++) {
            const uint8_t *texel = corner + y * stride + x * 4;
            float weight = rows.weights[y] * columns.weights[x];
            for (int c = 0; c < 4; c++)
                sums[c] += weight * (float)(srgb && c < 3 ? srgb->decode[texel[c]] : texel[c]);
        }
    }
    for (int c = 0; c < 4; c++)
        out[c] = srgb && c < 3 ? srgb->encode[(int)sums[c] >> ENCODE_SHIFT] : (uint8_t)lrintf(sums[c]);
}

static void halve_any(level from, level to, size_t y, const srgb_tables *srgb) {
    footprint rows = footprint_of(from.height, y);
    for (size_t x = 0; x < to.width; x++)
        average(from.texels + (y * from.width + x) * 8, from.width * 4, footprint_of(from.width, x), rows, srgb,
                to.texels + (y * to.width + x) * 4);
}

// ---- Coverage (Castaño, "Computing Alpha Mipmaps", 2010)

// shares[a] is the share of texels whose alpha is at least a.
static void measure_coverage(level of, double shares[257]) {
    uint32_t counts[256] = {0};
    for (size_t i = 3; i < level_bytes(of); i += 4)
        counts[of.texels[i]]++;
    shares[256] = 0;
    for (size_t alpha = 256, total = 0; alpha-- > 0;) {
        total += counts[alpha];
        shares[alpha] = (double)total / (double)(of.width * of.height);
    }
}

// Finds the threshold that would pass the wanted share, and scales alpha so that it lands on the cutoff.
static void restore_coverage(level of, int cutoff, double wanted) {
    double shares[257];
    measure_coverage(of, shares);
    int best = cutoff;
    for (int threshold = 1; threshold <= 256; threshold++) {
        double gain = fabs(shares[best] - wanted) - fabs(shares[threshold] - wanted);
        if (gain > 0 || (gain == 0 && threshold <= cutoff && best < cutoff))
            best = threshold; // of equally good thresholds, the nearest to the cutoff
    }
    uint8_t scaled[256];
    for (int alpha = 0; alpha < 256; alpha++)
        scaled[alpha] = (uint8_t)VB_MIN(alpha * cutoff / best, 255);
    for (size_t i = 3; i < level_bytes(of); i += 4)
        of.texels[i] = scaled[of.texels[i]];
}

static void preserve_coverage(level top, level last_given, float alpha_cutoff) {
    int cutoff = 1; // the least alpha that passes, by the comparison that a shader makes
    while ((float)cutoff / 255 < alpha_cutoff)
        cutoff++;
    double shares[257];
    measure_coverage(top, shares);
    for (level of = last_given; !is_last(of);) {
        of = next_level(of);
        restore_coverage(of, cutoff, shares[cutoff]);
    }
}

// ---- The chain: a level at a time, in bands on all cores

typedef struct {
    const vb_image *image;
    const srgb_tables *srgb;
    level from;
} chain_work;

static size_t band_count(level of) {
    return VB_DIVIDE_UP(level_bytes(of), BAND_BYTES);
}

static bool copy_band(void *context, size_t band, vb_error *error) {
    (void)error;
    const chain_work *work = context;
    size_t start = band * BAND_BYTES;
    memcpy(work->from.texels + start, (const uint8_t *)work->image->pixels + start,
           VB_MIN(level_bytes(work->from) - start, (size_t)BAND_BYTES));
    return true;
}

static bool halve_band(void *context, size_t band, vb_error *error) {
    (void)error;
    const chain_work *work = context;
    const level from = work->from, to = next_level(from);
    bool even = from.width % 2 == 0 && from.height % 2 == 0;
    for (size_t y = band * to.height / band_count(from); y < (band + 1) * to.height / band_count(from); y++)
        (even ? halve_even : halve_any)(from, to, y, work->srgb);
    return true;
}

// Returns the last of them.
static level decode_given_levels(const vb_image *image, level of) {
    const vb_blocks *blocks = image->pixels;
    for (uint32_t i = 0; i < blocks->level_count; i++) {
        of = i ? next_level(of) : of;
        vb_blocks_decode(image, i, &(vb_image){(uint32_t)of.width, (uint32_t)of.height, 4, VB_UINT8, of.texels});
    }
    return of;
}

void vb_mip_chain_build(const vb_image *image, vb_mip_options options, uint8_t *chain) {
    srgb_tables tables;
    if (options.srgb)
        fill_tables(&tables);
    const level top = {image->width, image->height, chain};
    chain_work work = {image, options.srgb ? &tables : NULL, top};
    if (vb_image_is_compressed(image))
        work.from = decode_given_levels(image, top);
    else
        vb_parallel_for(band_count(top), copy_band, &work, NULL);
    const level last_given = work.from;
    for (; !is_last(work.from); work.from = next_level(work.from))
        vb_parallel_for(band_count(work.from), halve_band, &work, NULL);
    // After filtering, so that one level's scaling does not feed the next.
    if (options.alpha_cutoff > 0 && options.alpha_cutoff <= 1)
        preserve_coverage(top, last_given, options.alpha_cutoff);
}
