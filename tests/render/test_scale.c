// Scenes that are far away, that have very many parts, or that overfill the renderer's lists.
#include "support/clutter.h"
#include "support/routes.h"

static vb_settings scale_settings(void **state) {
    return with_occlusion(coverage_settings(state, 150, 101));
}

// ---- Far from the origin

static picture lit_scene_at(vb_vec3 center, const vb_settings *settings) {
    uint64_t seed = 40;
    vb_scene *scene = new_scene();
    vb_material glossy = matte(0.8f, 0.6f, 0.4f);
    glossy.roughness = 0.4f;
    uint32_t ball = add_mesh(scene, sphere_primitive(12, add_material(scene, &glossy)));
    for (int i = 0; i < 40; i++)
        add_instance(scene, ball, random_transform(&seed, vb_add(center, random_point(&seed, 0.3)), 0.08));
    vb_light lamp = {.type = VB_LIGHT_POINT, .color = {1, 1, 1}, .intensity = 0.3f, .range = 2};
    vb_store3(lamp.position, vb_add(center, (vb_vec3){0.11, 0.23, 0.47}));
    add_light(scene, &lamp);
    vb_camera camera = looking(vb_add(center, (vb_vec3){0.13, 0.21, 0.9}), center, 45, 0.01);
    return render_once(scene, settings, &camera);
}

// A float's steps are a metre long there, and the whole scene is smaller than that.
static void ten_thousand_kilometres_away_looks_the_same(void **state) {
    vb_settings settings = route_settings(state, 150, 101, OUTPUT(COLOR) | GEOMETRY_OUTPUTS);
    picture near = lit_scene_at((vb_vec3){0}, &settings);
    picture far = lit_scene_at((vb_vec3){6e6 + 0.3, -6.4e6 + 0.1, 4.8e6 + 0.7}, &settings);
    // The positions were rounded, if only as doubles, so a sample on an edge may go the other way.
    assert_uint_in_range(count_different(&near, &far, VB_OUTPUT_IDS), 0, 2);
    assert_uint_in_range(compare_colors(&near, &far).pixels_past_one_step, 0, 2);
    uint32_t covered = 0;
    for (uint32_t i = 0; i < near.width * near.height; i++) {
        uint32_t x = i % near.width, y = i / near.width;
        if (ids_at(&near, x, y)[0] == VB_NONE || memcmp(ids_at(&near, x, y), ids_at(&far, x, y), 8) != 0)
            continue;
        assert_true(fabsf(*floats_at(&near, VB_OUTPUT_DEPTH, x, y) - *floats_at(&far, VB_OUTPUT_DEPTH, x, y)) < 1e-5f);
        covered++;
    }
    assert_true(covered > near.width * near.height / 4);
}

// ---- Many instances

// One to a pixel. Their IDs are past 2^25 for the most part.
static void a_million_instances_each_show_in_their_own_pixel(void **state) {
    enum { SIDE = 1000 };
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(add_unlit(scene, 1, 1, 1)));
    vb_instance last = {0};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            last = add_instance(scene, quad, placed((vb_vec3){x + 0.6, -y - 0.5, 0}, 0.4));
    vb_settings settings = route_settings(state, SIDE, SIDE, OUTPUT(IDS));
    vb_renderer *renderer = new_renderer(scene, &settings);
    vb_camera camera = {.eye = {SIDE / 2.0, -SIDE / 2.0, 1}, .target = {SIDE / 2.0, -SIDE / 2.0}, .ortho_height = SIDE};
    picture p = render(renderer, &camera);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        if (ids_at(&p, i % SIDE, i / SIDE)[0] != i || ids_at(&p, i % SIDE, i / SIDE)[1] != (VB_FRONT_FACE | 1))
            fail_msg("pixel %u shows draw %u", i, ids_at(&p, i % SIDE, i / SIDE)[0]);

    move_instance(scene, last, placed((vb_vec3){0.6, -0.5, 0.5}, 0.4));
    picture after = render(renderer, &camera);
    assert_int_equal(count_different(&p, &after, VB_OUTPUT_IDS), 2);
    assert_int_equal(ids_at(&after, 0, 0)[0], SIDE * SIDE - 1);
}

// ---- Full lists

// Few draws of many clusters, and many of one, with triangles of every size, masked and not.
static vb_scene *crowded_scene(void) {
    vb_scene *scene = new_scene();
    add_clutter(scene, 41, (vb_vec3){0}, 60);
    add_instance(scene, add_mesh(scene, sphere_primitive(70, add_unlit(scene, 1, 1, 1))), placed((vb_vec3){0}, 1.5));
    return scene;
}

static void a_blocking_frame_is_complete_however_small_its_lists_start(void **state) {
    static const uint32_t capacities[] = {1, 2, 9, 100, 300};
    vb_settings settings = scale_settings(state);
    vb_renderer *renderer = new_renderer(crowded_scene(), &settings);
    vb_camera cameras[] = {around_clutter(0, 6.5), around_clutter(45, 3)};
    picture expected[] = {render(renderer, &cameras[0]), render(renderer, &cameras[1])};
    for (size_t i = 0; i < VB_COUNT_OF(capacities); i++) {
        settings.list_capacity = capacities[i];
        configure(renderer, &settings);
        for (size_t k = 0; k < 2; k++) {
            picture p = render(renderer, &cameras[(i + k) % 2]);
            assert_same_picture(&expected[(i + k) % 2], &p, "after a list grew");
        }
    }
}

