// Debug views and counts, against what the CPU works out from the ids output.
#include "support/routes.h"

#include <math.h>

enum { WIDTH = 75, HEIGHT = 45, PIXELS = WIDTH * HEIGHT }; // odd, so that quads hang over the edges

static const vb_camera camera = {.eye = {0, 0, 6}}, side_camera = {.eye = {2, 1, 6}};

// Two instances of a mesh of two primitives, and a quad that shares one of their materials.
static vb_scene *small_scene(void) {
    vb_scene *scene = new_scene();
    vb_material lit = matte(0.8f, 0.3f, 0.2f), unlit = matte(0.1f, 0.4f, 0.9f);
    unlit.unlit = true;
    uint32_t first = add_material(scene, &lit), second = add_material(scene, &unlit);
    vb_primitive parts[] = {sphere_primitive(12, first), quad_primitive(second)};
    uint32_t mesh = vb_scene_add_mesh(scene, &(vb_mesh){.primitives = parts, .primitive_count = 2}, NULL);
    add_instance(scene, mesh, placed((vb_vec3){-1.7, 0.5, 0}, 1.3));
    add_instance(scene, mesh, placed((vb_vec3){1.7, 0.5, 0}, 1));
    add_quad(scene, (vb_vec3){0, -1.5, -1}, (vb_vec3){6, 0, 0}, (vb_vec3){0, 0.8, -2}, first);
    return scene;
}

static vb_settings view_settings(void **state, vb_debug_view view) {
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | OUTPUT(IDS));
    settings.debug = view;
    return settings;
}

static const uint8_t *color_of(const picture *p, uint32_t pixel) {
    return bytes_at(p, VB_OUTPUT_COLOR, pixel % WIDTH, pixel / WIDTH);
}

static uint32_t draw_of(const picture *p, uint32_t pixel) {
    return ids_at(p, pixel % WIDTH, pixel / WIDTH)[0];
}

static uint64_t triangle_of(const picture *p, uint32_t pixel) {
    return (uint64_t)draw_of(p, pixel) << 32 | ids_at(p, pixel % WIDTH, pixel / WIDTH)[1];
}

static int brightness(const uint8_t *color) {
    return VB_MAX(VB_MAX(color[0], color[1]), color[2]);
}

// Shading changes only the brightness.
static bool same_tint(const uint8_t *a, const uint8_t *b) {
    for (int c = 0; c < 3; c++)
        if (fabs((double)a[c] / brightness(a) - (double)b[c] / brightness(b)) > 0.015)
            return false;
    return true;
}

// ---- Views

static uint64_t key_of(const vb_scene *scene, vb_debug_view view, const picture *p, uint32_t pixel) {
    vb_draw_info info;
    assert_true(vb_scene_draw_info(scene, draw_of(p, pixel), &info));
    return view == VB_DEBUG_MATERIAL   ? info.material
           : view == VB_DEBUG_INSTANCE ? info.instance.index
           : view == VB_DEBUG_DRAW     ? draw_of(p, pixel)
                                       : triangle_of(p, pixel);
}

// Of the pairs of pixels with different keys, the share whose tints are alike. Equal keys must have equal tints.
static double share_confused(const vb_scene *scene, vb_debug_view view, const picture *a, const picture *b) {
    double pairs = 0, confused = 0;
    for (uint32_t i = 0; i < PIXELS; i += 7) {
        for (uint32_t k = 0; k < PIXELS && draw_of(a, i) != VB_NONE; k += 3) {
            if (draw_of(b, k) == VB_NONE)
                continue;
            bool same = key_of(scene, view, a, i) == key_of(scene, view, b, k);
            bool alike = same_tint(color_of(a, i), color_of(b, k));
            assert_true(alike || !same);
            pairs += !same;
            confused += !same && alike;
        }
    }
    assert_true(pairs > 1000);
    return confused / pairs;
}

static void colors_follow_ids_across_views_and_frames(void **state) {
    vb_scene *scene = small_scene();
    const vb_debug_view views[] = {VB_DEBUG_MATERIAL, VB_DEBUG_DRAW, VB_DEBUG_INSTANCE, VB_DEBUG_TRIANGLE};
    for (size_t i = 0; i < VB_COUNT_OF(views); i++) {
        vb_settings settings = view_settings(state, views[i]);
        settings.views = 2;
        vb_renderer *renderer = new_renderer(scene, &settings);
        picture first = render(renderer, &camera);
        render_views(renderer, (vb_camera[]){camera, side_camera}, 2);
        picture second = read_picture(renderer, 1);
        assert_true(share_confused(scene, views[i], &first, &second) <= (views[i] == VB_DEBUG_TRIANGLE ? 0.01 : 0));
    }
}

