#include "viewer/session.h"

#include <unistd.h>

vb_viewer viewer;
vb_error error;

void step(double seconds) {
    assert_succeeds(vb_viewer_update(&viewer, seconds, &error), error);
    if (!vb_viewer_is_ready(&viewer))
        return;
    assert_succeeds(vb_render(viewer.stage.renderer, &viewer.navigation.camera, 1, &error), error);
    vb_viewer_answer(&viewer);
}

void finish_loading(void) {
    for (step(0); vb_viewer_is_loading(&viewer); step(0))
        usleep(10000);
}

int open_viewer(void **state) {
    (void)state;
    static char *arguments[] = {"scene.glb", NULL};
    vb_options options = {
        .arguments = arguments,
        .camera.frame = VB_NONE,
        .settings = {.width = SIDE, .height = SIDE, .samples = 1, .shadows = VB_OFF, .ambient_occlusion = VB_OFF},
    };
    assert_succeeds(vb_viewer_open(&viewer, &options, &error), error);
    viewer.settings.keep_on_device = false;
    viewer.stage.device = vb_device_create(NULL, &error);
    assert_succeeds(viewer.stage.device, error);
    finish_loading();
    return 0;
}

int close_viewer(void **state) {
    (void)state;
    vb_viewer_close(&viewer);
    vb_device_destroy(viewer.stage.device);
    return 0;
}

bool drop(const char *path) {
    viewer.alarming = false;
    vb_viewer_drop(&viewer, path, -1, -1);
    finish_loading();
    return !viewer.alarming;
}

bool click(float x, float y, bool focus) {
    viewer.pick = (vb_click){true, focus, x, y};
    step(0);
    return viewer.selection.found;
}

const uint8_t *color_at(size_t x, size_t y) {
    vb_image picture;
    step(0);
    assert_succeeds(vb_renderer_output(viewer.stage.renderer, VB_OUTPUT_COLOR, 0, &picture, &error), error);
    return (const uint8_t *)picture.pixels + 4 * (y * SIDE + x);
}
