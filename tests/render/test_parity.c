// The visibility path against the forward path, on whole scenes.
#include "support/clutter.h"
#include "support/routes.h"

enum { FRAMES = 8, WIDTH = 640, HEIGHT = 360 };

// The most pixels that may differ by more than one 8-bit step.
enum { HARDWARE_LIMIT = 700, COMPUTE_LIMIT = 1000 };

static const vb_camera sponza_cameras[FRAMES] = {
    {.eye = {-10, 2, 0}, .target = {0, 3, 0}, .fov = 60},      {.eye = {9, 1.5, 0.5}, .target = {0, 2, -1}, .fov = 60},
    {.eye = {0, 2, 0}, .target = {2, 1, -4}, .fov = 70},       {.eye = {-6, 6, 0}, .target = {4, 1, 0}, .fov = 60},
    {.eye = {-8, 1.7, 4}, .target = {5, 1.5, 3.5}, .fov = 55}, {.eye = {3, 0.8, 0}, .target = {4, 0.5, 1.5}, .fov = 50},
    {.eye = {2, 1, -0.3}, .target = {-1, 9, 0.5}, .fov = 75},  {.eye = {7, 5.5, -3.5}, .target = {-5, 5, 1}, .fov = 60},
};

static vb_settings parity_settings(uint32_t samples, vb_path path, vb_raster raster) {
    vb_settings settings = plain_settings(WIDTH, HEIGHT, OUTPUT(COLOR));
    show_first_samples(true);
    settings.samples = samples;
    settings.path = path;
    settings.raster = raster;
    settings.derivatives = VB_DERIVATIVES_QUAD;
    return settings;
}

static uint64_t disagreement(const picture *a, const picture *b) {
    return compare_colors(a, b).pixels_past_one_step;
}

// Leaves the renderer on the compute rasteriser, and returns the first camera's forward picture.
static picture check_parity(vb_renderer *renderer, uint32_t samples, const vb_camera cameras[FRAMES]) {
    static const struct {
        const char *name;
        vb_raster raster;
        uint64_t limit;
    } rasterisers[] = {{"hardware", VB_RASTER_HARDWARE, HARDWARE_LIMIT}, {"compute", VB_RASTER_COMPUTE, COMPUTE_LIMIT}};
    vb_settings settings = parity_settings(samples, VB_PATH_FORWARD, VB_RASTER_AUTO);
    configure(renderer, &settings);
    picture forward[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        forward[i] = render(renderer, &cameras[i]);

    uint32_t failures = 0;
    for (size_t r = 0; r < VB_COUNT_OF(rasterisers); r++) {
        settings = parity_settings(samples, VB_PATH_VISIBILITY, rasterisers[r].raster);
        configure(renderer, &settings);
        print_message("%ux, %s:", samples, rasterisers[r].name);
        for (int i = 0; i < FRAMES; i++) {
            picture p = render(renderer, &cameras[i]);
            uint64_t pixels = disagreement(&p, &forward[i]);
            print_message(" %u", (unsigned)pixels);
            failures += pixels > rasterisers[r].limit;
        }
        print_message(" pixels differ\n");
    }
    assert_int_equal(failures, 0);
    return forward[0];
}

static void sponza_matches_forward_and_would_not_if_it_were_slightly_brighter(void **state) {
    (void)state;
    vb_settings settings = parity_settings(1, VB_PATH_FORWARD, VB_RASTER_AUTO);
    vb_renderer *renderer = new_renderer(load_scene(corpus_file("sponza/Sponza.glb")), &settings);
    check_parity(renderer, 1, sponza_cameras);
    picture forward = check_parity(renderer, 4, sponza_cameras);

    settings = parity_settings(4, VB_PATH_VISIBILITY, VB_RASTER_COMPUTE);
    settings.exposure = log2f(1.026f);
    configure(renderer, &settings);
    picture brighter = render(renderer, &sponza_cameras[0]);
    print_message("2.6%% brighter: %u pixels differ\n", (unsigned)disagreement(&brighter, &forward));
    assert_true(disagreement(&brighter, &forward) > COMPUTE_LIMIT);
}

static void town_matches_forward(void **state) {
    (void)state;
    vb_scene *scene = load_scene("demo:town:1");
    uint32_t length;
    const vb_camera *flight = vb_scene_flight(scene, &length);
    vb_camera cameras[FRAMES];
    for (size_t i = 0; i < FRAMES; i++)
        cameras[i] = flight[i * length / FRAMES];
    vb_settings settings = parity_settings(4, VB_PATH_FORWARD, VB_RASTER_AUTO);
    check_parity(new_renderer(scene, &settings), 4, cameras);
}

static void a_tilted_quad_over_a_lit_wall_matches_forward_everywhere(void **state) {
    vb_scene *scene = new_scene();
    vb_material wall = matte(0.7f, 0.7f, 0.6f), card = matte(0.8f, 0.1f, 0.1f);
    card.roughness = 0.4f;
    add_quad(scene, (vb_vec3){0, 0, -1}, (vb_vec3){5, 0, 0}, (vb_vec3){0, 5, 0}, add_material(scene, &wall));
    add_quad(scene, (vb_vec3){0}, (vb_vec3){0.9, 0.3, 0.4}, (vb_vec3){-0.25, 0.7, -0.3}, add_material(scene, &card));
    add_light(scene, &(vb_light){.type = VB_LIGHT_POINT, .position = {1, 1, 2}, .color = {1, 1, 1}, .intensity = 12});
    vb_camera camera = {.eye = {0.2, 0.1, 3.5}};

    vb_settings settings = route_settings(state, 128, 96, OUTPUT(COLOR));
    settings.derivatives = VB_DERIVATIVES_QUAD;
    picture visibility = render_once(scene, &settings, &camera);
    settings.path = VB_PATH_FORWARD;
    picture forward = render_once(scene, &settings, &camera);
    assert_int_equal(disagreement(&visibility, &forward), 0);
    assert_memory_not_equal(bytes_at(&forward, VB_OUTPUT_COLOR, 64, 48), bytes_at(&forward, VB_OUTPUT_COLOR, 5, 5), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gpu_test(sponza_matches_forward_and_would_not_if_it_were_slightly_brighter),
        gpu_test(town_matches_forward),
        on_compute(a_tilted_quad_over_a_lit_wall_matches_forward_everywhere, 4),
        on_hardware(a_tilted_quad_over_a_lit_wall_matches_forward_everywhere, 4),
    };
    return run_gpu_tests(tests);
}
