// The forward route within the visibility path, and the queues that the routes run on.
#include "support/routes.h"

enum { WIDTH = 96, HEIGHT = 64, DRAWS = 4 };

static const vb_camera camera = {.eye = {0.3, 0.4, 4}, .target = {0, 0, 0}};

// A wall, a ball that goes through it, a nearer tilted quad, and a striped cut-out in front of all. Bit i of each mask
// makes draw i ask for the forward route.
static vb_scene *overlapping_scene(uint32_t by_material, uint32_t by_instance) {
    vb_scene *scene = new_scene();
    uint8_t stripes[16][4];
    for (int i = 0; i < 16; i++)
        memcpy(stripes[i], (uint8_t[]){255, 200, 80, i / 4 % 2 ? 255 : 0}, 4);
    const vb_transform places[DRAWS] = {
        spanning((vb_vec3){0}, (vb_vec3){2, 0, 0}, (vb_vec3){0, 1.2, 0}),
        placed((vb_vec3){-0.6, 0, 0.1}, 0.7),
        spanning((vb_vec3){0.4, 0, 0.8}, (vb_vec3){0.6, 0.2, 0.2}, (vb_vec3){-0.2, 0.6, 0}),
        spanning((vb_vec3){0, -0.3, 1.5}, (vb_vec3){0.9, 0.1, 0}, (vb_vec3){0, 0.3, 0}),
    };
    for (uint32_t i = 0; i < DRAWS; i++) {
        vb_material material = matte(0.9f - 0.2f * (float)i, 0.5f, 0.2f * (float)i);
        material.forward = by_material >> i & 1;
        material.emissive[1] = 0.05f * (float)i;
        if (i == DRAWS - 1) {
            material.alpha_mode = VB_ALPHA_MASK;
            material.textures[VB_TEXTURE_BASE_COLOR].image = add_image(scene, 16, 1, stripes);
        }
        uint32_t index = add_material(scene, &material);
        vb_instance_desc instance = {.mesh =
                                         add_mesh(scene, i == 1 ? sphere_primitive(12, index) : quad_primitive(index)),
                                     .transform = &places[i],
                                     .forward = by_instance >> i & 1};
        vb_error error;
        assert_succeeds(vb_scene_add_instance(scene, &instance, NULL, &error), error);
    }
    return scene;
}

static void skip_without_hardware(void) {
    if (!vb_device_get_info(test_device())->graphics)
        skip();
}

static double channel(const vb_image *image, size_t index) {
    return image->type == VB_UINT8 ? ((const uint8_t *)image->pixels)[index] / 255.0
                                   : ((const float *)image->pixels)[index];
}

// Of the pixels that show the same triangle in both.
static uint32_t count_apart(const picture *a, const picture *b, vb_output output, double tolerance) {
    uint32_t apart = 0, channels = a->outputs[output].channels;
    for (uint32_t pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        bool same = memcmp(ids_at(a, pixel % WIDTH, pixel / WIDTH), ids_at(b, pixel % WIDTH, pixel / WIDTH), 8) == 0;
        for (size_t i = (size_t)pixel * channels; same && i < (size_t)(pixel + 1) * channels; i++)
            apart += fabs(channel(&a->outputs[output], i) - channel(&b->outputs[output], i)) > tolerance;
    }
    return apart;
}

static void mixed_routes_match_the_forward_path_in_every_target(void **state) {
    skip_without_hardware();
    vb_scene *scene = overlapping_scene(1u << 2, 1u << 3);
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | OUTPUT(IDS) | GBUFFER_OUTPUTS);
    settings.derivatives = VB_DERIVATIVES_QUAD;
    settings.lighting = settings.samples == 1 ? VB_LIGHTING_DEFERRED : VB_LIGHTING_FUSED;
    picture mixed = render_once(scene, &settings, &camera);
    settings.path = VB_PATH_FORWARD;
    picture forward = render_once(scene, &settings, &camera);

    assert_uint_in_range(count_different(&mixed, &forward, VB_OUTPUT_IDS), 0, 6);
    assert_uint_in_range(compare_colors(&mixed, &forward).pixels_past_one_step, 0, 12);
    assert_int_equal(count_apart(&mixed, &forward, VB_OUTPUT_ALBEDO, 1.5 / 255), 0);
    assert_int_equal(count_apart(&mixed, &forward, VB_OUTPUT_MATERIAL, 1.5 / 255), 0);
    assert_int_equal(count_apart(&mixed, &forward, VB_OUTPUT_NORMAL, 0.01), 0);
    assert_int_equal(count_apart(&mixed, &forward, VB_OUTPUT_EMISSIVE, 1e-5), 0);
    assert_int_equal(count_apart(&mixed, &forward, VB_OUTPUT_VELOCITY, 1e-5), 0);
}

