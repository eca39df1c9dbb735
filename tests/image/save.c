#include "base/scratch.h"
#include "image/images.h"

#include <openexr.h>
#include <sched.h>

static vb_image saved_and_loaded(const char *path, const vb_image *image) {
    vb_error error;
    vb_image loaded;
    assert_succeeds(vb_image_save(path, image, &error), error);
    assert_succeeds(vb_image_load(path, &loaded, &error), error);
    assert_int_equal(loaded.width, image->width);
    assert_int_equal(loaded.height, image->height);
    return loaded;
}

static void png_keeps_every_byte(void **state) {
    (void)state;
    const uint32_t sizes[][2] = {{1, 1}, {1, 9}, {67, 33}, {1001, 600}};
    for (uint32_t channels = 1; channels <= 4; channels++) {
        for (size_t s = 0; s < VB_COUNT_OF(sizes); s++) {
            vb_image image = noise_image(sizes[s][0], sizes[s][1], channels, VB_UINT8);
            vb_image loaded = saved_and_loaded("noise.PNG", &image);
            for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
                const uint8_t *in = bytes_at(&image, i, 0);
                bool gray = channels < 3;
                uint8_t expected[] = {in[0], in[gray ? 0 : 1], in[gray ? 0 : 2], channels % 2 ? 255 : in[channels - 1]};
                assert_memory_equal(bytes_at(&loaded, i, 0), expected, 4);
            }
            vb_image_free(&loaded);
            vb_image_free(&image);
        }
    }
}

static void jpeg_lays_alpha_on_white(void **state) {
    (void)state;
    const uint8_t colors[][4] = {{200, 40, 0, 255}, {200, 40, 0, 128}, {200, 40, 0, 0}};
    const uint8_t expected[][3] = {{200, 40, 0}, {227, 147, 127}, {255, 255, 255}};
    for (size_t i = 0; i < VB_COUNT_OF(colors); i++) {
        vb_image loaded = saved_and_loaded("dot.jpg", &(vb_image){1, 1, 4, VB_UINT8, (void *)colors[i]});
        for (int c = 0; c < 3; c++)
            assert_near(bytes_at(&loaded, 0, 0)[c], expected[i][c], 2);
        vb_image_free(&loaded);
    }
    vb_image gray = saved_and_loaded("gray.jpeg", &(vb_image){1, 1, 2, VB_UINT8, (uint8_t[]){0, 51}});
    assert_near(bytes_at(&gray, 0, 0)[1], 204, 1);
    vb_image_free(&gray);
}

static void exr_keeps_every_float(void **state) {
    (void)state;
    for (uint32_t channels = 1; channels <= 4; channels++) {
        vb_image image = noise_image(19, 50, channels, VB_FLOAT32);
        memset(image.pixels, 0, vb_image_bytes(&image) / 2); // some chunks compress and some do not
        *floats_at(&image, 1, 1) = INFINITY;
        for (size_t i = 0; channels == 4 && i < (size_t)image.width * image.height; i++)
            floats_at(&image, i, 0)[3] = i % 2 ? 1 : 0.25f;
        vb_image loaded = saved_and_loaded("noise.exr", &image);
        for (size_t i = 0; i < (size_t)image.width * image.height; i++)
            assert_memory_equal(floats_at(&loaded, i, 0), floats_at(&image, i, 0), channels * sizeof(float));
        vb_image_free(&loaded);
        vb_image_free(&image);
    }
}

static vb_bytes saved_on(const cpu_set_t *cores, const char *path, const vb_image *image) {
    vb_error error;
    vb_bytes file;
    assert_int_equal(sched_setaffinity(0, sizeof *cores, cores), 0);
    assert_succeeds(vb_image_save(path, image, &error) && vb_file_read(path, SIZE_MAX, &file, &error), error);
    assert_int_equal(remove(path), 0);
    return file;
}

