// The file of --cameras: a JSON list of look-at cameras and camera-to-world matrices.
#include "camera.h"
#include "suggest.h"
#include "values.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Matrices often come from single precision, or from text with a few digits.
#define MATRIX_TOLERANCE 1e-4

static bool read_vector(const json_t *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(list, i)))
            return false;
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return json_array_size(list) == count;
}

// As in glTF and OpenGL, the camera looks along its -Z, and its Y is up.
static bool read_matrix(const json_t *rows, vb_camera *camera, vb_error *error) {
    double m[4][4] = {[3][3] = 1};
    size_t count = json_array_size(rows);
    bool ok = count == 3 || count == 4;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_vector(json_array_get(rows, i), m[i], 4);
    if (!ok)
        return vb_cli_fail(error, "a matrix is a list of 4 rows, each a list of 4 numbers");
    if (fabs(m[3][0]) + fabs(m[3][1]) + fabs(m[3][2]) + fabs(m[3][3] - 1) > MATRIX_TOLERANCE)
        return vb_cli_fail(error, "the matrix's last row is not 0, 0, 0, 1; is it transposed?");
    double cross[3];
    vb_cli_cross(m[0], m[1], cross);
    if (cross[0] * m[2][0] + cross[1] * m[2][1] + cross[2] * m[2][2] <= 0)
        return vb_cli_fail(error, "the matrix mirrors or flattens; its columns are right, up, backward and position");
    for (int i = 0; i < 3; i++) {
        camera->eye[i] = m[i][3];
        camera->target[i] = m[i][3] - m[i][2];
        camera->up[i] = m[i][1];
    }
    return true;
}

static bool read_point(const json_t *object, const char *key, double point[3], vb_error *error) {
    const json_t *value = json_object_get(object, key);
    return !value || read_vector(value, point, 3) || vb_cli_fail(error, "\"%s\" must be a list of 3 numbers", key);
}

static bool read_pose(const json_t *object, vb_camera *camera, vb_error *error) {
    const json_t *matrix = json_object_get(object, "matrix");
    bool eye = json_object_get(object, "eye"), target = json_object_get(object, "target");
    if (matrix ? eye || target || json_object_get(object, "up") : !eye || !target)
        return vb_cli_fail(error, "give either \"eye\" and \"target\", or \"matrix\"");
    return matrix
               ? read_matrix(matrix, camera, error)
               : read_point(object, "eye", camera->eye, error) && read_point(object, "target", camera->target, error) &&
                     read_point(object, "up", camera->up, error);
}

static bool read_positive(const json_t *object, const char *key, double *number, vb_error *error) {
    const json_t *value = json_object_get(object, key);
    *number = json_number_value(value);
    return !value || *number > 0 || vb_cli_fail(error, "\"%s\" must be a number above 0", key);
}

static bool read_lens(const json_t *object, vb_camera *camera, vb_error *error) {
    vb_camera_options lens = {.frame = VB_NONE};
    if (!read_positive(object, "fov", &lens.fov, error) || !read_positive(object, "ortho", &lens.ortho_height, error) ||
        !read_positive(object, "near", &lens.near_plane, error) ||
        !read_positive(object, "far", &lens.far_plane, error))
        return false;
    if (lens.fov > 0 && lens.ortho_height > 0)
        return vb_cli_fail(error, "give either \"fov\" or \"ortho\"");
    if (lens.fov > VB_CLI_MOST_FOV)
        return vb_cli_fail(error, "\"fov\" is in degrees, up to %d", VB_CLI_MOST_FOV);
    *camera = vb_cli_adjust_camera(*camera, &lens);
    return true;
}

// A key that looks like one of ours is a mistake. Any other is the user's own, and gets one warning a file.
static bool check_key(const char *key, bool *warned, vb_error *error) {
    static const char *const keys[] = {"eye", "target", "up", "matrix", "fov", "ortho", "near", "far"};
    vb_suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < VB_CLI_COUNT(keys); i++) {
        if (strcmp(key, keys[i]) == 0)
            return true;
        vb_cli_suggest(&suggestion, keys[i]);
    }
    if (*suggestion.text)
        return vb_cli_fail(error, "there is no key \"%s\"%s", key, suggestion.text);
    if (!*warned) {
        char warning[256];
        snprintf(warning, sizeof warning, "ignoring \"%.100s\" and any other unknown key of a camera", key);
        vb_cli_log(VB_LOG_WARNING, warning);
    }
    *warned = true;
    return true;
}

static bool read_camera(json_t *entry, vb_camera *camera, bool *warned, vb_error *error) {
    if (json_is_array(entry))
        return read_matrix(entry, camera, error);
    for (void *item = json_object_iter(entry); item; item = json_object_iter_next(entry, item))
        if (!check_key(json_object_iter_key(item), warned, error))
            return false;
    return read_pose(entry, camera, error) && read_lens(entry, camera, error);
}

// Steps over the byte order mark that some editors put before UTF-8.
static bool skip_mark(FILE *file, vb_error *error) {
    int first = getc(file);
    if (first == EOF)
        return vb_cli_fail(error, "%s", ferror(file) ? strerror(errno) : "it is empty");
    if (first < 0x80)
        return ungetc(first, file) != EOF;
    return (first == 0xEF && getc(file) == 0xBB && getc(file) == 0xBF) ||
           vb_cli_fail(error, "it is not JSON in UTF-8; was it saved as UTF-16?");
}

static json_t *parse_stream(FILE *file, vb_error *error) {
    if (!skip_mark(file, error))
        return NULL;
    json_error_t problem;
    json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root)
        vb_cli_set_error(error, "line %d: %s", problem.line, problem.text);
    return root;
}

static vb_camera *read_list(const json_t *list, const vb_camera_options *options, uint32_t *count, vb_error *error) {
    *count = (uint32_t)json_array_size(list);
    if (!*count) {
        vb_cli_set_error(error, "it must be a list of cameras, like [{\"eye\": [0, 1, 5], \"target\": [0, 0, 0]}]");
        return NULL;
    }
    vb_camera *cameras = vb_cli_alloc(*count, sizeof *cameras, error);
    bool warned = false;
    for (uint32_t i = 0; cameras && i < *count; i++) {
        cameras[i] = vb_cli_adjust_camera(cameras[i], options);
        if (!read_camera(json_array_get(list, i), &cameras[i], &warned, error) ||
            !vb_cli_check_camera(&cameras[i], error)) {
            vb_cli_set_error(error, "camera %u: %s", i, error->message);
            free(cameras);
            return NULL;
        }
    }
    return cameras;
}

vb_camera *vb_cli_read_cameras(const vb_camera_options *options, uint32_t *count, vb_error *error) {
    FILE *file = fopen(options->file, "rb");
    if (!file) {
        vb_cli_set_error(error, "cannot read %s: %s", options->file, strerror(errno));
        return NULL;
    }
    json_t *root = parse_stream(file, error);
    fclose(file);
    vb_camera *cameras = root ? read_list(root, options, count, error) : NULL;
    json_decref(root);
    if (!cameras)
        vb_cli_set_error(error, "%s: %s", options->file, error->message);
    return cameras;
}
