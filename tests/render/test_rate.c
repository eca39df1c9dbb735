// Adaptive and temporal shading rate, against the picture at full rate.
#include "link/shaders.h"
#include "support/routes.h"

enum { WIDTH = 95, HEIGHT = 63, PIXELS = WIDTH * HEIGHT }; // odd, so that some quads reach past the picture

static const vb_camera front = {.eye = {0, 0, 6}, .near_plane = 0.1};

typedef struct {
    vb_scene *scene;
    vb_instance ball;
} stage;

// A green ball before a red wall, which the sky surrounds. The scene is wide, so that a small move is no cut.
static stage new_stage(void) {
    vb_scene *scene = new_scene();
    vb_material red = matte(0.8f, 0, 0), green = matte(0, 0.8f, 0);
    add_quad(scene, (vb_vec3){0, -5, -1}, (vb_vec3){3.3, 0.2, 0}, (vb_vec3){0, 7, -0.5}, add_material(scene, &red));
    return (stage){scene, add_sphere(scene, (vb_vec3){-0.8, 0, 0}, 1.2, add_material(scene, &green))};
}

static vb_settings full_rate(uint32_t samples) {
    vb_settings settings = plain_settings(WIDTH, HEIGHT, OUTPUT(COLOR) | OUTPUT(IDS) | OUTPUT(DEPTH));
    settings.samples = samples;
    settings.raster = VB_RASTER_COMPUTE;
    return settings;
}

static vb_settings adaptive(vb_settings settings) {
    settings.shading_rate = VB_SHADING_RATE_ADAPTIVE;
    settings.rate_detail = 1000;
    settings.count_lanes = true;
    return settings;
}

static vb_settings temporal(vb_settings settings, float share) {
    settings.temporal_rate = share;
    settings.count_lanes = true;
    return settings;
}

static picture render_frames(vb_renderer *renderer, const vb_camera *camera, int count) {
    while (--count > 0)
        render_views(renderer, camera, 1);
    return render(renderer, camera);
}

static void assert_same_geometry(const picture *a, const picture *b) {
    assert_int_equal(count_different(a, b, VB_OUTPUT_IDS), 0);
    assert_int_equal(count_different(a, b, VB_OUTPUT_DEPTH), 0);
}

// Red, green and sky are much further apart than `steps`, so no colour has crossed a silhouette either.
static void assert_near(const picture *p, const picture *exact, double steps, const char *name) {
    show(p, name);
    assert_same_geometry(p, exact);
    vb_difference difference = compare_colors(p, exact);
    if (!(difference.largest <= steps && difference.psnr >= 40))
        fail_msg("%s: off by up to %g steps, at %.1f dB", name, difference.largest, difference.psnr);
}

// ---- Adaptive rate

static void coarse_quads_stay_within_their_surface(void **state) {
    stage s = new_stage();
    vb_settings full = full_rate(((const vb_settings *)*state)->samples), coarse = adaptive(full);
    picture exact = render_once(s.scene, &full, &front);
    vb_renderer *renderer = new_renderer(s.scene, &coarse);
    for (int frame = 0; frame < 2; frame++) { // rated from footprints, and then from the frame before
        picture p = render(renderer, &front);
        assert_near(&p, &exact, 32, "adaptive");
        assert_true(count_different(&p, &exact, VB_OUTPUT_COLOR) > 0);
        assert_true(counted(renderer, "pixels_primary") > PIXELS / 10.0);
        assert_int_equal(counted(renderer, "pixels_copied"), 3 * counted(renderer, "pixels_primary"));
    }

    picture by_tiles = read_picture(renderer, 0);
    coarse.resolve = VB_RESOLVE_LISTS;
    configure(renderer, &coarse);
    picture by_lists = render(renderer, &front);
    assert_near(&by_lists, &by_tiles, 1, "adaptive_lists");
}

static void detail_is_left_at_full_rate(void **state) {
    (void)state;
    stage s = new_stage();
    vb_settings settings = adaptive(full_rate(1));
    vb_renderer *renderer = new_renderer(s.scene, &settings);
    render_frames(renderer, &front, 2);
    double copies = counted(renderer, "pixels_copied");
    settings.rate_detail = 1;
    configure(renderer, &settings);
    render_frames(renderer, &front, 2);
    assert_int_in_range(counted(renderer, "pixels_copied"), PIXELS / 20, copies * 0.9);
}

