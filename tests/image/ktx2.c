// The checksums are of what Basis Universal's own transcoder gives.
#include "image/loading.h"

#include <zlib.h>
#include <zstd.h>

enum { FACES_AT = 36, FORMAT_AT = 12, DESCRIPTOR_AT = 104, CHANNEL_AT = DESCRIPTOR_AT + 31, BLOCKS_AT = 148 };

static vb_bytes uastc_file(uint32_t width, uint32_t height, vb_bytes blocks, bool zstandard) {
    const size_t room = ZSTD_compressBound(blocks.size);
    uint8_t *file = vb_alloc(BLOCKS_AT + room, 1, NULL);
    assert_non_null(file);
    memcpy(file + BLOCKS_AT, blocks.data, blocks.size);
    const size_t size = zstandard ? ZSTD_compress(file + BLOCKS_AT, room, blocks.data, blocks.size, 1) : blocks.size;
    const uint32_t words[] = {0x58544BAB,
                              0xBB303220,
                              0x0A1A0A0D,
                              [4] = 1,
                              width,
                              height,
                              [9] = 1,
                              1,
                              zstandard ? 2 : 0,
                              DESCRIPTOR_AT,
                              BLOCKS_AT - DESCRIPTOR_AT,
                              [20] = BLOCKS_AT,
                              [22] = (uint32_t)size,
                              [DESCRIPTOR_AT / 4 + 3] = 166};
    memcpy(file, words, sizeof words);
    return (vb_bytes){file, BLOCKS_AT + size};
}

static void every_mode_of_uastc_decodes(void **state) {
    (void)state;
    vb_image noise = noise_image(256, 64, 4, VB_UINT8);
    for (int zstandard = 0; zstandard < 2; zstandard++) {
        vb_bytes file = uastc_file(255, 254, (vb_bytes){noise.pixels, vb_image_bytes(&noise)}, zstandard);
        vb_image image = decoded(file, 255, 254);
        assert_int_equal(crc32_z(0, image.pixels, vb_image_bytes(&image)), 0x9F90DE2D);
        vb_image_free(&image);
        vb_bytes_free(&file);
    }
    vb_image_free(&noise);
}

// One solid block of (128, 0, 0, 200).
static vb_bytes solid_file(bool zstandard) {
    return uastc_file(4, 4, LITERAL("\x17\x10\0\0\x19\0\0\0\0\0\0\0\0\0\0\0"), zstandard);
}

static void a_normal_map_may_keep_green_in_alpha(void **state) {
    (void)state;
    vb_bytes file = solid_file(false);
    const uint8_t channels[] = {3, 5}, expected[][4] = {{128, 0, 0, 200}, {128, 200, 232, 255}};
    for (size_t i = 0; i < 2; i++) {
        ((uint8_t *)file.data)[CHANNEL_AT] = channels[i];
        vb_image image = decoded(file, 4, 4);
        assert_memory_equal(bytes_at(&image, 3, 3), expected[i], 4);
        vb_image_free(&image);
    }
    vb_bytes_free(&file);
}

static void other_files_are_refused_with_their_cause(void **state) {
    (void)state;
    const struct {
        size_t at;
        uint8_t value;
        vb_status status;
        const char *words;
    } changes[] = {{FORMAT_AT, 145, VB_ERROR_UNSUPPORTED, "vkFormat 145"},
                   {FACES_AT, 6, VB_ERROR_UNSUPPORTED, "a cube"},
                   {20, 5, VB_ERROR_FORMAT, "UASTC blocks are damaged"},
                   {23, 1, VB_ERROR_LIMIT, "the limit is 16384"}};
    for (size_t i = 0; i < 2 * VB_COUNT_OF(changes); i++) {
        vb_bytes file = solid_file(i % 2);
        assert_cuts_are_safe(file);
        ((uint8_t *)file.data)[changes[i / 2].at] = changes[i / 2].value;
        assert_refused(file, changes[i / 2].status, changes[i / 2].words);
        vb_bytes_free(&file);
    }
}

static vb_bytes corpus_texture(const char *name, const char *extension) {
    char path[128];
    (void)snprintf(path, sizeof path, "ktx/%s.%s", name, extension);
    vb_error error;
    vb_bytes file;
    assert_succeeds(vb_file_read(corpus_file(path), SIZE_MAX, &file, &error), error);
    return file;
}

// The source may be some powers of two larger.
static double psnr_against(const vb_image *image, vb_bytes source_file) {
    vb_error error;
    vb_image source;
    assert_succeeds(vb_image_decode(source_file, &source, &error), error);
    uint8_t *chain = vb_alloc(vb_mip_chain_bytes(source.width, source.height), 1, &error);
    assert_succeeds(chain, error);
    vb_mip_chain_build(&source, (vb_mip_options){0}, chain);
    vb_image level = *image;
    level.pixels =
        chain + vb_mip_chain_bytes(source.width, source.height) - vb_mip_chain_bytes(image->width, image->height);
    vb_difference difference;
    assert_succeeds(vb_image_compare(image, &level, &difference, NULL, &error), error);
    free(chain);
    vb_image_free(&source);
    return difference.psnr;
}

static void real_textures_match_their_sources(void **state) {
    (void)state;
    const struct {
        const char *name;
        uint32_t width, height, checksum; // none for sRGB in UASTC, which the transcoder rounds as if it were linear
    } textures[] = {{"glass_basecolor-alpha", 2048, 1024, 0},
                    {"grill_basecolor-alpha", 1024, 1024, 0x88F476AB},
                    {"hardware_basecolor", 512, 512, 0x1153C0D8},
                    {"hardware_normal", 512, 512, 0xFFC55A33},
                    {"steel_occlusion-rough-metal", 256, 256, 0xE499887B}};
    for (size_t i = 0; i < VB_COUNT_OF(textures); i++) {
        vb_bytes file = corpus_texture(textures[i].name, "ktx2"), source = corpus_texture(textures[i].name, "png");
        vb_image image = decoded(file, textures[i].width, textures[i].height);
        assert_true(psnr_against(&image, source) > 39);
        if (textures[i].checksum)
            assert_int_equal(crc32_z(0, image.pixels, vb_image_bytes(&image)), textures[i].checksum);
        vb_image_free(&image);
        vb_bytes_free(&source);
        vb_bytes_free(&file);
    }
}

static void damaged_etc1s_is_decoded_or_refused(void **state) {
    (void)state;
    vb_bytes file = corpus_texture("hardware_basecolor", "ktx2");
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < 200; round++) {
        uint8_t *byte = (uint8_t *)file.data + (size_t)random_between(&seed, 512, round % 2 ? 4096 : (double)file.size);
        *byte ^= 0xFF;
        vb_error error;
        vb_image image;
        if (!vb_image_decode(file, &image, &error)) {
            assert_error(&error, VB_ERROR_FORMAT, "ETC1S");
            refused++;
        }
        vb_image_free(&image);
        *byte ^= 0xFF;
    }
    assert_true(refused > 0);
    vb_bytes_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_of_uastc_decodes),
        cmocka_unit_test(a_normal_map_may_keep_green_in_alpha),
        cmocka_unit_test(other_files_are_refused_with_their_cause),
        cmocka_unit_test(real_textures_match_their_sources),
        cmocka_unit_test(damaged_etc1s_is_decoded_or_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