// The resolve shades exactly the pixels whose draw is left to it, and no cluster is drawn twice.
static void each_draw_takes_one_route(void **state) {
    skip_without_hardware();
    const uint32_t cases[][2] = {{0, 0}, {1, 0}, {0, 4}, {2, 8}, {5, 10}};
    double clusters = 0;
    for (size_t c = 0; c < VB_COUNT_OF(cases); c++) {
        uint32_t forward = cases[c][0] | cases[c][1], resolved = 0;
        vb_scene *scene = overlapping_scene(cases[c][0], cases[c][1]);
        vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | OUTPUT(IDS));
        settings.resolve = VB_RESOLVE_LISTS;
        vb_renderer *renderer = new_renderer(scene, &settings);
        picture p = render(renderer, &camera);
        for (uint32_t pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            uint32_t draw = ids_at(&p, pixel % WIDTH, pixel / WIDTH)[0];
            resolved += draw != VB_NONE && !(forward >> draw & 1);
        }
        assert_int_equal((uint32_t)counted(renderer, "shaded"), resolved);
        clusters = c == 0 ? counted(renderer, "clusters") : clusters;
        assert_true(counted(renderer, "clusters") == clusters);
        assert_true((counted(renderer, "clusters_hardware") == 0) == (forward == 0));
        assert_true((counted(renderer, "clusters_hardware") == clusters) == (forward == 15));

        for (uint32_t draw = 0; draw < DRAWS; draw++) {
            const char *reason;
            assert_int_equal(vb_scene_route(scene, draw, &reason),
                             forward >> draw & 1 ? VB_ROUTE_FORWARD : VB_ROUTE_VISIBILITY);
            assert_non_null(strstr(reason, cases[c][0] >> draw & 1   ? "material"
                                           : cases[c][1] >> draw & 1 ? "instance"
                                                                     : ""));
        }
        assert_int_equal(vb_scene_route(scene, DRAWS, NULL), VB_ROUTE_NONE);
    }
}

static void a_draw_goes_forward_only_while_it_is_below_the_lod(void **state) {
    skip_without_hardware();
    vb_scene *scene = new_scene();
    vb_material material = matte(1, 1, 1);
    add_instance(scene, add_mesh(scene, sphere_primitive(48, add_material(scene, &material))), VB_IDENTITY);
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR));
    settings.resolve = VB_RESOLVE_LISTS;
    settings.lod_error = 1;
    settings.forward_below_lod = 1;
    vb_renderer *renderer = new_renderer(scene, &settings);
    render(renderer, &(vb_camera){.eye = {0, 0, 1.5}});
    assert_true(counted(renderer, "shaded") == 0 && counted(renderer, "clusters_hardware") > 0);
    render(renderer, &(vb_camera){.eye = {0, 0, 20}});
    assert_true(counted(renderer, "shaded") > 0 && counted(renderer, "clusters_hardware") == 0);
}

static void every_async_mode_gives_the_same_bytes(void **state) {
    const vb_device_info *device = vb_device_get_info(test_device());
    // With one queue the modes are the same commands, so one scene shows it.
    for (uint32_t forward = 0; forward <= (device->second_queue && device->graphics); forward++) {
        vb_scene *scene = overlapping_scene(forward << 2, forward << 3);
        vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | OUTPUT(IDS));
        settings.shadows = settings.ambient_occlusion = VB_ON;
        vb_renderer *renderer = new_renderer(scene, &settings);
        picture first = {0};
        for (uint32_t mode = 0; mode < 4; mode++) {
            settings.async = VB_ASYNC_0 + mode;
            configure(renderer, &settings);
            submit_frame(renderer, &(vb_camera){.eye = {-2, 1, 3}});
            submit_frame(renderer, &camera);
            wait_for_frame(renderer);
            picture p = wait_for_frame(renderer);
            first = mode == 0 ? p : first;
            assert_same_picture(&first, &p, "an async mode");
            assert_int_equal((uint32_t)counted(renderer, "async_mode"), device->second_queue ? mode : 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(mixed_routes_match_the_forward_path_in_every_target, 1),
        on_hybrid(mixed_routes_match_the_forward_path_in_every_target, 4),
        on_compute(each_draw_takes_one_route, 1),
        on_compute(a_draw_goes_forward_only_while_it_is_below_the_lod, 1),
        on_compute(every_async_mode_gives_the_same_bytes, 4),
    };
    return run_gpu_tests(tests);
}
