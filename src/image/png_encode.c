// Every render to a file ends here, so this uses one fixed filter and libdeflate, several times faster than libpng.
#include "image/image.h"

#include "base/maths.h"
#include "base/memory.h"

#include <libdeflate.h>
#include <string.h>

enum { COMPRESSION_LEVEL = 1, FILTER_UP = 2, HEADER_BYTES = 13, CHUNK_START = 8, CHUNK_OVERHEAD = 12 };
enum { LONGEST_CHUNK = 1 << 30 }; // the format allows under 2^31 bytes

static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

static void store_big_endian(uint8_t *out, uint32_t value) {
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(value >> (24 - 8 * i));
}

// Frames the data that already lies at chunk + CHUNK_START, and returns where the next chunk goes.
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size) {
    store_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    store_big_endian(chunk + CHUNK_START + size, libdeflate_crc32(0, chunk + 4, size + 4));
    return chunk + CHUNK_OVERHEAD + size;
}

static uint8_t *write_header(const vb_image *image, uint8_t *chunk) {
    static const uint8_t color_types[] = {0, 4, 2, 6};
    uint8_t header[HEADER_BYTES] = {[8] = 8, [9] = color_types[image->channels - 1]};
    store_big_endian(header, image->width);
    store_big_endian(header + 4, image->height);
    memcpy(chunk + CHUNK_START, header, sizeof header);
    return close_chunk(chunk, "IHDR", sizeof header);
}

// `stream` lies far enough ahead of `chunk` to leave room for the frames between its pieces.
static uint8_t *write_data(const uint8_t *stream, size_t size, uint8_t *chunk) {
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = VB_MIN(size - done, (size_t)LONGEST_CHUNK);
        memmove(chunk + CHUNK_START, stream + done, piece);
        chunk = close_chunk(chunk, "IDAT", piece);
    }
    return chunk;
}

static void filter_rows(const vb_image *image, uint8_t *restrict out) {
    size_t stride = (size_t)image->width * image->channels;
    const uint8_t *row = image->pixels;
    for (uint32_t y = 0; y < image->height; y++, row += stride, out += stride) {
        *out++ = FILTER_UP;
        if (y == 0)
            memcpy(out, row, stride);
        else
            for (size_t i = 0; i < stride; i++)
                out[i] = (uint8_t)(row[i] - (row - stride)[i]);
    }
}

bool vb_png_encode(const vb_image *image, vb_bytes *file, vb_error *error) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor)
        return vb_fail(error, VB_ERROR_MEMORY, "libdeflate could not start");
    size_t filtered_size = vb_image_bytes(image) + image->height;
    size_t bound = libdeflate_zlib_compress_bound(compressor, filtered_size);
    size_t splits = bound / LONGEST_CHUNK * CHUNK_OVERHEAD;
    uint8_t *filtered = vb_alloc(filtered_size, 1, error);
    uint8_t *png =
        filtered ? vb_alloc(sizeof signature + HEADER_BYTES + splits + bound + 3 * (size_t)CHUNK_OVERHEAD, 1, error)
                 : NULL;
    if (png) {
        filter_rows(image, filtered);
        memcpy(png, signature, sizeof signature);
        uint8_t *chunk = write_header(image, png + sizeof signature);
        uint8_t *stream = chunk + CHUNK_START + splits;
        chunk = write_data(stream, libdeflate_zlib_compress(compressor, filtered, filtered_size, stream, bound), chunk);
        *file = (vb_bytes){png, (size_t)(close_chunk(chunk, "IEND", 0) - png)};
    }
    free(filtered);
    libdeflate_free_compressor(compressor);
    return png != NULL;
}