static uint32_t count_tints(const picture *p) {
    const uint8_t *seen[PIXELS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        uint32_t k = 0;
        while (k < count && !same_tint(seen[k], color_of(p, i)))
            k++;
        if (k == count && draw_of(p, i) != VB_NONE)
            seen[count++] = color_of(p, i);
    }
    return count;
}

static void clusters_levels_and_rasterisers_are_told_apart(void **state) {
    vb_scene *scene = new_scene();
    uint32_t mesh = add_mesh(scene, sphere_primitive(24, VB_NONE));
    add_instance(scene, mesh, placed((vb_vec3){-1.5, 0, 0}, 2));
    add_instance(scene, mesh, placed((vb_vec3){2, 0, 0}, 0.3));
    add_quad(scene, (vb_vec3){0, 0, -3}, (vb_vec3){9, 0, 0}, (vb_vec3){0, 9, 0}, VB_NONE);

    vb_settings settings = view_settings(state, VB_DEBUG_CLUSTER);
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture p = render(renderer, &camera);
    assert_uint_in_range(count_tints(&p), 10, (uint32_t)counted(renderer, "clusters"));

    settings.debug = VB_DEBUG_RASTER;
    p = render_once(scene, &settings, &camera);
    assert_int_equal(count_tints(&p), settings.raster == VB_RASTER_HYBRID ? 2 : 1);
    assert_int_equal(color_of(&p, 0)[2] > color_of(&p, 0)[0], settings.raster == VB_RASTER_COMPUTE);

    settings.debug = VB_DEBUG_LOD;
    picture exact = render_once(scene, &settings, &camera);
    settings.lod_error = 1;
    p = render_once(scene, &settings, &camera);
    assert_int_equal(count_tints(&exact), 1);
    // A quad has one level, and the small sphere is far finer than its few pixels need.
    for (uint32_t i = 0; i < PIXELS; i++)
        if (draw_of(&p, i) != 0)
            assert_int_equal(same_tint(color_of(&p, i), color_of(&exact, 0)), draw_of(&p, i) == 2);
}

static void normals_are_those_of_the_gbuffer(void **state) {
    vb_settings settings = view_settings(state, VB_DEBUG_NORMALS);
    settings.outputs |= OUTPUT(NORMAL);
    picture p = render_once(small_scene(), &settings, &camera);
    for (uint32_t i = 0; i < PIXELS; i++)
        for (int c = 0; c < 3 && draw_of(&p, i) != VB_NONE; c++)
            assert_float_equal(color_of(&p, i)[c] / 127.5 - 1, floats_at(&p, VB_OUTPUT_NORMAL, i % WIDTH, i / WIDTH)[c],
                               0.02);
}

// Three like quads side by side, one in each route, over a wall.
static vb_scene *routed_scene(void) {
    vb_scene *scene = new_scene();
    vb_material materials[3] = {matte(1, 0, 0), matte(0, 1, 0), matte(0, 0, 1)};
    materials[1].forward = true;
    materials[2].alpha_mode = VB_ALPHA_BLEND;
    materials[2].base_color[3] = 0.5f;
    for (int i = 0; i < 3; i++)
        add_quad(scene, (vb_vec3){2.5 * (i - 1), 0, 0}, (vb_vec3){1, 0, 0}, (vb_vec3){0, 1, 0},
                 add_material(scene, &materials[i]));
    add_quad(scene, (vb_vec3){0, 0, -1}, (vb_vec3){9, 0, 0}, (vb_vec3){0, 9, 0}, VB_NONE);
    return scene;
}

static void other_routes_are_dimmed_counted_and_validated(void **state) {
    vb_settings settings = view_settings(state, VB_DEBUG_DRAW);
    settings.count_lanes = true;
    vb_renderer *renderer = new_renderer(routed_scene(), &settings);
    picture p = render(renderer, &camera);
    double glass = 0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        assert_int_equal(brightness(color_of(&p, i)) < 128, draw_of(&p, i) == 1 || draw_of(&p, i) == 2);
        glass += draw_of(&p, i) == 2;
    }
    assert_true(counted(renderer, "clusters_visibility") == 2 && counted(renderer, "clusters_forward") == 1 &&
                counted(renderer, "clusters_transparent") == 1);
    assert_true(glass > 0 && counted(renderer, "transparent_layers") == glass);
    assert_true(counted(renderer, "helper_lanes") > 0 &&
                counted(renderer, "helper_lanes") < counted(renderer, "forward_helper_lanes"));

    settings.debug = VB_DEBUG_VALIDATE;
    configure(renderer, &settings);
    render(renderer, &camera);
    assert_true(counted(renderer, "disagreements") == 0);
}

