#include "outputs.h"

#include "paths.h"

#include <math.h>
#include <stdlib.h>

// A movement of an eighth of the picture saturates its channel.
#define VELOCITY_GAIN 4
// The farthest surface stays apart from the black background.
#define FARTHEST_GRAY 0.15f

typedef void painter(const void *values, size_t pixels, uint8_t *rgb);

static uint8_t to_byte(float value) {
    return (uint8_t)lrintf(255 * fminf(fmaxf(value, 0), 1));
}

static void paint_depth(const void *values, size_t pixels, uint8_t *rgb) {
    const float *depths = values;
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < pixels; i++) {
        if (isfinite(depths[i])) {
            nearest = fminf(nearest, depths[i]);
            farthest = fmaxf(farthest, depths[i]);
        }
    }
    float slope = farthest > nearest ? (1 - FARTHEST_GRAY) / (farthest - nearest) : 0;
    for (size_t i = 0; i < pixels; i++, rgb += 3)
        rgb[0] = rgb[1] = rgb[2] = isfinite(depths[i]) ? to_byte(1 - (depths[i] - nearest) * slope) : 0;
}

// Each step of the hash can be undone in 24 bits, so the first 16,777,215 numbers have colours of their own.
// The background, VB_NONE, wraps to 0 and stays black.
static void paint_numbers(const uint32_t *numbers, size_t stride, size_t pixels, uint8_t *rgb) {
    const uint32_t mask = 0xFFFFFF;
    for (size_t i = 0; i < pixels; i++) {
        uint32_t hash = (numbers[stride * i] + 1) * 0x9E3779u & mask;
        hash = (hash ^ hash >> 12) * 0x85EBCBu & mask;
        for (int c = 0; c < 3; c++)
            *rgb++ = (uint8_t)(hash >> 8 * c);
    }
}

static void paint_ids(const void *values, size_t pixels, uint8_t *rgb) {
    paint_numbers(values, 2, pixels, rgb);
}

static void paint_labels(const void *values, size_t pixels, uint8_t *rgb) {
    paint_numbers(values, 1, pixels, rgb);
}

static void paint_barycentrics(const void *values, size_t pixels, uint8_t *rgb) {
    for (size_t i = 0; i < 3 * pixels; i++)
        rgb[i] = to_byte(((const float *)values)[i]);
}

static void paint_normals(const void *values, size_t pixels, uint8_t *rgb) {
    for (size_t i = 0; i < 3 * pixels; i++)
        rgb[i] = to_byte(0.5f + 0.5f * ((const float *)values)[i]);
}

static void paint_velocity(const void *values, size_t pixels, uint8_t *rgb) {
    for (size_t i = 0; i < pixels; i++)
        for (size_t c = 0; c < 3; c++)
            *rgb++ = to_byte(0.5f + (c < 2 ? VELOCITY_GAIN * ((const float *)values)[2 * i + c] : 0));
}

// The other outputs are colours, which vb_image_save converts as needed.
static painter *const painters[] = {
    [VB_OUTPUT_DEPTH] = paint_depth,
    [VB_OUTPUT_IDS] = paint_ids,
    [VB_OUTPUT_BARYCENTRICS] = paint_barycentrics,
    [VB_OUTPUT_NORMAL] = paint_normals,
    [VB_OUTPUT_VELOCITY] = paint_velocity,
    [VB_OUTPUT_LABELS] = paint_labels,
};

bool vb_cli_save_output(vb_cli_output output, const vb_image *image, const char *path, vb_error *error) {
    painter *paint = vb_cli_has_extension(path, ".npy .exr") ? NULL : painters[output];
    bool as_fractions = output == VB_OUTPUT_MATERIAL && vb_cli_has_extension(path, ".exr"); // its bytes are not sRGB
    if (!paint && !as_fractions)
        return vb_image_save(path, image, error);

    size_t pixels = (size_t)image->width * image->height;
    vb_image converted = {image->width, image->height, 3, paint ? VB_UINT8 : VB_FLOAT32,
                          vb_cli_alloc(3 * pixels, paint ? 1 : sizeof(float), error)};
    if (!converted.pixels)
        return false;
    if (paint)
        paint(image->pixels, pixels, converted.pixels);
    else
        for (size_t i = 0; i < 3 * pixels; i++)
            ((float *)converted.pixels)[i] = (float)((const uint8_t *)image->pixels)[i] / 255;
    bool ok = vb_image_save(path, &converted, error);
    free(converted.pixels);
    return ok;
}
