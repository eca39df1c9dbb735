// The file of --cameras: a JSON list of look-at cameras and matrices, each with any lens and time.
#include "camera.h"
#include "json_file.h"
#include "suggest.h"
#include "values.h"
#include "views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_vector(const json_t *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(list, i)))
            return false;
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return json_array_size(list) == count;
}

static bool read_rows(const json_t *rows, double *matrix, size_t side) {
    size_t count = json_array_size(rows);
    bool ok = count >= 3 && count <= side;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_vector(json_array_get(rows, i), matrix + i * side, side);
    return ok;
}

static bool read_matrix(const json_t *rows, vb_pose_convention convention, vb_camera *camera, vb_error *error) {
    double matrix[16] = {[15] = 1};
    return read_rows(rows, matrix, 4) ? vb_camera_set_pose(camera, matrix, convention, error)
                                      : vb_cli_fail(error, "a matrix is a list of 4 rows, each a list of 4 numbers");
}

static bool read_point(const json_t *object, const char *key, double point[3], vb_error *error) {
    const json_t *value = json_object_get(object, key);
    return !value || read_vector(value, point, 3) || vb_cli_fail(error, "\"%s\" must be a list of 3 numbers", key);
}

static bool read_pose(const json_t *object, vb_camera *camera, vb_error *error) {
    const json_t *matrix = json_object_get(object, "matrix"), *extrinsics = json_object_get(object, "extrinsics");
    bool eye = json_object_get(object, "eye"), target = json_object_get(object, "target");
    bool aimed = eye || target || json_object_get(object, "up");
    if (aimed + (matrix != NULL) + (extrinsics != NULL) != 1 || (aimed && !(eye && target)))
        return vb_cli_fail(error, "give either \"eye\" and \"target\", or \"matrix\", or \"extrinsics\"");
    if (!aimed)
        return read_matrix(matrix ? matrix : extrinsics, matrix ? VB_POSE_OPENGL : VB_POSE_OPENCV, camera, error);
    return read_point(object, "eye", camera->eye, error) && read_point(object, "target", camera->target, error) &&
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
    if ((lens.fov > 0) + (lens.ortho_height > 0) + (json_object_get(object, "intrinsics") != NULL) > 1)
        return vb_cli_fail(error, "give only one of \"fov\", \"ortho\" and \"intrinsics\"");
    if (lens.fov > VB_CLI_MOST_FOV)
        return vb_cli_fail(error, "\"fov\" is in degrees, up to %d", VB_CLI_MOST_FOV);
    *camera = vb_cli_adjust_camera(*camera, &lens);
    return true;
}

// The size of the picture that the intrinsics are for. They scale to one of the same shape, give or take a pixel.
static bool read_size(const json_t *object, const vb_options *options, double size[2], vb_error *error) {
    const json_t *own = json_object_get(object, "size");
    size[0] = options->settings.width;
    size[1] = options->settings.height;
    if (!own)
        return options->has_size || vb_cli_fail(error, "\"intrinsics\" are in pixels, so they need \"size\" or --size");
    return (read_vector(own, size, 2) && fmin(size[0], size[1]) >= 1 && fmax(size[0], size[1]) <= 1e6 &&
            size[0] == floor(size[0]) && size[1] == floor(size[1])) ||
           vb_cli_fail(error, "\"size\" must be a width and a height in pixels");
}

static bool read_intrinsics(const json_t *object, const vb_options *options, vb_camera *camera, vb_error *error) {
    const json_t *intrinsics = json_object_get(object, "intrinsics");
    if (!intrinsics)
        return true;
    double matrix[9], listed[4], size[2];
    if (read_vector(intrinsics, listed, 4))
        memcpy(matrix, (double[]){listed[0], 0, listed[2], 0, listed[1], listed[3], 0, 0, 1}, sizeof matrix);
    else if (!read_rows(intrinsics, matrix, 3))
        return vb_cli_fail(error, "\"intrinsics\" must be [fx, fy, cx, cy], or a list of 3 rows of 3 numbers");
    uint32_t width = options->settings.width, height = options->settings.height;
    if (!read_size(object, options, size, error) ||
        !vb_camera_set_intrinsics(camera, matrix, (uint32_t)size[0], (uint32_t)size[1], error))
        return false;
    return vb_camera_fit(camera, width, height, NULL) ||
           vb_cli_fail(error, "its \"size\" has another shape than the picture's %ux%u; give --size %.0fx%.0f", width,
                       height, size[0], size[1]);
}