static void each_kind_of_work_has_a_switch(void **state) {
    (void)state;
    stage s = new_stage();
    vb_settings all = adaptive(full_rate(4));
    all.lighting = VB_LIGHTING_DEFERRED;
    vb_settings full = full_rate(4);
    picture exact = render_once(s.scene, &full, &front), all_coarse = render_once(s.scene, &all, &front);
    assert_near(&all_coarse, &exact, 32, "deferred");

    vb_settings settings[] = {all, all, all};
    settings[0].coarse_material = settings[1].coarse_lighting = settings[2].coarse_reflections = VB_OFF;
    static const char *const reasons[] = {"full_rate_material_because_switched_off",
                                          "full_rate_lighting_because_switched_off",
                                          "full_rate_reflections_because_switched_off"};
    for (size_t i = 0; i < VB_COUNT_OF(settings); i++) {
        settings[i].lighting = VB_LIGHTING_FUSED; // which cannot do it
        vb_renderer *renderer = new_renderer(s.scene, &settings[i]);
        picture p = render(renderer, &front);
        assert_near(&p, &exact, 48, reasons[i]);
        // A plain material is the same at any rate.
        assert_true(i == 0 || count_different(&p, &all_coarse, VB_OUTPUT_COLOR) > 0);
        for (size_t j = 0; j < VB_COUNT_OF(reasons); j++)
            assert_int_equal(counted(renderer, reasons[j]), i == j);
    }
}

static void the_shadow_alone_can_be_coarse(void **state) {
    (void)state;
    stage s = new_stage();
    vb_settings settings = adaptive(full_rate(1));
    settings.shadows = VB_ON;
    settings.coarse_material = settings.coarse_lighting = settings.coarse_reflections = VB_OFF;
    picture p = render_once(s.scene, &settings, &front);
    settings.coarse_shadows = VB_OFF;
    vb_renderer *renderer = new_renderer(s.scene, &settings);
    picture exact = render(renderer, &front);
    assert_int_equal(counted(renderer, "full_rate_shadows_because_switched_off"), 1);
    assert_same_geometry(&p, &exact);
    assert_int_in_range(compare_colors(&p, &exact).pixels_past_one_step, 10, PIXELS / 20); // along its edge
}

// A checkerboard of single pixels, which a coarse material loses.
static void a_full_rate_material_keeps_its_texture_and_its_outputs(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    const uint8_t texels[] = {255, 255, 255, 255, 90, 90, 90, 255, 90, 90, 90, 255, 255, 255, 255, 255};
    vb_material checks = matte(1, 1, 1);
    checks.textures[VB_TEXTURE_BASE_COLOR] =
        (vb_texture){.image = add_image(scene, 2, 2, texels), .sampler.mip = VB_MIP_NONE, .scale = {32, 32}};
    add_quad(scene, (vb_vec3){0.5, 0.5, 0}, (vb_vec3){32, 0, 0}, (vb_vec3){0, 32, 0}, add_material(scene, &checks));
    const vb_camera flat = {.eye = {0, 0, 5}, .ortho_height = HEIGHT, .near_plane = 1, .far_plane = 9};
    vb_settings full = full_rate(1), coarse = adaptive(full);
    picture blurred = render_once(scene, &coarse, &flat);
    coarse.coarse_material = VB_OFF;
    picture switched_off = render_once(scene, &coarse, &flat);
    coarse.coarse_material = VB_AUTO;
    full.outputs = coarse.outputs = OUTPUT(COLOR) | OUTPUT(ALBEDO);
    vb_renderer *renderer = new_renderer(scene, &coarse);
    picture exact = render_once(scene, &full, &flat), p = render(renderer, &flat);
    assert_int_equal(counted(renderer, "full_rate_material_because_of_gbuffer"), 1);
    assert_true(counted(renderer, "pixels_copied") > PIXELS / 4.0);
    assert_int_equal(count_different(&p, &exact, VB_OUTPUT_ALBEDO), 0);
    assert_true(compare_colors(&p, &exact).psnr > 35);
    assert_int_equal(count_different(&p, &switched_off, VB_OUTPUT_COLOR), 0);
    assert_true(compare_colors(&blurred, &exact).psnr < 20);
}

// This shader takes derivatives, so a primary needs its copies' lanes as helpers.
static void a_custom_material_can_be_coarse(void **state) {
    (void)state;
    stage s = new_stage();
    vb_material custom = matte(1, 1, 1);
    custom.shader = add_shader(s.scene, SHADER(textured, _implicit));
    const uint8_t blues[] = {0, 0, 255, 255, 0, 40, 200, 255};
    custom.textures[VB_TEXTURE_SHEEN_COLOR] = (vb_texture){.image = add_image(s.scene, 2, 1, blues), .scale = {1, 1}};
    custom.parameters[0] = 1;
    remove_instance(s.scene, s.ball);
    add_sphere(s.scene, (vb_vec3){0}, 1.5, add_material(s.scene, &custom));
    vb_settings full = full_rate(4), coarse = adaptive(full);
    picture exact = render_once(s.scene, &full, &front), p = render_once(s.scene, &coarse, &front);
    assert_near(&p, &exact, 32, "custom");
    uint32_t changed = 0;
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++)
            changed += ids_at(&p, x, y)[0] == ids_at(&p, WIDTH / 2, HEIGHT / 2)[0] &&
                       memcmp(bytes_at(&p, VB_OUTPUT_COLOR, x, y), bytes_at(&exact, VB_OUTPUT_COLOR, x, y), 3) != 0;
    assert_true(changed > 20);
}

