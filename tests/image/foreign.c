#include "image/foreign.h"

#include <jpeglib.h>
#include <png.h>
#include <webp/encode.h>

static void set_palette(png_structp png, png_infop info) {
    png_color colors[256];
    png_byte alphas[256];
    for (int i = 0; i < 256; i++) {
        colors[i] = (png_color){(png_byte)i, (png_byte)(255 - i), 7};
        alphas[i] = (png_byte)i;
    }
    png_set_PLTE(png, info, colors, 256);
    png_set_tRNS(png, info, alphas, 256, NULL);
}

vb_bytes foreign_png(png_kind kind) {
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, WIDTH, HEIGHT, kind.bits, kind.palette ? PNG_COLOR_TYPE_PALETTE : types[kind.channels - 1],
                 kind.interlaced, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (kind.palette)
        set_palette(png, info);
    png_set_gAMA(png, info, 1);
    png_write_info(png, info);
    png_set_packing(png); // below 8 bits, a sample is the low bits of its byte
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--) {
        for (size_t y = 0; y < HEIGHT; y++) {
            uint8_t row[WIDTH * 8];
            fill_row(row, y, (size_t)kind.channels, kind.bits == 16 ? 2 : 1);
            png_write_row(png, row);
        }
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return (vb_bytes){(uint8_t *)data, size};
}

vb_bytes foreign_jpeg(int channels, bool progressive) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = channels;
    jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : channels == 3 ? JCS_RGB : JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 4];
        fill_row(row, y, (size_t)channels, 1);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (vb_bytes){data, size};
}

vb_bytes foreign_webp(void) {
    uint8_t pixels[HEIGHT][WIDTH * 4], *data;
    for (size_t y = 0; y < HEIGHT; y++)
        fill_row(pixels[y], y, 4, 1);
    size_t size = WebPEncodeLosslessRGBA(*pixels, WIDTH, HEIGHT, WIDTH * 4, &data);
    return (vb_bytes){data, size};
}

enum { EXR_TILE = 16 }; // a ZIP chunk of scanlines is 16 high too

static void write_exr_chunk(exr_context_t exr, bool tiled, const vb_image *picture, int x, int y) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = {.pipe_size = sizeof pipeline};
    assert_exr(tiled ? exr_write_tile_chunk_info(exr, 0, x / EXR_TILE, y / EXR_TILE, 0, 0, &chunk)
                     : exr_write_scanline_chunk_info(exr, 0, EXR_TOP + y, &chunk));
    assert_exr(exr_encoding_initialize(exr, 0, &chunk, &pipeline));
    for (size_t c = 0; c < (size_t)pipeline.channel_count; c++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[c];
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = (int32_t)(picture->channels * sizeof(float));
        channel->user_line_stride = (int32_t)picture->width * channel->user_pixel_stride;
        channel->encode_from_ptr = (const uint8_t *)&floats_at(picture, (size_t)x, (size_t)y)[c];
    }
    assert_exr(exr_encoding_choose_default_routines(exr, 0, &pipeline));
    assert_exr(exr_encoding_run(exr, 0, &pipeline));
    assert_exr(exr_encoding_destroy(exr, &pipeline));
}

vb_bytes foreign_exr(exr_kind kind) {
    static float values[HEIGHT * WIDTH * 4];
    for (size_t i = 0; i < VB_COUNT_OF(values); i++)
        values[i] = pattern(i / 4 % WIDTH, i / 4 / WIDTH, i % 4);
    const vb_image *picture = kind.picture ? kind.picture : &(vb_image){WIDTH, HEIGHT, 4, VB_FLOAT32, values};
    const int width = (int)picture->width, height = (int)picture->height;
    exr_context_t exr;
    int part;
    exr_attr_box2i_t window = {{.x = EXR_LEFT, .y = EXR_TOP}, {.x = EXR_LEFT + width - 1, .y = EXR_TOP + height - 1}};
    assert_exr(exr_start_write(&exr, "foreign.exr", EXR_WRITE_FILE_DIRECTLY, NULL));
    assert_exr(exr_add_part(exr, NULL, kind.tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
    assert_exr(exr_initialize_required_attr_simple(exr, 0, width, height, EXR_COMPRESSION_ZIP));
    assert_exr(exr_set_data_window(exr, 0, &window));
    assert_exr(exr_set_display_window(exr, 0, &window));
    if (kind.tiled)
        assert_exr(exr_set_tile_descriptor(exr, 0, EXR_TILE, EXR_TILE, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN));
    for (const char *letter = kind.channels; *letter; letter++)
        assert_exr(exr_add_channel(exr, 0, (char[]){*letter, '\0'}, kind.half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                                   EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    if (kind.describe)
        kind.describe(exr);
    assert_exr(exr_write_header(exr));
    for (int y = 0; y < height; y += EXR_TILE)
        for (int x = 0; x < width; x += kind.tiled ? EXR_TILE : width)
            write_exr_chunk(exr, kind.tiled, picture, x, y);
    assert_exr(exr_finish(&exr));

    vb_error error;
    vb_bytes file;
    assert_succeeds(vb_file_read("foreign.exr", SIZE_MAX, &file, &error), error);
    return file;
}
