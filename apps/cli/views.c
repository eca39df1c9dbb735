#include "views.h"

#include "camera.h"

#include <math.h>
#include <stdlib.h>

// The last moment is left out, since it is also the first of an animation that repeats. Durations are floats in files.
static double frames_in(double seconds, double fps) {
    return fmax(1, ceil(seconds * fps * (1 - 1e-6)));
}

static bool check_frame_count(double count, vb_error *error) {
    return count <= VB_CLI_MAX_VIEWS ||
           vb_cli_fail(error, "that would be %.0f views, and the limit is %d", count, VB_CLI_MAX_VIEWS);
}

bool vb_cli_check_view_options(const vb_options *options, vb_error *error) {
    const vb_camera_options *camera = &options->camera;
    if (camera->file && camera->turntable)
        return vb_cli_fail(error, "give --cameras or --turntable, not both");
    if (options->duration > 0 && (options->fps == 0 || camera->file || camera->turntable))
        return vb_cli_fail(error,
                           "--duration needs --fps, and no --cameras or --turntable, which set the count of views");
    return check_frame_count(frames_in(options->duration, options->fps), error) &&
           vb_cli_check_camera_options(options, error);
}

void vb_cli_free_views(vb_view_list *views) {
    free(views->cameras);
    free(views->times);
}

uint32_t vb_cli_count_views(const vb_options *options) {
    if (options->camera.turntable)
        return options->camera.turntable;
    return options->fps > 0 && options->duration == 0 ? 0 : (uint32_t)frames_in(options->duration, options->fps);
}

static bool count_frames(const vb_options *options, const vb_scene *scene, uint32_t *count, vb_error *error) {
    double duration = vb_scene_get_info(scene).duration;
    if (duration == 0)
        return vb_cli_fail(error, "the scene has no animation to give --fps a length; add --duration SECONDS");
    if (options->time.value >= duration)
        return vb_cli_fail(error, "the animation ends at %g seconds, before --time; add --duration SECONDS", duration);
    double frames = frames_in(duration - options->time.value, options->fps);
    *count = (uint32_t)fmin(frames, VB_CLI_MAX_VIEWS);
    return check_frame_count(frames, error);
}

static bool make_turntable(const vb_options *options, const vb_scene *scene, vb_view_list *views, vb_error *error) {
    const vb_camera_options *given = &options->camera;
    vb_camera first = vb_cli_adjust_camera((vb_camera){0}, given);
    double aspect = (double)options->settings.width / options->settings.height;
    return (vb_cli_camera_is_placed(given) ? vb_cli_choose_camera(options, scene, &first, error)
                                           : vb_scene_frame_turntable(scene, aspect, &first, error)) &&
           vb_camera_turntable(&first, given->up.xyz, views->count, views->cameras, error);
}

// The animation may carry one of the scene's own cameras. Any other stands still.
static bool make_sequence(const vb_options *options, vb_scene *scene, vb_view_list *views, vb_error *error) {
    bool carried =
        options->camera.name || (!vb_cli_camera_is_placed(&options->camera) && vb_scene_get_info(scene).cameras);
    if (!vb_cli_choose_camera(options, scene, &views->cameras[0], error))
        return false;
    for (uint32_t i = 1; i < views->count; i++) {
        views->cameras[i] = views->cameras[0];
        if (carried && !(vb_scene_set_time(scene, views->times[i], error) &&
                         vb_cli_choose_camera(options, scene, &views->cameras[i], error)))
            return false;
    }
    return true;
}

static bool make_single(const vb_options *options, const vb_scene *scene, vb_view_list *views, vb_error *error) {
    if (!vb_cli_choose_camera(options, scene, &views->cameras[views->count - 1], error))
        return false;
    if (views->count > 1)
        views->cameras[0] =
            vb_cli_adjust_camera(vb_scene_flight(scene, NULL)[options->camera.frame - 1], &options->camera);
    return true;
}

bool vb_cli_make_views(const vb_options *options, vb_scene *scene, vb_view_list *views, vb_error *error) {
    bool many = vb_cli_has_many_views(options);
    bool has_forerunner = !many && options->camera.frame != VB_NONE && options->camera.frame > 0;
    *views = (vb_view_list){.count = vb_cli_count_views(options) + has_forerunner};
    if (!views->count && !count_frames(options, scene, &views->count, error))
        return false;
    views->cameras = vb_cli_alloc(views->count, sizeof *views->cameras, error);
    views->times = options->fps > 0 ? vb_cli_alloc(views->count, sizeof *views->times, error) : NULL;
    if (!views->cameras || (options->fps > 0 && !views->times))
        return false;
    for (uint32_t i = 0; views->times && i < views->count; i++)
        views->times[i] = vb_cli_time_of(options, i);
    if (options->camera.turntable)
        return make_turntable(options, scene, views, error);
    return views->times ? make_sequence(options, scene, views, error) : make_single(options, scene, views, error);
}