static void a_rate_image_overrules_the_choice(void **state) {
    (void)state;
    stage s = new_stage();
    vb_settings settings = adaptive(full_rate(1));
    vb_renderer *renderer = new_renderer(s.scene, &settings);
    vb_error error = {0};
    uint8_t rates[] = {1, 1};
    vb_image image = {2, 1, 1, VB_UINT8, rates};
    assert_succeeds(vb_renderer_set_rate_image(renderer, &image, &error), error);
    picture exact = render(renderer, &front);
    assert_int_equal(counted(renderer, "pixels_copied"), 0);

    rates[0] = 2;
    assert_succeeds(vb_renderer_set_rate_image(renderer, &image, &error), error);
    picture p = render(renderer, &front);
    double copies = counted(renderer, "pixels_copied");
    assert_true(copies > PIXELS / 8.0 && count_different(&p, &exact, VB_OUTPUT_COLOR) > 0);
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = WIDTH / 2 + 1; x < WIDTH; x++)
            assert_memory_equal(bytes_at(&p, VB_OUTPUT_COLOR, x, y), bytes_at(&exact, VB_OUTPUT_COLOR, x, y), 4);

    assert_succeeds(vb_renderer_set_rate_image(renderer, NULL, &error), error);
    render(renderer, &front);
    assert_true(counted(renderer, "pixels_copied") > 1.5 * copies);

    image = (vb_image){1, 1, 2, VB_UINT8, rates};
    assert_false(vb_renderer_set_rate_image(renderer, &image, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "one channel");
}

// Under the pane, coarse and reused pixels have one radiance, whatever triangles their samples show.
static void both_rates_work_with_every_route_in_several_views(void **state) {
    (void)state;
    stage s = new_stage();
    vb_material pane = matte(0, 0, 1);
    pane.alpha_mode = VB_ALPHA_BLEND;
    pane.base_color[3] = 0.3f;
    add_quad(s.scene, (vb_vec3){0, 0, 2}, (vb_vec3){2, 0, 0}, (vb_vec3){0, 1, 0}, add_material(s.scene, &pane));
    vb_material routed = matte(0.8f, 0.8f, 0);
    routed.forward = true;
    add_sphere(s.scene, (vb_vec3){1.5, 0.8, 0}, 0.8, add_material(s.scene, &routed));
    const vb_camera cameras[] = {front, {.eye = {1, 0.5, 6}, .near_plane = 0.1}};
    vb_settings full = full_rate(4);
    full.views = 2;
    vb_settings both = temporal(adaptive(full), 0.25f);
    vb_renderer *reference = new_renderer(s.scene, &full), *renderer = new_renderer(s.scene, &both);
    render_views(reference, cameras, 2);
    for (int frame = 0; frame < 3; frame++)
        render_views(renderer, cameras, 2);
    assert_true(counted(renderer, "pixels_reused") > 0 && counted(renderer, "pixels_copied") > 0);
    for (uint32_t view = 0; view < 2; view++) {
        picture p = read_picture(renderer, view), exact = read_picture(reference, view);
        assert_near(&p, &exact, 32, "under_glass");
    }
}

// ---- Temporal rate

typedef struct {
    vb_renderer *renderer, *reference; // which reuses nothing
} pair;

static pair temporal_pair(const vb_scene *scene, float share) {
    vb_settings settings = full_rate(1);
    settings.shadows = settings.ambient_occlusion = VB_ON;
    vb_settings reusing = temporal(settings, share), every_pixel = temporal(settings, 0.999f);
    return (pair){new_renderer(scene, &reusing), new_renderer(scene, &every_pixel)};
}

// Draws a frame with each. Returns how many pixels were reused.
static double assert_next_frame_within(pair p, const vb_camera *camera, double steps, const char *name) {
    picture got = render(p.renderer, camera), exact = render(p.reference, camera);
    assert_int_equal(counted(p.reference, "pixels_reused"), 0);
    assert_near(&got, &exact, steps, name);
    return counted(p.renderer, "pixels_reused");
}

