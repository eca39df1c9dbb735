#include "image/images.h"

#include "base/maths.h"
#include "base/memory.h"

typedef struct {
    uint32_t count;
    vb_image levels[16];
} mip_chain;

// Takes the image. Release the chain by freeing its first level.
static mip_chain build(vb_image image, vb_mip_options options) {
    vb_error error;
    size_t bytes = vb_mip_chain_bytes(image.width, image.height), offset = 0;
    uint8_t *texels = vb_alloc(bytes, 1, &error);
    assert_succeeds(texels, error);
    vb_mip_chain_build(&image, options, texels);
    assert_memory_equal(texels, image.pixels, vb_image_bytes(&image));
    mip_chain chain = {1, {{image.width, image.height, 4, VB_UINT8, texels}}};
    for (; chain.count < vb_mip_count(image.width, image.height); chain.count++) {
        uint32_t i = chain.count;
        offset += vb_image_bytes(&chain.levels[i - 1]);
        chain.levels[i] =
            (vb_image){VB_MAX(image.width >> i, 1), VB_MAX(image.height >> i, 1), 4, VB_UINT8, texels + offset};
    }
    assert_int_equal(offset + 4, bytes);
    vb_image_free(&image);
    return chain;
}

// How much of texel `from` lies under texel `to`, as a share of the latter.
static double overlap(size_t from, uint32_t from_size, size_t to, uint32_t to_size) {
    double start = (double)from * to_size / from_size, end = (double)(from + 1) * to_size / from_size;
    return fmax(fmin(end, (double)to + 1) - fmax(start, (double)to), 0);
}

static double area_average(const vb_image *from, const vb_image *to, size_t index, bool srgb) {
    size_t channel = index % 4, to_x = index / 4 % to->width, to_y = index / 4 / to->width;
    double sum = 0;
    for (size_t y = 0; y < from->height; y++) {
        for (size_t x = 0; x < from->width; x++) {
            float value = (float)bytes_at(from, x, y)[channel] / 255;
            sum += overlap(x, from->width, to_x, to->width) * overlap(y, from->height, to_y, to->height) *
                   (srgb ? vb_srgb_to_linear(value) : value);
        }
    }
    return 255 * (srgb ? vb_linear_to_srgb((float)sum) : sum);
}

static void each_level_is_the_area_average_of_the_last(void **state) {
    (void)state;
    const uint32_t sizes[][2] = {{1, 1}, {2, 1}, {1, 7}, {3, 3}, {16, 16}, {70, 4}, {31, 18}, {10, 23}};
    for (size_t s = 0; s < 2 * VB_COUNT_OF(sizes); s++) {
        bool srgb = s % 2;
        mip_chain chain =
            build(noise_image(sizes[s / 2][0], sizes[s / 2][1], 4, VB_UINT8), (vb_mip_options){.srgb = srgb});
        for (const vb_image *level = chain.levels + 1; level < chain.levels + chain.count; level++)
            for (size_t i = 0; i < vb_image_bytes(level); i++)
                assert_near(bytes_at(level, 0, 0)[i], area_average(level - 1, level, i, srgb && i % 4 < 3), 0.6);
        vb_image_free(chain.levels);
    }
}

static void bands_leave_no_row_out(void **state) {
    (void)state;
    for (uint32_t height = 1500; height <= 1501; height++) {
        vb_image image = blank_image(600, height, 4, VB_UINT8);
        for (size_t y = 0; y < height; y++)
            memset(bytes_at(&image, 0, y), 4 + (int)y / 6, (size_t)image.width * 4);
        mip_chain chain = build(image, (vb_mip_options){0});
        for (size_t y = 0; y < chain.levels[1].height; y++)
            assert_near(bytes_at(&chain.levels[1], 299, y)[3], 4 + (double)y / 3, 1.5);
        vb_image_free(chain.levels);
    }
}

static void black_and_white_average_in_linear_light(void **state) {
    (void)state;
    vb_image image = blank_image(2, 2, 4, VB_UINT8);
    memset(image.pixels, 255, 8);
    mip_chain chain = build(image, (vb_mip_options){.srgb = true});
    assert_memory_equal(chain.levels[1].pixels, ((uint8_t[]){188, 188, 188, 128}), 4);
    vb_image_free(chain.levels);
}

static void a_flat_colour_stays_exact(void **state) {
    (void)state;
    for (int i = 0; i < 512; i++) {
        vb_image image = blank_image(14, 10, 4, VB_UINT8);
        memset(image.pixels, i / 2, vb_image_bytes(&image));
        mip_chain chain = build(image, (vb_mip_options){.srgb = i % 2, .alpha_cutoff = 0.5f});
        for (size_t at = 0; at < vb_mip_chain_bytes(14, 10); at++)
            assert_int_equal(bytes_at(chain.levels, 0, 0)[at], i / 2);
        vb_image_free(chain.levels);
    }
}

static double mean(const vb_image *image) {
    double sum = 0;
    for (size_t i = 0; i < vb_image_bytes(image); i++)
        sum += bytes_at(image, 0, 0)[i];
    return sum / (double)vb_image_bytes(image);
}

static void rounding_does_not_brighten_the_levels(void **state) {
    (void)state;
    mip_chain chain = build(noise_image(256, 256, 4, VB_UINT8), (vb_mip_options){0});
    assert_near(mean(&chain.levels[4]), mean(&chain.levels[0]), 0.05);
    vb_image_free(chain.levels);
}

static double coverage(const vb_image *image, float cutoff) {
    size_t passed = 0, texels = (size_t)image->width * image->height;
    for (size_t i = 0; i < texels; i++)
        passed += (float)bytes_at(image, i, 0)[3] / 255 >= cutoff;
    return (double)passed / (double)texels;
}

static void masks_keep_their_coverage(void **state) {
    (void)state;
    const float cutoffs[] = {0.2f, 0.75f};
    for (size_t i = 0; i < VB_COUNT_OF(cutoffs); i++) {
        float cutoff = cutoffs[i];
        mip_chain plain = build(noise_image(255, 128, 4, VB_UINT8), (vb_mip_options){0});
        mip_chain kept = build(noise_image(255, 128, 4, VB_UINT8), (vb_mip_options){.alpha_cutoff = cutoff});
        double wanted = coverage(kept.levels, cutoff);
        assert_true(fabs(coverage(&plain.levels[3], cutoff) - wanted) > 0.15);
        for (int level = 1; level <= 3; level++) {
            assert_near(coverage(&kept.levels[level], cutoff), wanted, 0.02);
            assert_memory_equal(kept.levels[level].pixels, plain.levels[level].pixels, 3);
        }
        vb_image_free(plain.levels);
        vb_image_free(kept.levels);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_is_the_area_average_of_the_last), cmocka_unit_test(bands_leave_no_row_out),
        cmocka_unit_test(black_and_white_average_in_linear_light),    cmocka_unit_test(a_flat_colour_stays_exact),
        cmocka_unit_test(rounding_does_not_brighten_the_levels),      cmocka_unit_test(masks_keep_their_coverage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
