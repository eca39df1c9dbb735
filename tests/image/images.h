// Images for the tests to work on.
#ifndef VB_TESTS_IMAGES_H
#define VB_TESTS_IMAGES_H

#include "support/test.h"

#include "image/image.h"

#include <math.h>

static inline vb_image blank_image(uint32_t width, uint32_t height, uint32_t channels, vb_channel_type type) {
    vb_error error;
    vb_image image = {width, height, channels, type, NULL};
    assert_succeeds(vb_image_allocate(&image, &error), error);
    return image;
}

// Floats lie from -100 to 100. Integers take any value.
static inline vb_image noise_image(uint32_t width, uint32_t height, uint32_t channels, vb_channel_type type) {
    vb_image image = blank_image(width, height, channels, type);
    uint64_t seed = width * 1000 + height;
    for (size_t i = 0; type == VB_FLOAT32 && i < vb_image_bytes(&image) / 4; i++)
        ((float *)image.pixels)[i] = (float)random_between(&seed, -100, 100);
    for (size_t i = 0; type != VB_FLOAT32 && i < vb_image_bytes(&image); i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)random_between(&seed, 0, 256);
    return image;
}

static inline uint8_t *bytes_at(const vb_image *image, size_t x, size_t y) {
    return (uint8_t *)image->pixels + (y * image->width + x) * image->channels;
}

static inline float *floats_at(const vb_image *image, size_t x, size_t y) {
    return (float *)image->pixels + (y * image->width + x) * image->channels;
}

#define assert_near(value, expected, tolerance)                                        \
    do {                                                                               \
        if (!(fabs((double)(value) - (double)(expected)) <= (tolerance)))              \
            fail_msg("%s is %g, not %g", #value, (double)(value), (double)(expected)); \
    } while (0)

#endif
