// Most textures are 8-bit RGB or RGBA PNGs with no interlacing, and decoding them is most of loading a scene. This
// does it with libdeflate and vectors, in under half of libpng's time.
#include "image/codecs.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 13, CHUNK_OVERHEAD = 12, GREATEST_DEFLATE_RATIO = 1032 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

typedef struct {
    uint32_t width, height, channels;
    uint8_t *stream; // the IDAT chunks, joined
    size_t stream_size;
} plain_png;

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// Takes a chunk of that type, if it comes next, whole and with the right checksum.
static bool take_chunk(vb_bytes *rest, const char *type, vb_bytes *content) {
    if (rest->size < CHUNK_OVERHEAD || memcmp(rest->data + 4, type, 4) != 0)
        return false;
    *content = (vb_bytes){rest->data + 8, big_endian(rest->data)};
    if (content->size > rest->size - CHUNK_OVERHEAD ||
        libdeflate_crc32(0, rest->data + 4, 4 + content->size) != big_endian(content->data + content->size))
        return false;
    *rest = (vb_bytes){rest->data + CHUNK_OVERHEAD + content->size, rest->size - CHUNK_OVERHEAD - content->size};
    return true;
}

// Of the chunks that may be ignored, tRNS alone changes pixels.
static bool skip_ancillary_chunk(vb_bytes *rest) {
    const char *type = rest->size >= CHUNK_OVERHEAD ? (const char *)rest->data + 4 : "none";
    return type[0] >= 'a' && type[0] <= 'z' && memcmp(type, "tRNS", 4) != 0 && take_chunk(rest, type, &(vb_bytes){0});
}

static bool read_chunks(vb_bytes rest, plain_png *png) {
    vb_bytes chunk;
    if (!take_chunk(&rest, "IHDR", &chunk) || chunk.size != HEADER_BYTES)
        return false;
    png->width = big_endian(chunk.data);
    png->height = big_endian(chunk.data + 4);
    const uint8_t rgb[] = {8, 2, 0, 0, 0}, rgba[] = {8, 6, 0, 0, 0}; // bits, colour type and three methods
    png->channels = !memcmp(chunk.data + 8, rgb, sizeof rgb) ? 3 : !memcmp(chunk.data + 8, rgba, sizeof rgba) ? 4 : 0;
    png->stream = png->channels ? malloc(rest.size + 1) : NULL;
    while (png->stream && skip_ancillary_chunk(&rest)) {
    }
    for (; png->stream && take_chunk(&rest, "IDAT", &chunk); png->stream_size += chunk.size)
        memcpy(png->stream + png->stream_size, chunk.data, chunk.size);
    return png->stream_size > 0;
}

// ---- Filters, on a pixel's four channels at once

typedef uint8_t pixel __attribute__((vector_size(4)));
typedef int16_t wide_pixel __attribute__((vector_size(8)));

static inline wide_pixel load(const uint8_t *bytes) {
    pixel value;
    memcpy(&value, bytes, sizeof value);
    return __builtin_convertvector(value, wide_pixel);
}

static inline wide_pixel choose(wide_pixel mask, wide_pixel yes, wide_pixel no) {
    return (mask & yes) | (~mask & no);
}

// The nearest of the three to left + up - corner, in Fabian Giesen's form, which needs no distances.
static inline wide_pixel paeth(wide_pixel left, wide_pixel up, wide_pixel corner) {
    wide_pixel threshold = 3 * corner - up - left, left_is_less = left < up;
    wide_pixel less = choose(left_is_less, left, up), greater = choose(left_is_less, up, left);
    return choose(threshold > less, choose(greater > threshold, corner, less), greater);
}

// Reads one byte past a row of three channels. `filter` is a constant at each call.
static inline void unfilter(int filter, const plain_png *png, const uint8_t *in, const uint8_t *above, uint8_t *out) {
    const pixel opaque = {0, 0, 0, png->channels == 3 ? 255 : 0};
    const size_t step = png->channels, end = 4 * (size_t)png->width;
    wide_pixel left = {0}, corner = {0};
    for (size_t at = 0; at < end; at += 4, in += step) {
        wide_pixel up = load(above + at), predicted = {0};
        if (filter != FILTER_NONE)
            predicted = filter == FILTER_SUB       ? left
                        : filter == FILTER_UP      ? up
                        : filter == FILTER_AVERAGE ? (left + up) >> 1
                                                   : paeth(left, up, corner);
        left = (load(in) + predicted) & 0xFF;
        corner = up;
        pixel result = __builtin_convertvector(left, pixel) | opaque;
        memcpy(out + at, &result, sizeof result);
    }
}

// The pixels start as zeros, so the first row can stand for the one above it.
static bool unfilter_rows(const plain_png *png, const uint8_t *in, uint8_t *out) {
    const uint8_t *above = out;
    for (uint32_t y = 0; y < png->height; y++) {
        int filter = *in++;
        if (filter == FILTER_NONE)
            unfilter(FILTER_NONE, png, in, above, out);
        else if (filter == FILTER_SUB)
            unfilter(FILTER_SUB, png, in, above, out);
        else if (filter == FILTER_UP)
            unfilter(FILTER_UP, png, in, above, out);
        else if (filter == FILTER_AVERAGE)
            unfilter(FILTER_AVERAGE, png, in, above, out);
        else if (filter == FILTER_PAETH)
            unfilter(FILTER_PAETH, png, in, above, out);
        else
            return false;
        in += (size_t)png->channels * png->width;
        above = out;
        out += 4 * (size_t)png->width;
    }
    return true;
}

static bool decode_rows(const plain_png *png, vb_image *image) {
    *image = (vb_image){png->width, png->height, 4, VB_UINT8, NULL};
    size_t size = ((size_t)png->channels * png->width + 1) * png->height;
    if (size / GREATEST_DEFLATE_RATIO > png->stream_size || !vb_image_allocate(image, NULL))
        return false;
    uint8_t *rows = malloc(size + 1);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok =
        rows && inflater &&
        libdeflate_zlib_decompress(inflater, png->stream, png->stream_size, rows, size, NULL) == LIBDEFLATE_SUCCESS;
    if (ok)
        rows[size] = 0;
    ok = ok && unfilter_rows(png, rows, image->pixels);
    libdeflate_free_decompressor(inflater);
    free(rows);
    return ok;
}

bool vb_png_decode_plain(vb_bytes file, vb_image *image) {
    plain_png png = {0};
    bool ok = file.size > SIGNATURE_BYTES &&
              read_chunks((vb_bytes){file.data + SIGNATURE_BYTES, file.size - SIGNATURE_BYTES}, &png) &&
              decode_rows(&png, image);
    free(png.stream);
    if (!ok)
        vb_image_free(image);
    return ok;
}