static void temporal_rate_converges_once_the_camera_stops(void **state) {
    (void)state;
    pair p = temporal_pair(new_stage().scene, 0.1f);
    vb_camera camera = front;
    assert_int_equal(assert_next_frame_within(p, &camera, 0, "first"), 0);
    for (int frame = 0; frame < 4; frame++) {
        camera.target[0] += 0.01;
        camera.eye[0] += 0.04;
        assert_true(assert_next_frame_within(p, &camera, 48, "moving") > PIXELS / 4.0);
    }
    render_frames(p.renderer, &camera, 9);
    double reused = assert_next_frame_within(p, &camera, 0, "converged");
    assert_int_in_range(100 * reused / (reused + counted(p.renderer, "pixels_full_rate")), 85, 90);
}

static void nothing_stale_remains(void **state) {
    (void)state;
    stage s = new_stage();
    pair p = temporal_pair(s.scene, 0.1f);
    const vb_camera aside = {.eye = {4, 1, 4}, .near_plane = 0.1};
    render_frames(p.renderer, &aside, 2);
    assert_int_equal(assert_next_frame_within(p, &front, 0, "cut"), 0);

    // A shadow that has changed by a few steps still counts as the same.
    move_instance(s.scene, s.ball, placed((vb_vec3){20, 0, 0}, 1.2));
    // The ball hid the sky from much of the wall.
    assert_true(assert_next_frame_within(p, &front, 6, "moved_away") > PIXELS / 10.0);
    move_instance(s.scene, s.ball, placed((vb_vec3){0.8, 0, 0}, 1.2));
    assert_next_frame_within(p, &front, 6, "moved_back");

    vb_material blue = matte(0, 0, 0.8f);
    remove_instance(s.scene, s.ball);
    add_sphere(s.scene, (vb_vec3){0.8, 0, 0}, 1.2, add_material(s.scene, &blue));
    assert_next_frame_within(p, &front, 6, "other_material");

    assert_true(vb_scene_adjust_environment(s.scene, 0.5f, 0, NULL));
    assert_next_frame_within(p, &front, 0, "dimmer_sky");
    add_light(s.scene, &(vb_light){VB_LIGHT_DIRECTIONAL, .direction = {0, 0, -1}, .color = {1, 1, 1}, .intensity = 9});
    assert_next_frame_within(p, &front, 0, "new_light");
    assert_true(assert_next_frame_within(p, &front, 0, "same_light") > PIXELS / 4.0);
}

// ---- Settings

static void bad_settings_are_refused(void **state) {
    (void)state;
    const struct {
        vb_settings settings;
        const char *words;
    } cases[] = {
        {{.temporal_rate = 0.05f}, "temporal rate"}, {{.temporal_rate = NAN}, "temporal rate"},
        {{.rate_detail = -1}, "thresholds"},         {{.rate_angle = 90}, "under 90 degrees"},
        {{.shading_rate = 2}, "shading_rate"},       {{.coarse_shadows = 3}, "coarse_shadows"},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_error error = {0};
        assert_null(vb_renderer_create(test_device(), new_scene(), &cases[i].settings, &error));
        assert_error(&error, VB_ERROR_ARGUMENT, cases[i].words);
    }
}

static void a_frame_with_no_light_says_why_it_is_at_full_rate(void **state) {
    (void)state;
    vb_settings settings = temporal(adaptive(full_rate(1)), 0.5f);
    settings.outputs = OUTPUT(IDS);
    vb_renderer *renderer = new_renderer(new_stage().scene, &settings);
    render(renderer, &front);
    assert_int_equal(counted(renderer, "full_rate_because_no_output_is_lit"), 1);
    assert_int_equal(vb_stat_value(&vb_renderer_stats(renderer)->memory, "shading_rate"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(coarse_quads_stay_within_their_surface, 1),
        on_compute(coarse_quads_stay_within_their_surface, 4),
        gpu_test(detail_is_left_at_full_rate),
        gpu_test(each_kind_of_work_has_a_switch),
        gpu_test(the_shadow_alone_can_be_coarse),
        gpu_test(a_full_rate_material_keeps_its_texture_and_its_outputs),
        gpu_test(a_custom_material_can_be_coarse),
        gpu_test(a_rate_image_overrules_the_choice),
        gpu_test(both_rates_work_with_every_route_in_several_views),
        gpu_test(temporal_rate_converges_once_the_camera_stops),
        gpu_test(nothing_stale_remains),
        gpu_test(bad_settings_are_refused),
        gpu_test(a_frame_with_no_light_says_why_it_is_at_full_rate),
    };
    return run_gpu_tests(tests);
}