static bool read_time(const json_t *object, double *time, vb_error *error) {
    const json_t *value = json_object_get(object, "time");
    if (value)
        *time = json_number_value(value);
    return !value || (json_is_number(value) && *time >= 0) || vb_cli_fail(error, "\"time\" must be seconds, from 0");
}

static bool read_world(const json_t *object, uint32_t *world, vb_error *error) {
    const json_t *value = json_object_get(object, "world");
    double number = json_number_value(value);
    if (value && !(json_is_number(value) && number >= 0 && number < VB_MAX_WORLDS && number == floor(number)))
        return vb_cli_fail(error, "\"world\" must be a whole number from 0 to %d", VB_MAX_WORLDS - 1);
    *world = (uint32_t)number;
    return true;
}

// A key that looks like one of ours is a mistake. Any other is the user's own, and gets one warning a file.
static bool check_key(const char *key, bool *warned, vb_error *error) {
    static const char *const keys[] = {"fov",    "ortho",      "near",       "far",  "eye",  "target", "up",
                                       "matrix", "extrinsics", "intrinsics", "size", "time", "opengl", "world"};
    enum { LENS_KEYS = 4 }; // "fov_degrees" is meant for us, and "timestamp" is not
    vb_suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < VB_CLI_COUNT(keys); i++) {
        if (strcmp(key, keys[i]) == 0)
            return true;
        suggestion.slips_only = i >= LENS_KEYS;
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

static bool read_camera(json_t *entry, const vb_options *options, vb_camera *camera, bool *warned, vb_error *error) {
    *camera = vb_cli_adjust_camera((vb_camera){0}, &options->camera);
    if (json_is_array(entry))
        return read_matrix(entry, VB_POSE_OPENGL, camera, error);
    for (void *item = json_object_iter(entry); item; item = json_object_iter_next(entry, item))
        if (!check_key(json_object_iter_key(item), warned, error))
            return false;
    return read_pose(entry, camera, error) && read_lens(entry, camera, error) &&
           read_intrinsics(entry, options, camera, error) && read_world(entry, &camera->world, error);
}

// What the library would refuse when it came to draw the camera, by then with no word of the file.
static bool check_camera(const vb_camera *camera, const vb_settings *settings, vb_error *error) {
    vb_camera_matrices matrices;
    return vb_cli_check_camera(camera, error) &&
           vb_camera_get_matrices(camera, NULL, settings->width, settings->height, &matrices, error);
}

static bool read_list(const json_t *list, const vb_options *options, vb_view_list *views, vb_error *error) {
    views->count = (uint32_t)json_array_size(list);
    if (!views->count)
        return vb_cli_fail(error, "it must be a list of cameras, like [{\"eye\": [0, 1, 5], \"target\": [0, 0, 0]}]");
    if (views->count > VB_CLI_MAX_VIEWS)
        return vb_cli_fail(error, "it has %u cameras, and the limit is %d", views->count, VB_CLI_MAX_VIEWS);
    views->cameras = vb_cli_alloc(views->count, sizeof *views->cameras, error);
    views->times = vb_cli_alloc(views->count, sizeof *views->times, error);
    if (!views->cameras || !views->times)
        return false;
    bool warned = false, timed = options->fps > 0;
    for (uint32_t i = 0; i < views->count; i++) {
        json_t *entry = json_array_get(list, i);
        views->times[i] = vb_cli_time_of(options, i);
        timed |= json_object_get(entry, "time") != NULL;
        if (!read_camera(entry, options, &views->cameras[i], &warned, error) ||
            !check_camera(&views->cameras[i], &options->settings, error) || !read_time(entry, &views->times[i], error))
            return vb_cli_fail(error, "camera %u: %s", i, error->message);
    }
    if (!timed) {
        free(views->times);
        views->times = NULL;
    }
    return true;
}

bool vb_cli_read_cameras(const vb_options *options, vb_view_list *views, vb_error *error) {
    *views = (vb_view_list){0};
    json_t *root = vb_cli_load_json(options->camera.file, error);
    bool ok = root && (read_list(root, options, views, error) ||
                       vb_cli_fail(error, "%s: %s", options->camera.file, error->message));
    json_decref(root);
    return ok;
}
