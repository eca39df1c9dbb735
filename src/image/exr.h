// What the EXR decoder and encoder share.
#ifndef VB_IMAGE_EXR_H
#define VB_IMAGE_EXR_H

#include "image/codecs.h"

#include <openexr.h>
#include <string.h>

static inline bool vb_exr_check(exr_result_t result, vb_error *error) {
    vb_status status = result == EXR_ERR_OUT_OF_MEMORY ? VB_ERROR_MEMORY : VB_ERROR_FORMAT;
    return result == EXR_ERR_SUCCESS || vb_fail(error, status, "bad EXR: %s", exr_get_default_error_message(result));
}

// Without a handler, OpenEXR prints its errors as well as returning them.
static inline void vb_exr_keep_quiet(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr;
    (void)code;
    (void)message;
}

// Where the EXR channel of that name lies in a pixel, or VB_NONE.
static inline uint32_t vb_exr_channel_index(const char *name) {
    static const char names[] = "RGBA";
    const char *found = strlen(name) == 1 ? strchr(names, *name) : NULL;
    return found ? (uint32_t)(found - names) : VB_NONE;
}

// Points a chunk's channel at channel `index` of the image, with the chunk's corner at (x, y).
static inline void vb_exr_bind_channel(exr_coding_channel_info_t *channel, const vb_image *image, size_t x, size_t y,
                                       uint32_t index) {
    channel->user_data_type = image->type == VB_UINT32 ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = 4;
    channel->user_pixel_stride = (int32_t)image->channels * 4;
    channel->user_line_stride = (int32_t)image->width * channel->user_pixel_stride;
    channel->decode_to_ptr = (uint8_t *)image->pixels + ((y * image->width + x) * image->channels + index) * 4;
}

#endif
