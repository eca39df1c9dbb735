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

bool vb_cli_open_session(const vb_options *options, vb_session *session, vb_error *error) {
    *session = (vb_session){0};
    device_start start = {.desc = &options->device};
    pthread_t thread;
    if (pthread_create(&thread, NULL, start_device, &start) != 0)
        return vb_cli_fail(error, "cannot start a thread");
    session->scene = vb_scene_load(options->arguments[0], &options->load, error);
    void *device;
    pthread_join(thread, &device);
    session->device = device;
    if (session->scene && !session->device)
        *error = start.error;
    return session->scene && session->device;
}

void vb_cli_close_session(vb_session *session) {
    if (session->renderer)
        vb_renderer_destroy(session->renderer);
    if (session->device)
        vb_device_destroy(session->device);
    if (session->scene)
        vb_scene_destroy(session->scene);
}
