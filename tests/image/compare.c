#include "image/images.h"

static vb_difference compared(const vb_image *a, const vb_image *b, vb_image *picture) {
    vb_error error;
    vb_difference difference;
    assert_succeeds(vb_image_compare(a, b, &difference, picture, &error), error);
    return difference;
}

static vb_image opaque_gray(uint32_t side, uint8_t gray) {
    vb_image image = blank_image(side, side, 4, VB_UINT8);
    for (size_t i = 0; i < vb_image_bytes(&image); i++)
        bytes_at(&image, 0, 0)[i] = i % 4 == 3 ? 255 : gray;
    return image;
}

static void an_image_equals_itself(void **state) {
    (void)state;
    vb_image images[] = {noise_image(30, 20, 4, VB_UINT8), noise_image(1, 1, 1, VB_UINT8),
                         noise_image(5, 40, 3, VB_FLOAT32)};
    memcpy(images[2].pixels, (float[]){INFINITY, NAN, -INFINITY}, 3 * sizeof(float));
    for (size_t i = 0; i < VB_COUNT_OF(images); i++) {
        vb_difference difference = compared(&images[i], &images[i], NULL);
        assert_int_equal(difference.pixels, (uint64_t)images[i].width * images[i].height);
        assert_true(difference.largest == 0 && difference.rmse == 0 && isinf(difference.psnr));
        assert_near(difference.ssim, 1, 1e-9);
        vb_image_free(&images[i]);
    }
}

static void a_change_of_brightness_gives_the_textbook_figures(void **state) {
    (void)state;
    vb_image a = opaque_gray(16, 100), b = opaque_gray(16, 110);
    vb_difference difference = compared(&a, &b, NULL);
    assert_int_equal(difference.pixels_past_one_step, 256);
    assert_near(difference.rmse, 10, 1e-9);
    assert_near(difference.psnr, 28.1308, 1e-4);
    assert_near(difference.ssim, (2 * 100 * 110 + 6.5025) / (100 * 100 + 110 * 110 + 6.5025), 1e-9);
    vb_image_free(&a);
    vb_image_free(&b);
}

// Under the window, a checkerboard of 90 and 110 has a mean of 100 and a variance of 100.
static void ssim_sees_structure(void **state) {
    (void)state;
    vb_image flat = opaque_gray(25, 100), checks = opaque_gray(25, 90);
    for (size_t i = 0; i < (size_t)25 * 25; i += 2)
        memset(bytes_at(&checks, i, 0), 110, 3);
    assert_near(compared(&flat, &checks, NULL).ssim, 58.5225 / (100 + 58.5225), 1e-5);
    vb_image_free(&flat);
    vb_image_free(&checks);
}

static void steps_are_counted_and_shown(void **state) {
    (void)state;
    vb_image a = opaque_gray(4, 100), b = opaque_gray(4, 100), picture;
    bytes_at(&b, 1, 0)[0] = 101;
    bytes_at(&b, 2, 0)[2] = 98;
    bytes_at(&b, 3, 0)[3] = 200;
    vb_difference difference = compared(&a, &b, &picture);
    assert_int_equal(difference.pixels_past_one_step, 2);
    assert_near(difference.largest, 55, 0);
    const uint8_t *same = bytes_at(&picture, 0, 0), *one = bytes_at(&picture, 1, 0), *two = bytes_at(&picture, 2, 0);
    assert_true(same[0] == same[2] && one[2] > one[0] && two[0] > two[2]);
    vb_image_free(&picture);
    vb_image_free(&a);
    vb_image_free(&b);
}

static void floats_are_encoded_and_not_clamped(void **state) {
    (void)state;
    vb_image half = {1, 1, 1, VB_FLOAT32, (float[]){0.5f}}, byte = {1, 1, 1, VB_UINT8, (uint8_t[]){188}};
    assert_near(compared(&half, &byte, NULL).largest, 0.484, 0.01);
    vb_image two = {1, 1, 1, VB_FLOAT32, (float[]){2}}, three = {1, 1, 1, VB_FLOAT32, (float[]){3}};
    assert_int_equal(compared(&two, &three, NULL).pixels_past_one_step, 1);
    assert_int_equal(compared(&two, &(vb_image){1, 1, 1, VB_FLOAT32, (float[]){NAN}}, NULL).pixels_past_one_step, 1);
}

static void unlike_images_are_refused(void **state) {
    (void)state;
    uint32_t pixels[4] = {0};
    vb_error error;
    vb_difference difference;
    vb_image wide = {2, 1, 1, VB_UINT8, pixels}, tall = {1, 2, 1, VB_UINT8, pixels}, ids = {2, 1, 1, VB_UINT32, pixels};
    assert_false(vb_image_compare(&wide, &tall, &difference, NULL, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "2x1 and 1x2");
    assert_false(vb_image_compare(&wide, &ids, &difference, NULL, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "32-bit integers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_equals_itself),
        cmocka_unit_test(a_change_of_brightness_gives_the_textbook_figures),
        cmocka_unit_test(ssim_sees_structure),
        cmocka_unit_test(steps_are_counted_and_shown),
        cmocka_unit_test(floats_are_encoded_and_not_clamped),
        cmocka_unit_test(unlike_images_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