// Around the size at which every cluster just fits, and only the rasteriser's queues fill.
static void a_frame_that_says_it_is_complete_is(void **state) {
    vb_settings settings = scale_settings(state);
    vb_renderer *renderer = new_renderer(crowded_scene(), &settings);
    vb_camera camera = around_clutter(0, 6.5);
    picture expected = render(renderer, &camera);
    uint32_t clusters = (uint32_t)counted(renderer, "clusters_in_view"), complete = 0;
    const uint32_t capacities[] = {clusters / 2, clusters * 4 / 5, clusters * 4 / 5 + 2, clusters, 2 * clusters};
    for (size_t i = 0; i < VB_COUNT_OF(capacities); i++) {
        settings.list_capacity = capacities[i];
        configure(renderer, &settings);
        submit_frame(renderer, &camera);
        picture p = wait_for_frame(renderer);
        if (!vb_renderer_stats(renderer)->incomplete) {
            assert_same_picture(&expected, &p, "said to be complete");
            complete++;
        }
    }
    assert_uint_in_range(complete, 1, VB_COUNT_OF(capacities) - 1);
}

static void a_submitted_frame_says_that_it_is_incomplete_and_a_later_one_has_room(void **state) {
    vb_settings settings = scale_settings(state);
    vb_renderer *renderer = new_renderer(crowded_scene(), &settings);
    vb_camera camera = around_clutter(45, 9);
    picture expected = render(renderer, &camera);
    settings.list_capacity = 8;
    configure(renderer, &settings);

    submit_frame(renderer, &camera);
    submit_frame(renderer, &camera);
    picture first = wait_for_frame(renderer);
    assert_true(vb_renderer_stats(renderer)->incomplete);
    assert_true(count_different(&expected, &first, VB_OUTPUT_IDS) > 0);
    submit_frame(renderer, &camera);
    wait_for_frame(renderer);
    assert_true(vb_renderer_stats(renderer)->incomplete);
    picture third = wait_for_frame(renderer);
    assert_false(vb_renderer_stats(renderer)->incomplete);
    assert_same_picture(&expected, &third, "submitted after the wait");
}

// While one list is full, the lists after it cannot tell how much they will need.
static void one_wait_makes_room_in_every_list(void **state) {
    uint64_t seed = 42;
    vb_scene *scene = new_scene();
    uint32_t sheets = add_mesh(scene, soup_primitive(&seed, 12, 1, 6, add_unlit(scene, 1, 1, 1)));
    for (int i = 0; i < 100; i++)
        add_instance(scene, sheets, random_transform(&seed, random_point(&seed, 1), 1));
    vb_settings settings = scale_settings(state);
    vb_renderer *renderer = new_renderer(scene, &settings);
    vb_camera camera = around_clutter(0, 9);
    picture expected = render(renderer, &camera);
    settings.list_capacity = 8;
    configure(renderer, &settings);
    submit_frame(renderer, &camera);
    wait_for_frame(renderer);
    assert_true(vb_renderer_stats(renderer)->incomplete);
    submit_frame(renderer, &camera);
    picture second = wait_for_frame(renderer);
    assert_false(vb_renderer_stats(renderer)->incomplete);
    assert_same_picture(&expected, &second, "submitted after the wait");
}

static void too_many_clusters_fail_and_name_the_limit(void **state) {
    vb_scene *scene = new_scene();
    uint32_t ball = add_mesh(scene, sphere_primitive(182, add_unlit(scene, 1, 1, 1))); // over 1,024 clusters
    for (int i = 0; i < 1 << 15; i++)
        add_instance(scene, ball, placed((vb_vec3){0}, 1));
    add_instance(scene, ball, placed((vb_vec3){0, 0, 20}, 1));
    vb_settings settings = scale_settings(state);
    settings.list_capacity = 256;
    vb_renderer *renderer = new_renderer(scene, &settings);
    vb_error error;
    assert_false(vb_render(renderer, &(vb_camera){.eye = {0, 0, 10}}, 1, &error));
    assert_error(&error, VB_ERROR_LIMIT, "limit of 33500000 clusters");

    picture p = render(renderer, &(vb_camera){.eye = {0, 0, 10}, .target = {0, 0, 20}});
    assert_int_equal(ids_at(&p, p.width / 2, p.height / 2)[0], 1 << 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(ten_thousand_kilometres_away_looks_the_same, 1),
        on_forward(ten_thousand_kilometres_away_looks_the_same, 1),
        on_compute(a_million_instances_each_show_in_their_own_pixel, 1),
        on_compute(a_blocking_frame_is_complete_however_small_its_lists_start, 1),
        on_routes(a_blocking_frame_is_complete_however_small_its_lists_start, 4),
        on_compute(a_frame_that_says_it_is_complete_is, 4),
        on_hybrid(a_frame_that_says_it_is_complete_is, 4),
        on_compute(a_submitted_frame_says_that_it_is_incomplete_and_a_later_one_has_room, 1),
        on_forward(a_submitted_frame_says_that_it_is_incomplete_and_a_later_one_has_room, 1),
        on_compute(one_wait_makes_room_in_every_list, 1),
        on_compute(too_many_clusters_fail_and_name_the_limit, 1),
    };
    return run_gpu_tests(tests);
}
