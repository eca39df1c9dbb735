// Block-compressed images.
#include "image/images.h"

#include "image/texture.h"

#include <zlib.h>

static vb_image decoded(vb_channel_type type, uint32_t width, uint32_t height, const void *data, size_t size) {
    vb_error error;
    const vb_image image = {width, height, 4, type, &(vb_blocks){1, {{data, size}}}};
    assert_succeeds(vb_texture_image_check(&image, &error), error);
    vb_image texels = blank_image(width, height, 4, VB_UINT8);
    vb_blocks_decode(&image, 0, &texels);
    return texels;
}

// Halves of blocks, whose first texels have the codes 0, 1, 2, 3; or, for one channel, 0, 1, 2, 7.
#define RED_TO_BLUE "\0\xF8\x1F\0\xE4\0\0\0"
#define BLUE_TO_RED "\x1F\0\0\xF8\xE4\0\0\0"
#define FALLING "\xE0\0\x88\x0E\0\0\0\0"
#define RISING "\x80\xC6\x88\x0E\0\0\0\0"

static void bc1_to_bc5_follow_their_rules(void **state) {
    (void)state;
    const struct {
        vb_channel_type type;
        const char *block;
        uint8_t row[16];
    } cases[] = {
        {VB_BC1, RED_TO_BLUE, {255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}},
        {VB_BC1, BLUE_TO_RED, {0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 0}},
        {VB_BC2, "\x10\xF8\0\0\0\0\0\0" BLUE_TO_RED, {0, 0, 255, 0, 255, 0, 0, 17, 85, 0, 170, 136, 170, 0, 85, 255}},
        {VB_BC3, FALLING BLUE_TO_RED, {0, 0, 255, 224, 255, 0, 0, 0, 85, 0, 170, 192, 170, 0, 85, 32}},
        {VB_BC4, RISING, {128, 128, 128, 255, 198, 198, 198, 255, 142, 142, 142, 255, 255, 255, 255, 255}},
        {VB_BC5, RISING FALLING, {128, 224, 211, 255, 198, 0, 128, 255, 142, 192, 237, 255, 255, 32, 128, 255}},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_image image = decoded(cases[i].type, 4, 1, cases[i].block, vb_block_bytes(cases[i].type));
        assert_memory_equal(image.pixels, cases[i].row, 16);
        vb_image_free(&image);
    }
}

// The checksum is of what Pillow's decoder gives.
static void every_mode_of_bc7_decodes(void **state) {
    (void)state;
    vb_image noise = noise_image(256, 64, 4, VB_UINT8);
    for (size_t block = 0; block < vb_image_bytes(&noise) / 16; block++)
        *bytes_at(&noise, 4 * block, 0) = (uint8_t)((*bytes_at(&noise, 4 * block, 0) << 1 | 1) << block % 8);
    vb_image image = decoded(VB_BC7, 255, 254, noise.pixels, vb_image_bytes(&noise));
    assert_int_equal(crc32_z(0, image.pixels, vb_image_bytes(&image)), 0x125761D3);
    vb_image_free(&image);
    vb_image_free(&noise);
}

#define RED "\0\xF8\0\0\0\0\0\0"
#define BLUE "\x1F\0\0\0\0\0\0\0"

static void given_levels_are_kept_and_the_rest_are_made(void **state) {
    (void)state;
    vb_error error;
    char red[] = RED RED RED;
    vb_blocks blocks = {2, {{red, 24}, {BLUE BLUE, 16}}};
    vb_image copy;
    assert_succeeds(vb_texture_image_copy(&(vb_image){10, 1, 4, VB_BC1, &blocks}, &copy, &error), error);
    memset(red, 0, sizeof red);
    uint8_t chain[10 + 5 + 2 + 1][4];
    assert_int_equal(vb_mip_chain_bytes(10, 1), sizeof chain);
    vb_mip_chain_build(&copy, (vb_mip_options){.srgb = true, .alpha_cutoff = 0.5f}, *chain);
    for (size_t i = 0; i < VB_COUNT_OF(chain); i++)
        assert_memory_equal(chain[i], i < 10 ? "\xFF\0\0\xFF" : "\0\0\xFF\xFF", 4);
    assert_false(vb_blocks_are_ready(&copy, false));
    vb_image_free(&copy);

    blocks.levels[blocks.level_count++] = (vb_block_level){BLUE, 8};
    assert_true(vb_blocks_are_ready(&(vb_image){10, 1, 4, VB_BC1, &blocks}, true));
    assert_true(vb_blocks_are_ready(&(vb_image){10, 1, 4, VB_BC4, &blocks}, false));
    assert_false(vb_blocks_are_ready(&(vb_image){10, 1, 4, VB_BC4, &blocks}, true));
}

static void a_wrong_description_is_refused(void **state) {
    (void)state;
    const struct {
        vb_image image;
        vb_status status;
        const char *words;
    } cases[] = {
        {{4, 4, 3, VB_BC1, &(vb_blocks){1, {{RED, 8}}}}, VB_ERROR_ARGUMENT, "4 channels"},
        {{4, 4, 4, VB_FLOAT32, &(vb_blocks){1, {{RED, 8}}}}, VB_ERROR_ARGUMENT, "8 bits, or of blocks"},
        {{4, 4, 4, VB_BC1, NULL}, VB_ERROR_ARGUMENT, "no pixels"},
        {{4, 4, 4, VB_BC1, &(vb_blocks){0}}, VB_ERROR_ARGUMENT, "1 to 3 levels, not 0"},
        {{4, 4, 4, VB_BC1, &(vb_blocks){.level_count = 4}}, VB_ERROR_ARGUMENT, "1 to 3 levels, not 4"},
        {{4, 4, 4, VB_BC1, &(vb_blocks){2, {{RED, 8}}}}, VB_ERROR_ARGUMENT, "level 1 of the image has no data"},
        {{5, 4, 4, VB_BC7, &(vb_blocks){1, {{RED, 8}}}}, VB_ERROR_ARGUMENT, "has 8 bytes, and its blocks take 32"},
        {{16385, 4, 4, VB_BC1, &(vb_blocks){0}}, VB_ERROR_LIMIT, "the limit is 16384"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_error error = {0};
        assert_false(vb_texture_image_check(&cases[i].image, &error));
        assert_error(&error, cases[i].status, cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bc1_to_bc5_follow_their_rules),
        cmocka_unit_test(every_mode_of_bc7_decodes),
        cmocka_unit_test(given_levels_are_kept_and_the_rest_are_made),
        cmocka_unit_test(a_wrong_description_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
