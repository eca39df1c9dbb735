#include "scene/pose_arrays.h"

#include "scene/check.h"

#include <float.h>
#include <string.h>

// Reads `count` numbers, from place `first` on, of an item that has `width`. Returns whether they fit floats.
static inline bool read_numbers(const vb_numbers *numbers, size_t index, size_t width, size_t first, size_t count,
                                double *restrict values) {
    size_t packed = width * (numbers->doubles ? sizeof(double) : sizeof(float));
    const void *item =
        (const char *)numbers->data + (numbers->repeats ? 0 : index * (numbers->stride ? numbers->stride : packed));
    // With no branch, these loops are vectorised. Whatever is not finite as a float leaves a NaN.
    float zeros[4] = {0};
    if (numbers->doubles) {
        memcpy(values, (const double *)item + first, count * sizeof(double));
        return vb_fit_floats(values, count);
    }
    const float *floats = (const float *)item + first;
    for (size_t i = 0; i < count; i++)
        values[i] = floats[i];
    for (size_t i = 0; i < count; i += 4)
        for (size_t lane = 0; lane < VB_MIN(4, count - i); lane++)
            zeros[lane] += 0 * floats[i + lane];
    return zeros[0] + zeros[1] + zeros[2] + zeros[3] == 0;
}

// A matrix that is not finite is left to hide its instance.
static bool is_affine(const vb_numbers *matrices, size_t index) {
    double row[4];
    return !read_numbers(matrices, index, 16, 12, 4, row) ||
           fabs(row[0]) + fabs(row[1]) + fabs(row[2]) + fabs(row[3] - 1) <= 1e-4;
}

bool vb_check_poses(const vb_poses *poses, size_t count, vb_error *error) {
    if (!vb_check_given(poses, "list of poses", error))
        return false;
    bool has_parts = poses->positions.data || poses->quaternions.data || poses->rotations.data || poses->scales.data;
    if ((poses->matrices_3x4.data != NULL) + (poses->matrices_4x4.data != NULL) + has_parts > 1)
        return vb_fail(error, VB_ERROR_ARGUMENT, "give poses either as matrices or as their parts");
    if (poses->quaternions.data && poses->rotations.data)
        return vb_fail(error, VB_ERROR_ARGUMENT, "give quaternions or rotations, not both");
    for (size_t i = 0; poses->matrices_4x4.data && i < count; i++)
        if (!is_affine(&poses->matrices_4x4, i))
            return vb_fail(error, VB_ERROR_ARGUMENT, "the last row of matrix %zu is not 0, 0, 0, 1; is it transposed?",
                           i);
    return true;
}

// A quaternion of no length gives NaN.
static void turn_by_quaternion(const double quaternion[4], double turn[9]) {
    double w = quaternion[0], x = quaternion[1], y = quaternion[2], z = quaternion[3];
    double s = 2 / (w * w + x * x + y * y + z * z);
    const double rows[9] = {1 - s * (y * y + z * z), s * (x * y - z * w),     s * (x * z + y * w),
                            s * (x * y + z * w),     1 - s * (x * x + z * z), s * (y * z - x * w),
                            s * (x * z - y * w),     s * (y * z + x * w),     1 - s * (x * x + y * y)};
    memcpy(turn, rows, sizeof rows);
}

static bool compose(const vb_poses *poses, size_t index, vb_transform *transform) {
    double position[3] = {0}, turn[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1}, scale[3] = {1, 1, 1}, quaternion[4];
    bool fits = !poses->positions.data || read_numbers(&poses->positions, index, 3, 0, 3, position);
    if (poses->rotations.data)
        fits &= read_numbers(&poses->rotations, index, 9, 0, 9, turn);
    if (poses->quaternions.data) {
        fits &= read_numbers(&poses->quaternions, index, 4, 0, 4, quaternion);
        turn_by_quaternion(quaternion, turn);
        fits &= isfinite(turn[0]);
    }
    if (poses->scales.data)
        fits &= read_numbers(&poses->scales, index, 3, 0, 3, scale);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            transform->m[row][column] = turn[3 * row + column] * scale[column];
        transform->m[row][3] = position[row];
    }
    return fits && (!poses->scales.data || vb_check_transform(transform, NULL));
}

bool vb_read_pose(const vb_poses *poses, size_t index, vb_transform *transform) {
    bool is_full = poses->matrices_4x4.data;
    if (!is_full && !poses->matrices_3x4.data)
        return compose(poses, index, transform);
    return read_numbers(is_full ? &poses->matrices_4x4 : &poses->matrices_3x4, index, is_full ? 16 : 12, 0, 12,
                        (double *)transform->m);
}
