#include "session.h"

#include <pthread.h>

typedef struct {
    const vb_device_desc *desc;
    vb_error error;
} device_start;

static void *start_device(void *argument) {
    device_start *start = argument;
    return vb_device_create(start->desc, &start->error);
}

static bool set_environment(vb_scene *scene, const vb_environment_options *options, vb_error *error) {
    const float radians_per_degree = 0.017453292f;
    vb_image map = {0};
    bool ok =
        (!options->file || vb_image_load(options->file, &map, error)) &&
        vb_scene_set_environment(scene, options->file ? &map : NULL, options->has_intensity ? options->intensity : 1,
                                 options->rotation * radians_per_degree, error);
    vb_image_free(&map);
    return ok;
}

bool vb_cli_open_session(const vb_options *options, vb_session *session, vb_error *error) {
    *session = (vb_session){0};
    device_start start = {.desc = &options->device};
    pthread_t thread;
    if (pthread_create(&thread, NULL, start_device, &start) != 0)
        return vb_cli_fail(error, "cannot start a thread");
    session->scene = vb_scene_load(options->arguments[0], &options->load, error);
    bool loaded = session->scene && set_environment(session->scene, &options->environment, error);
    void *device;
    pthread_join(thread, &device);
    session->device = device;
    if (loaded && !session->device)
        *error = start.error;
    return loaded && session->device;
}

void vb_cli_close_session(vb_session *session) {
    if (session->renderer)
        vb_renderer_destroy(session->renderer);
    if (session->device)
        vb_device_destroy(session->device);
    if (session->scene)
        vb_scene_destroy(session->scene);
}
