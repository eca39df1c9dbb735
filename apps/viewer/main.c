// visbuf-view, which `visbuf view` starts: the loop that joins the viewer to its window.
#include "interface.h"
#include "window.h"

#include <stdlib.h>

enum {
    LAYOUT_FRAMES = 3,    // ImGui sizes a card from the frame before
    SETTLING_FRAMES = 3,  // until occlusion culling has its history, and the times are those of a steady frame
    TEMPORAL_FRAMES = 32, // until a picture that gathers over frames stops changing
};
static const double SECONDS_BETWEEN_TIMES = 0.25;

typedef struct {
    vb_viewer viewer;
    vb_window window;
    int frames_due, pictures_due; // with neither, the loop sleeps
    double clock, times_taken;    // seconds
    vb_stats times;
    VkExtent2D room; // for the picture. A size that the renderer refuses is asked for only once
} application;

static bool draw_picture(application *app, vb_error *error) {
    vb_viewer *viewer = &app->viewer;
    const vb_settings *settings = &viewer->stage.settings;
    bool asked = vb_viewer_has_request(viewer);
    if (viewer->changed)
        app->pictures_due = settings->taa || (settings->temporal_rate > 0 && settings->temporal_rate < 1)
                                ? TEMPORAL_FRAMES
                                : SETTLING_FRAMES;
    viewer->changed = false;
    if (!app->pictures_due && !asked && !viewer->continuous && !viewer->playback.playing)
        return true;

    const vb_stats *stats = vb_renderer_stats(viewer->stage.renderer);
    do { // a list that filled has room the next time
        if (!vb_picture_draw(&app->window.picture, viewer->stage.renderer,
                             (VkExtent2D){settings->width, settings->height}, &viewer->navigation.camera, asked, error))
            return false;
    } while (stats->incomplete);
    if (asked)
        vb_viewer_answer(viewer);
    if (app->pictures_due == 1 || app->clock > app->times_taken + SECONDS_BETWEEN_TIMES) {
        app->times = *stats;
        app->times_taken = app->clock;
    }
    app->pictures_due -= app->pictures_due > 0;
    app->frames_due = LAYOUT_FRAMES;
    return true;
}

static bool run_frame(application *app, vb_error *error) {
    vb_viewer *viewer = &app->viewer;
    vb_window *window = &app->window;
    double now = vb_cli_seconds(), seconds = now - app->clock;
    app->clock = now;

    vb_ui_frame frame = vb_ui_begin(!viewer->panel_hidden);
    if (frame.picture.width != app->room.width || frame.picture.height != app->room.height) {
        viewer->settings.width = frame.picture.width;
        viewer->settings.height = frame.picture.height;
        app->room = frame.picture;
    }
    if (!viewer->panel_hidden)
        vb_panel_show(viewer);
    vb_input_apply(viewer, &frame, seconds);
    if (!vb_viewer_update(viewer, seconds, error) || !draw_picture(app, error))
        return false;
    vb_cards_show(viewer, &app->times);
    vb_ui_end(window->picture.texture, window->picture.size);
    app->frames_due -= app->frames_due > 0;
    return vb_swapchain_present(&window->swapchain, frame.window, error);
}

// Loading holds up the loop, so the window says first what it is waiting for.
static bool open_drops(application *app, vb_error *error) {
    vb_window *window = &app->window;
    for (size_t i = 0; i < window->drop_count; i++) {
        vb_viewer_tell(&app->viewer, "Opening %s", window->drops[i]);
        for (int frame = 0; frame < LAYOUT_FRAMES; frame++)
            if (!run_frame(app, error))
                return false;
        bool opened = vb_viewer_drop(&app->viewer, window->drops[i]);
        vb_window_set_title(window, app->viewer.stage.name);
        app->clock = vb_cli_seconds();
        app->frames_due = LAYOUT_FRAMES;
        if (!opened)
            break;
    }
    vb_window_forget_drops(window);
    return true;
}

// The scene's clock stops while the loop sleeps.
static void wait_for_events(application *app) {
    glfwWaitEvents();
    app->clock = vb_cli_seconds();
    app->frames_due = LAYOUT_FRAMES;
}

static bool run(application *app, vb_error *error) {
    vb_window *window = &app->window;
    app->clock = vb_cli_seconds();
    app->frames_due = LAYOUT_FRAMES;
    while (!glfwWindowShouldClose(window->handle)) {
        if (vb_ui_has_input() || window->swapchain.stale)
            app->frames_due = LAYOUT_FRAMES;
        if (vb_window_is_hidden(window) || !app->frames_due)
            wait_for_events(app);
        else if (!open_drops(app, error) || !run_frame(app, error))
            return false;
        glfwPollEvents();
    }
    return true;
}

// The first frames are left out: they wait for pipelines, and for the layout to settle.
static bool time_frames(application *app, uint32_t count, vb_error *error) {
    app->viewer.continuous = true;
    double start = app->clock = vb_cli_seconds();
    for (uint32_t frame = 0; frame < LAYOUT_FRAMES + count; frame++) {
        if (frame == LAYOUT_FRAMES)
            start = vb_cli_seconds();
        if (!run_frame(app, error))
            return false;
        glfwPollEvents();
    }
    printf("%.3f ms a frame\n", 1000 * (vb_cli_seconds() - start) / count);
    return true;
}

bool vb_cli_view(const vb_options *options, vb_error *error) {
    application *app = vb_cli_alloc(1, sizeof *app, error);
    if (!app)
        return false;
    bool ok = vb_viewer_open(&app->viewer, options, error) && vb_window_open(&app->window, options, error);
    if (ok) {
        app->viewer.stage.device = app->window.host.adopted;
        vb_window_set_title(&app->window, app->viewer.stage.name);
        ok = vb_viewer_update(&app->viewer, 0, error) &&
             (options->frames ? time_frames(app, options->frames, error) : run(app, error));
    }
    vb_stage_close(&app->viewer.stage);
    vb_window_close(&app->window);
    free(app);
    return ok;
}

const vb_command *const vb_commands[] = {&vb_view_command, NULL};

// The viewer's own default comes first, where a later option overrides it.
int main(int argc, char **argv) {
    char **words = calloc((size_t)argc + 3, sizeof *words);
    if (!words)
        return EXIT_FAILURE;
    words[0] = "view";
    words[1] = "--lod-error=1";
    for (int i = 1; i < argc; i++)
        words[i + 1] = argv[i];
    int status = vb_cli_main(words);
    free(words);
    return status;
}
