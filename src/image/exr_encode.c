// Writes 32-bit channels, named Y if there is one and R, G, B, A otherwise, without loss.
#include "image/exr.h"

#include "base/jobs.h"
#include "base/maths.h"
#include "base/memory.h"

enum { ZIP_LEVEL = 1, ZIP_CHUNK_ROWS = 16 };

typedef struct {
    exr_context_t exr;
    const vb_image *image;
    vb_bytes *chunks; // compressed on all cores, then written in order
    VB_ARRAY(uint8_t) file;
} writer;

static int64_t write_bytes(exr_const_context_t exr, void *user, const void *data, uint64_t size, uint64_t offset,
                           exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    writer *out = user;
    size_t end = VB_MAX(offset + size, out->file.count);
    if (!vb_reserve(&out->file, end - out->file.count, NULL))
        return -1;
    memcpy(out->file.items + offset, data, size);
    out->file.count = end;
    return (int64_t)size;
}

static bool write_header(const writer *out, vb_error *error) {
    static const char *const names[] = {"R", "G", "B", "A"};
    const vb_image *image = out->image;
    exr_pixel_type_t type = image->type == VB_UINT32 ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
    int part;
    bool ok = vb_exr_check(exr_add_part(out->exr, NULL, EXR_STORAGE_SCANLINE, &part), error) &&
              vb_exr_check(exr_initialize_required_attr_simple(out->exr, 0, (int32_t)image->width,
                                                               (int32_t)image->height, EXR_COMPRESSION_ZIP),
                           error);
    for (size_t i = 0; ok && i < VB_MIN(image->channels, VB_COUNT_OF(names)); i++) {
        const char *name = image->channels == 1 ? "Y" : names[i];
        ok = vb_exr_check(exr_add_channel(out->exr, 0, name, type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1), error);
    }
    return ok && vb_exr_check(exr_write_header(out->exr), error);
}

static exr_result_t keep_chunk(exr_encode_pipeline_t *pipeline) {
    vb_bytes *chunk = pipeline->encoding_user_data;
    *chunk = (vb_bytes){vb_copy(pipeline->compressed_buffer, pipeline->compressed_bytes, 1, NULL),
                        pipeline->compressed_bytes};
    return chunk->data ? EXR_ERR_SUCCESS : EXR_ERR_OUT_OF_MEMORY;
}

static bool compress_chunk(void *context, size_t index, vb_error *error) {
    const writer *out = context;
    size_t y = index * ZIP_CHUNK_ROWS;
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = {.pipe_size = sizeof pipeline};
    if (!vb_exr_check(exr_write_scanline_chunk_info(out->exr, 0, (int)y, &chunk), error) ||
        !vb_exr_check(exr_encoding_initialize(out->exr, 0, &chunk, &pipeline), error))
        return false;
    for (int i = 0; i < pipeline.channel_count; i++) {
        uint32_t channel = out->image->channels == 1 ? 0 : vb_exr_channel_index(pipeline.channels[i].channel_name);
        vb_exr_bind_channel(&pipeline.channels[i], out->image, 0, y, channel);
    }
    bool ok = vb_exr_check(exr_encoding_choose_default_routines(out->exr, 0, &pipeline), error);
    pipeline.yield_until_ready_fn = NULL;
    pipeline.write_fn = keep_chunk;
    pipeline.encoding_user_data = &out->chunks[index];
    ok = ok && vb_exr_check(exr_encoding_run(out->exr, 0, &pipeline), error);
    exr_encoding_destroy(out->exr, &pipeline);
    return ok;
}

static bool write_chunks(writer *out, vb_error *error) {
    size_t count = VB_DIVIDE_UP(out->image->height, ZIP_CHUNK_ROWS);
    out->chunks = vb_alloc(count, sizeof *out->chunks, error);
    if (!out->chunks)
        return false;
    bool ok = vb_parallel_for(count, compress_chunk, out, error);
    for (size_t i = 0; i < count; i++) {
        vb_bytes *chunk = &out->chunks[i];
        int y = (int)i * ZIP_CHUNK_ROWS;
        ok = ok && vb_exr_check(exr_write_scanline_chunk(out->exr, 0, y, chunk->data, chunk->size), error);
        vb_bytes_free(chunk);
    }
    free(out->chunks);
    return ok;
}

bool vb_exr_encode(const vb_image *image, vb_bytes *file, vb_error *error) {
    writer out = {.image = image};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = vb_exr_keep_quiet;
    setup.user_data = &out;
    setup.write_fn = write_bytes;
    setup.zip_level = ZIP_LEVEL;
    bool ok = vb_exr_check(exr_start_write(&out.exr, "memory", EXR_WRITE_FILE_DIRECTLY, &setup), error) &&
              write_header(&out, error) && write_chunks(&out, error);
    exr_result_t finished = exr_finish(&out.exr);
    if (ok && vb_exr_check(finished, error)) {
        *file = (vb_bytes){out.file.items, out.file.count};
        return true;
    }
    free(out.file.items);
    return false;
}