static void a_file_is_the_same_on_any_number_of_cores(void **state) {
    (void)state;
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    vb_image image = noise_image(700, 500, 4, VB_UINT8);
    for (size_t i = 0; i < vb_image_bytes(&image); i++)
        bytes_at(&image, 0, 0)[i] &= 0xC0;
    const char *paths[] = {"strips.png", "strips.exr"};
    for (size_t i = 0; i < VB_COUNT_OF(paths); i++) {
        vb_bytes alone = saved_on(&one, paths[i], &image), together = saved_on(&all, paths[i], &image);
        assert_int_equal(alone.size, together.size);
        assert_memory_equal(alone.data, together.data, alone.size);
        vb_bytes_free(&alone);
        vb_bytes_free(&together);
    }
    vb_image loaded = saved_and_loaded(paths[0], &image);
    assert_memory_equal(loaded.pixels, image.pixels, vb_image_bytes(&image));
    vb_image_free(&loaded);
    vb_image_free(&image);
}

// Saves one row, and reads it with OpenEXR alone.
static void store_in_exr(const vb_image *row, void *stored) {
    vb_error error;
    assert_succeeds(vb_image_save("row.exr", row, &error), error);
    exr_context_t exr;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t pipeline = {.pipe_size = sizeof pipeline};
    assert_int_equal(exr_start_read(&exr, "row.exr", NULL), 0);
    assert_int_equal(exr_read_scanline_chunk_info(exr, 0, 0, &chunk), 0);
    assert_int_equal(exr_decoding_initialize(exr, 0, &chunk, &pipeline), 0);
    for (uint32_t i = 0; i < row->channels; i++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[i];
        assert_int_equal(channel->data_type, row->type == VB_UINT32 ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT);
        channel->decode_to_ptr = (uint8_t *)stored + 4 * strcspn("RGBA", channel->channel_name);
        channel->user_pixel_stride = 4 * (int32_t)row->channels;
        channel->user_line_stride = (int32_t)row->width * channel->user_pixel_stride;
    }
    assert_int_equal(exr_decoding_choose_default_routines(exr, 0, &pipeline), 0);
    assert_int_equal(exr_decoding_run(exr, 0, &pipeline), 0);
    exr_decoding_destroy(exr, &pipeline);
    exr_finish(&exr);
}

static void exr_keeps_all_32_bits_of_an_id(void **state) {
    (void)state;
    uint32_t ids[] = {VB_NONE, 0x80000001u, 0x01000001u, 7}, stored[4];
    for (uint32_t channels = 2; channels <= 4; channels += 2) {
        store_in_exr(&(vb_image){4 / channels, 1, channels, VB_UINT32, ids}, stored);
        assert_memory_equal(stored, ids, sizeof ids);
    }
}

static void exr_multiplies_colour_by_alpha_and_leaves_data_alone(void **state) {
    (void)state;
    float values[] = {100, 2, 4, 0.5f, 1, INFINITY, 3, 0, 1, 2, 3, 1}, stored[12];
    store_in_exr(&(vb_image){3, 1, 4, VB_FLOAT32, values}, stored);
    assert_memory_equal(stored, ((float[]){50, 1, 2, 0.5f, 0, 0, 0, 0, 1, 2, 3, 1}), sizeof stored);
    for (uint32_t channels = 2; channels <= 3; channels++) {
        store_in_exr(&(vb_image){12 / channels, 1, channels, VB_FLOAT32, values}, stored);
        assert_memory_equal(stored, values, sizeof values);
    }
    store_in_exr(&(vb_image){1, 1, 4, VB_UINT8, (uint8_t[]){255, 0, 0, 51}}, stored);
    assert_near(stored[0], 0.2, 1e-6);
}

