// Temporal antialiasing, against pictures at one sample and at four.
#include "support/clutter.h"

enum { WIDTH = 79, HEIGHT = 55, SETTLED = 32, FINE = 8 };

static const float WALL = 0.1f, SQUARE = 0.7f;

static const vb_camera front = {.eye = {0, 0, 6}, .near_plane = 0.1};

// A tilted white square before a dark wall that fills the picture. Returns the square.
static vb_instance add_shapes(vb_scene *scene) {
    add_quad(scene, (vb_vec3){0, 0, -1}, (vb_vec3){20, 0, 0}, (vb_vec3){0, 20, 0}, add_unlit(scene, WALL, WALL, WALL));
    return add_quad(scene, (vb_vec3){0}, (vb_vec3){1.5, 0.3, 0}, (vb_vec3){-0.3, 1.5, 0},
                    add_unlit(scene, SQUARE, SQUARE, SQUARE));
}

static vb_settings settings_with(uint32_t samples, bool taa) {
    vb_settings settings = plain_settings(WIDTH, HEIGHT, OUTPUT(COLOR) | OUTPUT(LINEAR));
    settings.raster = VB_RASTER_COMPUTE;
    settings.samples = samples;
    settings.taa = taa;
    return settings;
}

static picture settle(vb_renderer *renderer) {
    for (int frame = 0; frame < SETTLED; frame++)
        render_views(renderer, &front, 1);
    return read_picture(renderer, 0);
}

// The share of a pixel that shows the square. Samples are averaged with a weight of 1 / (1 + radiance).
static double coverage_at(const picture *p, uint32_t x, uint32_t y) {
    double radiance = floats_at(p, VB_OUTPUT_LINEAR, x, y)[0], wall = WALL / (1 + WALL), square = SQUARE / (1 + SQUARE);
    return (radiance / (1 + radiance) - wall) / (square - wall);
}

// In pixels, against a picture that is FINE times as wide.
static double coverage_error(const picture *p, const picture *fine) {
    double sum = 0;
    for (uint32_t y = 0; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++) {
            double error = coverage_at(p, x, y);
            for (uint32_t i = 0; i < FINE * FINE; i++)
                error -= coverage_at(fine, x * FINE + i % FINE, y * FINE + i / FINE) / (FINE * FINE);
            sum += error * error;
        }
    }
    return sqrt(sum);
}

static void a_still_picture_converges_near_four_samples(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    add_shapes(scene);
    vb_settings one = settings_with(1, false), four = settings_with(4, false), taa = settings_with(1, true);
    picture aliased = render_once(scene, &one, &front), smooth = render_once(scene, &four, &front);
    one.width *= FINE;
    one.height *= FINE;
    vb_renderer *renderer = new_renderer(scene, &taa);
    picture fine = render_once(scene, &one, &front), first = render(renderer, &front), settled = settle(renderer);
    show(&settled, "taa");
    assert_int_equal(compare_colors(&first, &aliased).pixels_past_one_step, 0);
    double error = coverage_error(&settled, &fine), at_one = coverage_error(&aliased, &fine),
           at_four = coverage_error(&smooth, &fine);
    if (!(error < 1.5 * at_four && error < at_one / 2))
        fail_msg("its error is %g, against %g at one sample and %g at four", error, at_one, at_four);
}

static void a_moving_object_leaves_no_trail(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_instance square = add_shapes(scene);
    vb_settings taa = settings_with(1, true);
    vb_renderer *renderer = new_renderer(scene, &taa);
    picture before = settle(renderer), p;
    for (int frame = 1; frame <= 6; frame++) {
        move_instance(scene, square, placed((vb_vec3){0.4 * frame, 0, 0}, 1));
        p = render(renderer, &front);
    }
    show(&p, "taa_moved");
    // The square's left edge is now at x = 1.4, fifteen pixels right of the centre.
    const uint8_t *wall = bytes_at(&before, VB_OUTPUT_COLOR, 0, 0);
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH / 2 + 13; x++)
            assert_int_in_range(bytes_at(&p, VB_OUTPUT_COLOR, x, y)[0], wall[0] - 1, wall[0] + 1);
    assert_true(bytes_at(&p, VB_OUTPUT_COLOR, WIDTH / 2 + 18, HEIGHT / 2)[0] > 200);
}

// Two renderers with different pasts, and the same jitter.
static void a_cut_forgets_the_past(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    add_shapes(scene);
    vb_settings taa = settings_with(1, true);
    picture after[2];
    for (int i = 0; i < 2; i++) {
        vb_renderer *renderer = new_renderer(scene, &taa);
        render(renderer, &(vb_camera){.eye = {i ? 5 : -5, 1, 3}, .near_plane = 0.1});
        after[i] = render(renderer, &front);
    }
    assert_same_picture(&after[0], &after[1], "after a cut");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gpu_test(a_still_picture_converges_near_four_samples),
        gpu_test(a_moving_object_leaves_no_trail),
        gpu_test(a_cut_forgets_the_past),
    };
    return run_gpu_tests(tests);
}