// ---- Quads and lanes

// In the pixel's quad.
static uint32_t pixels_of_same_triangle(const picture *p, uint32_t pixel) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t x = (pixel % WIDTH & ~1u) + i % 2, y = (pixel / WIDTH & ~1u) + i / 2;
        count += x < WIDTH && y < HEIGHT && triangle_of(p, y * WIDTH + x) == triangle_of(p, pixel);
    }
    return count;
}

static void quads_and_helper_lanes_match_the_ids(void **state) {
    vb_settings settings = view_settings(state, VB_DEBUG_QUADS);
    settings.count_lanes = true;
    vb_renderer *renderer = new_renderer(small_scene(), &settings);
    picture p = render(renderer, &camera);
    bool forward = settings.path == VB_PATH_FORWARD;
    const uint8_t *tints[5] = {0};
    double covered = 0, lanes = 0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        if (draw_of(&p, i) == VB_NONE)
            continue;
        uint32_t together = pixels_of_same_triangle(&p, i);
        covered++;
        lanes += 4.0 / together;
        tints[together] = color_of(&p, i);
        for (uint32_t k = 1; k <= 4; k++)
            assert_true(!tints[k] || same_tint(tints[k], color_of(&p, i)) == (k == together));
        assert_int_equal(color_of(&p, i)[2] == brightness(color_of(&p, i)), !forward);
    }
    assert_true(tints[1] && tints[2] && tints[3] && tints[4]);
    assert_true(counted(renderer, "pixels_covered") == covered && counted(renderer, "fragments") == covered);
    assert_true(counted(renderer, "forward_helper_lanes") == round(lanes - covered));
    assert_true(counted(renderer, "helper_lanes") == (forward ? round(lanes - covered) : 0));
    assert_float_equal(counted(renderer, "forward_lane_utilization"), covered / lanes, 1e-6);
    assert_float_equal(counted(renderer, "invocations_per_pixel"), forward ? lanes / covered : 1, 1e-6);
    assert_float_equal(counted(renderer, "triangles_per_pixel"), counted(renderer, "triangles") / covered, 1e-6);
}

static double lanes_run(const vb_scene *scene, vb_settings settings, vb_resolve resolve) {
    settings.resolve = resolve;
    vb_renderer *renderer = new_renderer(scene, &settings);
    render(renderer, &camera);
    return round(counted(renderer, "fragments") / counted(renderer, "lane_utilization"));
}

static void bins_and_their_lanes_match_the_ids(void **state) {
    vb_scene *scene = small_scene();
    vb_settings settings = view_settings(state, VB_DEBUG_NONE);
    settings.count_lanes = true;
    settings.resolve = VB_RESOLVE_LISTS;
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture p = render(renderer, &camera);
    double pixels[2] = {0}, size = vb_device_get_info(test_device())->subgroup_size;
    for (uint32_t i = 0; i < PIXELS; i++)
        if (draw_of(&p, i) != VB_NONE)
            pixels[draw_of(&p, i) % 2]++; // odd draws are unlit
    assert_true(counted(renderer, "shaded_lit") == pixels[0] && counted(renderer, "shaded_unlit") == pixels[1]);
    assert_true(counted(renderer, "shaded") == pixels[0] + pixels[1]);

    double in_lists = (ceil(pixels[0] / size) + ceil(pixels[1] / size)) * size;
    assert_true(lanes_run(scene, settings, VB_RESOLVE_LISTS) == in_lists);
    assert_uint_in_range(lanes_run(scene, settings, VB_RESOLVE_SCREEN), in_lists + size,
                         VB_ROUND_UP(WIDTH, 8) * VB_ROUND_UP(HEIGHT, 8));
}

static void every_fragment_is_shaded_once(void **state) {
    vb_settings settings = view_settings(state, VB_DEBUG_NONE);
    settings.count_lanes = true;
    settings.resolve = VB_RESOLVE_LISTS;
    settings.views = 2;
    vb_renderer *renderer = new_renderer(small_scene(), &settings);
    render_views(renderer, (vb_camera[]){camera, side_camera}, 2);
    assert_true(counted(renderer, "fragments") == counted(renderer, "shaded"));
    assert_true(counted(renderer, "fragments") > 1.2 * counted(renderer, "pixels_covered"));
}