static void colour_converts_between_srgb_and_linear(void **state) {
    (void)state;
    vb_image bytes = noise_image(300, 250, 4, VB_UINT8);
    for (size_t i = 3; i < vb_image_bytes(&bytes); i += 4)
        bytes_at(&bytes, 0, 0)[i] |= 1; // EXR keeps no colour under an alpha of 0
    memcpy(bytes.pixels, (uint8_t[]){188, 0, 255, 51}, 4);
    vb_image linear = saved_and_loaded("linear.exr", &bytes), again = saved_and_loaded("again.png", &linear);
    assert_near(floats_at(&linear, 0, 0)[0], 0.5029, 1e-4);
    assert_near(floats_at(&linear, 0, 0)[3], 0.2, 1e-6);
    assert_memory_equal(again.pixels, bytes.pixels, vb_image_bytes(&bytes));
    vb_image wild = saved_and_loaded("wild.png", &(vb_image){1, 1, 3, VB_FLOAT32, (float[]){-1, INFINITY, NAN}});
    assert_memory_equal(wild.pixels, ((uint8_t[]){0, 255, 0, 255}), 4);
    vb_image *images[] = {&bytes, &linear, &again, &wild};
    for (size_t i = 0; i < VB_COUNT_OF(images); i++)
        vb_image_free(images[i]);
}

static void assert_npy(uint32_t channels, vb_channel_type type, const char *description) {
    vb_error error;
    vb_bytes file;
    vb_image image = noise_image(5, 3, channels, type);
    assert_succeeds(vb_image_save("array.npy", &image, &error), error);
    assert_succeeds(vb_file_read("array.npy", SIZE_MAX, &file, &error), error);
    char header[129];
    snprintf(header, sizeof header, "\x93NUMPY\x01%c\x76%c%-117s\n", 0, 0, description);
    assert_int_equal(file.size, 128 + vb_image_bytes(&image));
    assert_memory_equal(file.data, header, 128);
    assert_memory_equal(file.data + 128, image.pixels, vb_image_bytes(&image));
    vb_bytes_free(&file);
    vb_image_free(&image);
}

static void npy_states_its_type_and_shape(void **state) {
    (void)state;
    assert_npy(1, VB_FLOAT32, "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 5), }");
    assert_npy(2, VB_UINT32, "{'descr': '<u4', 'fortran_order': False, 'shape': (3, 5, 2), }");
    assert_npy(4, VB_UINT8, "{'descr': '|u1', 'fortran_order': False, 'shape': (3, 5, 4), }");
}

static void a_refusal_writes_nothing(void **state) {
    (void)state;
    uint32_t pixel[4] = {0};
    const struct {
        const char *path;
        vb_image image;
        vb_status status;
        const char *words;
    } cases[] = {
        {"a.bmp", {1, 1, 4, VB_UINT8, pixel}, VB_ERROR_ARGUMENT, "a.bmp: an image's name must end in"},
        {"a.png", {1, 1, 2, VB_UINT32, pixel}, VB_ERROR_ARGUMENT, "need .exr or .npy"},
        {"a.png", {1, 1, 5, VB_UINT8, pixel}, VB_ERROR_ARGUMENT, "1 to 4 channels"},
        {"a.png", {1, 1, 4, VB_BC7, pixel}, VB_ERROR_ARGUMENT, "of VB_UINT8, VB_FLOAT32 or VB_UINT32"},
        {"a.png", {0, 1, 4, VB_UINT8, pixel}, VB_ERROR_ARGUMENT, "empty"},
        {"a.png", {1, 1, 4, VB_UINT8, NULL}, VB_ERROR_ARGUMENT, "no pixels"},
        {"missing/a.png", {1, 1, 4, VB_UINT8, pixel}, VB_ERROR_IO, "missing/a.png"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_error error = {0};
        assert_false(vb_image_save(cases[i].path, &cases[i].image, &error));
        assert_error(&error, cases[i].status, cases[i].words);
        assert_false(exists(cases[i].path));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_keeps_every_byte),
        cmocka_unit_test(jpeg_lays_alpha_on_white),
        cmocka_unit_test(exr_keeps_every_float),
        cmocka_unit_test(a_file_is_the_same_on_any_number_of_cores),
        cmocka_unit_test(exr_keeps_all_32_bits_of_an_id),
        cmocka_unit_test(colour_converts_between_srgb_and_linear),
        cmocka_unit_test(exr_multiplies_colour_by_alpha_and_leaves_data_alone),
        cmocka_unit_test(npy_states_its_type_and_shape),
        cmocka_unit_test(a_refusal_writes_nothing),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
