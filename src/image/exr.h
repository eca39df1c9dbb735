// What the EXR decoder and encoder share.
#ifndef VB_IMAGE_EXR_H
#define VB_IMAGE_EXR_H

#include "image/codecs.h"

#include <openexr.h>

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

#endif