// ---- Validation

// The paths' own derivatives differ, so a detailed texture gives them something to disagree on.
static vb_scene *noisy_scene(void) {
    enum { SIDE = 64 };
    uint8_t *noise = scratch(SIDE, sizeof(uint8_t[SIDE][4]));
    uint64_t seed = 1;
    for (int i = 0; i < SIDE * SIDE * 4; i++)
        noise[i] = (uint8_t)random_between(&seed, 0, 256);
    vb_scene *scene = small_scene();
    vb_material material = matte(1, 1, 1);
    material.textures[VB_TEXTURE_BASE_COLOR].image = add_image(scene, SIDE, SIDE, noise);
    add_quad(scene, (vb_vec3){0, -0.7, 2}, (vb_vec3){1, 0, 0}, (vb_vec3){0, 0.2, -2}, add_material(scene, &material));
    return scene;
}

static void validation_marks_what_a_forward_render_shows(void **state) {
    vb_scene *scene = noisy_scene();
    vb_settings settings = view_settings(state, VB_DEBUG_NONE);
    settings.shadows = settings.ambient_occlusion = VB_ON;
    picture own = render_once(scene, &settings, &camera);
    settings.debug = VB_DEBUG_VALIDATE;
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture marked = render(renderer, &camera);
    settings.debug = VB_DEBUG_NONE;
    settings.path = VB_PATH_FORWARD;
    picture forward = render_once(scene, &settings, &camera);

    vb_difference difference = compare_colors(&own, &forward);
    assert_true(difference.pixels_past_one_step > 0);
    assert_true(counted(renderer, "disagreements") == (double)difference.pixels_past_one_step);
    assert_true(counted(renderer, "disagreements_largest") == difference.largest);
    assert_true(counted(renderer, "disagreements_triangle") >= count_different(&own, &forward, VB_OUTPUT_IDS));
    for (uint32_t i = 0; i < PIXELS; i++) {
        bool differs = false;
        for (int c = 0; c < 4; c++)
            differs |= abs(color_of(&own, i)[c] - color_of(&forward, i)[c]) > 1;
        assert_int_equal(color_of(&marked, i)[0] == 255, differs);
    }
}

static void validation_grows_its_lists_and_leaves_nothing_behind(void **state) {
    vb_scene *scene = small_scene();
    vb_settings settings = view_settings(state, VB_DEBUG_NONE);
    settings.views = 2;
    settings.list_capacity = 4;
    settings.derivatives = VB_DERIVATIVES_QUAD;
    vb_renderer *renderer = new_renderer(scene, &settings);
    const vb_stat_list *memory = &vb_renderer_stats(renderer)->memory;
    picture before = render(renderer, &camera);

    settings.debug = VB_DEBUG_VALIDATE;
    configure(renderer, &settings);
    render_views(renderer, (vb_camera[]){camera, side_camera}, 2);
    assert_true(counted(renderer, "disagreements") <= 4 && counted(renderer, "disagreements_triangle") <= 4);
    assert_true(vb_stat_value(memory, "debug") > 0);

    settings.debug = VB_DEBUG_NONE;
    configure(renderer, &settings);
    picture after = render(renderer, &camera);
    assert_same_picture(&before, &after, "after validating");
    assert_true(vb_stat_value(memory, "debug") == 0 && vb_stat_value(memory, "forward_attachments") == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(colors_follow_ids_across_views_and_frames, 1),
        on_forward(colors_follow_ids_across_views_and_frames, 1),
        on_compute(clusters_levels_and_rasterisers_are_told_apart, 1),
        on_hybrid(clusters_levels_and_rasterisers_are_told_apart, 1),
        on_compute(normals_are_those_of_the_gbuffer, 1),
        on_compute(other_routes_are_dimmed_counted_and_validated, 1),
        on_compute(quads_and_helper_lanes_match_the_ids, 1),
        on_forward(quads_and_helper_lanes_match_the_ids, 1),
        on_compute(bins_and_their_lanes_match_the_ids, 1),
        on_compute(every_fragment_is_shaded_once, 4),
        on_compute(validation_marks_what_a_forward_render_shows, 4),
        on_compute(validation_grows_its_lists_and_leaves_nothing_behind, 1),
    };
    return run_gpu_tests(tests);
}
