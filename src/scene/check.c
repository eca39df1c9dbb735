#include "scene/check.h"

#include <float.h>
#include <string.h>

bool vb_check_count(size_t count, const char *plural, vb_error *error) {
    return count <= VB_MAX_SCENE_ITEMS ||
           vb_fail(error, VB_ERROR_LIMIT, "a scene holds at most %d %s", VB_MAX_SCENE_ITEMS, plural);
}

bool vb_check_image_size(const vb_image *image, vb_error *error) {
    if (!image->pixels || !image->width || !image->height)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the image has no pixels");
    if (image->width > VB_MAX_TEXTURE_SIDE || image->height > VB_MAX_TEXTURE_SIDE)
        return vb_fail(error, VB_ERROR_LIMIT, "the image is %u x %u, and the limit is %d a side", image->width,
                       image->height, VB_MAX_TEXTURE_SIDE);
    return true;
}

size_t vb_first_non_finite(const float *values, size_t count) {
    // With no early exit, this pass is vectorised.
    int all_finite = 1;
    for (size_t i = 0; i < count; i++)
        all_finite &= fabsf(values[i]) <= FLT_MAX;
    size_t first = all_finite ? count : 0;
    while (first < count && isfinite(values[first]))
        first++;
    return first;
}

bool vb_fit_floats(const double *values, size_t count) {
    bool fit = true;
    for (size_t i = 0; i < count; i++)
        fit &= fabs(values[i]) <= FLT_MAX;
    return fit;
}

char *vb_copy_name(const char *name, vb_error *error) {
    return name ? vb_copy(name, strlen(name) + 1, 1, error) : vb_alloc(1, 1, error);
}
