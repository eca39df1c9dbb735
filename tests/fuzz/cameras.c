// The file of --cameras.
#include "fuzz/fuzz.h"

#include "views.h"

#include <math.h>

static void check_view(const vb_camera *camera, double time) {
    for (int axis = 0; axis < 3; axis++)
        assert_true(isfinite(camera->eye[axis] - camera->target[axis]) && isfinite(camera->up[axis]));
    assert_true(camera->fov >= 0 && camera->fov < 180 && camera->ortho_height >= 0 && time >= 0);
    assert_true(isfinite(camera->shift[0]) && isfinite(camera->shift[1]) && isfinite(camera->pixel_aspect));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vb_options options = {.camera = {.file = write_input("cameras.json", data, size), .frame = VB_NONE},
                          .settings = {.width = 64, .height = 48},
                          .has_size = size % 2};
    vb_view_list views;
    vb_error error = {0};
    bool ok = vb_cli_read_cameras(&options, &views, &error);
    assert_true(ok || strstr(error.message, "cameras.json"));
    for (uint32_t i = 0; ok && i < views.count; i++)
        check_view(&views.cameras[i], views.times ? views.times[i] : 0);
    vb_cli_free_views(&views);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    size_t changed = seed % 4 ? mutate_json(data, size, room, seed) : 0;
    return changed ? changed : LLVMFuzzerMutate(data, size, room);
}
