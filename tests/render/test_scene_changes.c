// A scene that changes between frames.
#include "support/gpu.h"

static void an_empty_scene_after_a_full_one_shows_nothing_stale(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_settings settings = plain_settings(64, 48, OUTPUT(COLOR) | OUTPUT(IDS));
    vb_camera camera = {.eye = {0, 0, 4}};
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture empty = render(renderer, &camera);

    vb_instance sphere = add_sphere(scene, (vb_vec3){0}, 1, VB_NONE);
    picture full = render(renderer, &camera);
    assert_int_equal(ids_at(&full, 32, 24)[0], 0);
    assert_true(ids_at(&full, 32, 24)[1] & VB_FRONT_FACE);

    assert_true(vb_scene_remove_instance(scene, sphere, NULL));
    picture emptied = render(renderer, &camera);
    assert_same_picture(&empty, &emptied, "emptied");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gpu_test(an_empty_scene_after_a_full_one_shows_nothing_stale),
    };
    return run_gpu_tests(tests);
}
