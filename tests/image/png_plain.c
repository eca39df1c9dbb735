// Our own PNG decoder, on files that libpng wrote.
#include "image/codecs.h"
#include "support/test.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 67, HEIGHT = 41, SMALL_CHUNK = 100 };

// Few distinct values, so that Paeth's three candidates often tie.
static uint8_t noise(size_t x, size_t y, size_t channel) {
    uint32_t hash = (uint32_t)((y * WIDTH + x) * 4 + channel + 1) * 0x9E3779B9u;
    hash = (hash ^ hash >> 15) * 0x85EBCA6Bu;
    return (uint8_t)(hash >> (channel == 1 ? 29 : 24));
}

static vb_bytes noise_png(size_t channels, int filters, bool color_key) {
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, WIDTH, HEIGHT, 8, channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, 0, 0, 0);
    png_set_gAMA(png, info, 1);
    if (color_key)
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){0});
    png_set_filter(png, 0, filters);
    png_set_compression_buffer_size(png, SMALL_CHUNK);
    png_write_info(png, info);
    for (size_t y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 4];
        for (size_t i = 0; i < WIDTH * channels; i++)
            row[i] = noise(i / channels, y, i % channels);
        png_write_row(png, row);
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return (vb_bytes){(uint8_t *)data, size};
}

static void every_filter_is_undone(void **state) {
    (void)state;
    const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                           PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    for (size_t channels = 3; channels <= 4; channels++) {
        for (size_t filter = 0; filter < sizeof filters / sizeof *filters; filter++) {
            vb_bytes file = noise_png(channels, filters[filter], false);
            vb_image image = {0};
            assert_true(vb_png_decode_plain(file, &image));
            for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * 4; i++)
                assert_int_equal(((uint8_t *)image.pixels)[i],
                                 i % 4 < channels ? noise(i / 4 % WIDTH, i / 4 / WIDTH, i % 4) : 255);
            vb_image_free(&image);
            vb_bytes_free(&file);
        }
    }
}

static void assert_declined(vb_bytes file) {
    vb_image image = {0};
    assert_false(vb_png_decode_plain(file, &image));
    assert_null(image.pixels);
}

static void a_color_key_or_damage_is_left_to_libpng(void **state) {
    (void)state;
    vb_bytes file = noise_png(3, PNG_ALL_FILTERS, true);
    assert_declined(file);
    vb_bytes_free(&file);

    enum { SIGNATURE = 8, END_CHUNK = 12 };
    file = noise_png(3, PNG_ALL_FILTERS, false);
    for (size_t at = SIGNATURE; at < file.size - END_CHUNK; at += 7) {
        assert_declined((vb_bytes){file.data, at});
        ((uint8_t *)file.data)[at] ^= 4;
        assert_declined(file);
        ((uint8_t *)file.data)[at] ^= 4;
    }
    vb_bytes_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_is_undone),
        cmocka_unit_test(a_color_key_or_damage_is_left_to_libpng),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
