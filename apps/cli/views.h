// The cameras and times that `render` draws a scene with.
#ifndef VB_CLI_VIEWS_H
#define VB_CLI_VIEWS_H

#include "options.h"

enum { VB_CLI_MAX_VIEWS = 10000000 };

typedef struct vb_view_list {
    uint32_t count;
    vb_camera *cameras;
    double *times; // NULL if the scene stays as it is
} vb_view_list;

// Whether the options ask for a list of views, so that output names take their numbers.
static inline bool vb_cli_has_many_views(const vb_options *options) {
    return options->camera.file || options->camera.turntable || options->fps > 0;
}

bool vb_cli_check_view_options(const vb_options *options, vb_error *error);

// Release a list even after a failure.
void vb_cli_free_views(vb_view_list *views);
// Reads the file of --cameras. The other options fill in what a camera leaves out.
bool vb_cli_read_cameras(const vb_options *options, vb_view_list *views, vb_error *error);
// Makes the views of every other option. With --frame, the flight's camera before it comes first, for velocity's sake.
bool vb_cli_make_views(const vb_options *options, vb_scene *scene, vb_view_list *views, vb_error *error);
// How many of those are drawn; 0 if only the scene can tell.
uint32_t vb_cli_count_views(const vb_options *options);

// When that view is, unless it has a time of its own.
static inline double vb_cli_time_of(const vb_options *options, uint32_t view) {
    return options->time.value + (options->fps > 0 ? view / options->fps : 0);
}

#endif
