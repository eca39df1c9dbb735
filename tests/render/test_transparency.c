// Blending, glass and dithering, against compositing done here.
#include "support/routes.h"

enum { SIDE = 48 };

static const vb_camera camera = {.eye = {0, 0, 30}, .target = {0, 0, 0}, .ortho_height = 2};

typedef struct {
    float color[4];
    double z, half_width;
} sheet;

static uint32_t add_flat(vb_scene *scene, const float color[4], vb_alpha_mode mode) {
    vb_material material = vb_material_default();
    memcpy(material.base_color, color, sizeof material.base_color);
    material.unlit = true;
    material.alpha_mode = mode;
    return add_material(scene, &material);
}

static void add_sheet(vb_scene *scene, sheet s, vb_alpha_mode mode) {
    add_quad(scene, (vb_vec3){0, 0, s.z}, (vb_vec3){s.half_width, 0, 0}, (vb_vec3){0, s.half_width, 0},
             add_flat(scene, s.color, mode));
}

static vb_settings linear_settings(void **state) {
    vb_settings settings =
        route_settings(state, SIDE, SIDE, OUTPUT(LINEAR) | OUTPUT(IDS) | OUTPUT(DEPTH) | OUTPUT(ALBEDO));
    settings.background = VB_BACKGROUND_TRANSPARENT;
    return settings;
}

static void assert_pixel(const picture *p, uint32_t x, uint32_t y, const double expected[4]) {
    const float *found = floats_at(p, VB_OUTPUT_LINEAR, x, y);
    for (int i = 0; i < 4; i++)
        if (!(fabs(found[i] - expected[i]) < 2e-3))
            fail_msg("channel %d at (%u, %u) is %g, not %g", i, x, y, found[i], expected[i]);
}

// `sheets` run from back to front. Gives straight colour and alpha over nothing.
static void composite(const sheet *sheets, size_t count, double from_center, double result[4]) {
    memset(result, 0, sizeof(double[4]));
    for (size_t s = 0; s < count; s++) {
        double alpha = from_center < sheets[s].half_width ? sheets[s].color[3] : 0;
        for (int i = 0; i < 4; i++)
            result[i] = (i < 3 ? sheets[s].color[i] : 1) * alpha + result[i] * (1 - alpha);
    }
    for (int i = 0; i < 3 && result[3] > 0; i++)
        result[i] /= result[3];
}

// Widths from a pixel to far past the picture, so that threads, subgroups, tiles and the clipper all draw some.
static void layers_blend_in_order_of_depth_whatever_the_order_of_the_scene(void **state) {
    static const double pixels[] = {1e6, 2, 20, 1, 500, 4, 12, 24, 3, 8, 16, 100};
    enum { COUNT = VB_COUNT_OF(pixels) };
    sheet sheets[COUNT];
    uint64_t seed = 6;
    for (size_t s = 0; s < COUNT; s++) {
        sheets[s] = (sheet){.z = (double)s, .half_width = pixels[s] * 2 / SIDE};
        for (int i = 0; i < 4; i++)
            sheets[s].color[i] = (float)random_between(&seed, 0.1, i < 3 ? 1 : 0.5);
    }
    vb_scene *scene = new_scene();
    for (size_t s = 0; s < COUNT; s++)
        add_sheet(scene, sheets[s * 5 % COUNT], VB_ALPHA_BLEND);
    vb_settings settings = linear_settings(state);
    vb_camera close = camera;
    close.near_plane = 1;
    close.far_plane = 50;
    picture p = render_once(scene, &settings, &close);
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            double expected[4];
            composite(sheets, COUNT, fmax(fabs(x + 0.5 - SIDE / 2.0), fabs(y + 0.5 - SIDE / 2.0)) * 2 / SIDE, expected);
            assert_pixel(&p, x, y, expected);
        }
    }
}

static void an_opaque_surface_hides_the_layers_behind_it_and_ids_name_the_nearest(void **state) {
    const sheet sheets[] = {{{0, 1, 0, 0.5f}, 0, 2}, {{0, 0, 1, 1}, 1, 0.5}, {{1, 0, 0, 0.25f}, 2, 0.25}};
    vb_scene *scene = new_scene();
    for (int s = 0; s < 3; s++)
        add_sheet(scene, sheets[s], s == 1 ? VB_ALPHA_OPAQUE : VB_ALPHA_BLEND);
    vb_settings settings = with_occlusion(linear_settings(state));
    picture p = render_once(scene, &settings, &camera);
    const uint32_t columns[] = {2, 14, 23};
    for (uint32_t s = 0; s < 3; s++) {
        double expected[4];
        composite(sheets, s + 1, 0, expected);
        assert_pixel(&p, columns[s], SIDE / 2, expected);
        assert_int_equal(ids_at(&p, columns[s], SIDE / 2)[0], s);
        assert_float_equal(*floats_at(&p, VB_OUTPUT_DEPTH, columns[s], SIDE / 2), 30 - s, 1e-4);
        assert_int_equal(bytes_at(&p, VB_OUTPUT_ALBEDO, columns[s], SIDE / 2)[(s + 1) % 3], 255);
    }
}

static void any_number_of_layers_blend(void **state) {
    enum { COUNT = 1500 };
    sheet sheets[COUNT];
    vb_scene *scene = new_scene();
    for (int s = 0; s < COUNT; s++) {
        sheets[s] = (sheet){{(float)(s % 2), 0.5f, (float)s / COUNT, s ? 0.002f : 1}, s / 64.0, 0.1};
    }
    for (int s = 0; s < COUNT; s++)
        add_sheet(scene, sheets[s * 7 % COUNT], VB_ALPHA_BLEND);
    vb_settings settings = linear_settings(state);
    settings.list_capacity = 64;
    vb_renderer *renderer = new_renderer(scene, &settings);
    submit_frame(renderer, &camera);
    wait_for_frame(renderer);
    assert_true(vb_renderer_stats(renderer)->incomplete);

    picture p = render(renderer, &camera);
    double expected[4];
    composite(sheets, COUNT, 0, expected);
    assert_pixel(&p, SIDE / 2, SIDE / 2, expected);
}

static void linear_output_is_the_mean_of_a_half_covered_pixel(void **state) {
    vb_scene *scene = new_scene();
    add_sheet(scene, (sheet){{0, 0, 0, 1}, 0, 2}, VB_ALPHA_OPAQUE);
    add_sheet(scene, (sheet){{64, 0, 0, 0.5f}, 1, 9.0 / SIDE}, VB_ALPHA_BLEND);
    vb_settings settings = linear_settings(state);
    picture p = render_once(scene, &settings, &camera);
    assert_pixel(&p, SIDE / 2 + 4, SIDE / 2, (double[]){16, 0, 0, 1});
}

// Head-on, smooth glass reflects 4% of a black environment, and its volume follows Beer's law.
// A pane of that material over a white sheet, in the dark.
static vb_scene *pane_over_white(const vb_material *material, vb_transform transform) {
    vb_scene *scene = new_scene();
    vb_error error;
    vb_image black = {2, 1, 4, VB_FLOAT32, (float[8]){0}};
    assert_succeeds(vb_scene_set_environment(scene, &black, 1, 0, &error), error);
    add_sheet(scene, (sheet){{1, 1, 1, 1}, -5, 4}, VB_ALPHA_OPAQUE);
    add_instance(scene, add_mesh(scene, quad_primitive(add_material(scene, material))), transform);
    return scene;
}

// It absorbs half of the blue in each unit.
static vb_material thick_glass(void) {
    vb_material glass = matte(1, 0.5f, 1);
    glass.roughness = 0;
    glass.transmission = 1;
    glass.thickness = 2;
    glass.attenuation_distance = 1;
    glass.attenuation_color[2] = 0.5f;
    return glass;
}

// Only a scale along the normal changes its thickness, and a volume has no inside to see.
static void glass_tints_and_absorbs_what_is_behind_it(void **state) {
    const struct {
        double scale[3], color[4];
    } cases[] = {{{1, 1, 1}, {0.96, 0.48, 0.24, 1}},
                 {{9, 3, 1}, {0.96, 0.48, 0.24, 1}},
                 {{1, 1, 0.5}, {0.96, 0.48, 0.48, 1}},
                 {{-1, 1, -1}, {1, 1, 1, 1}}};
    vb_material glass = thick_glass();
    glass.two_sided = true;
    vb_settings settings = linear_settings(state);
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        const double *s = cases[i].scale;
        picture p =
            render_once(pane_over_white(&glass, (vb_transform){{{s[0]}, {0, s[1]}, {0, 0, s[2]}}}), &settings, &camera);
        assert_pixel(&p, 20, 9, cases[i].color);
    }
}

static const float *lit_from_behind(void **state, const vb_material *material) {
    vb_scene *scene = pane_over_white(material, VB_IDENTITY);
    add_light(scene, &(vb_light){VB_LIGHT_POINT, {0, 0, -1}, .color = {1, 1, 1}, .intensity = 1});
    vb_settings settings = linear_settings(state);
    picture p = render_once(scene, &settings, &camera);
    return floats_at(&p, VB_OUTPUT_LINEAR, SIDE / 2, SIDE / 2);
}

static void a_lamp_shows_through_rough_glass_and_wax_less_what_they_absorb(void **state) {
    vb_material glass = thick_glass(), wax = glass;
    glass.roughness = wax.roughness = 0.7f;
    const float *through = lit_from_behind(state, &glass);
    assert_true(through[0] > 1.2); // the sheet alone gives less than 1
    assert_double_equal(through[2], through[0] / 4, 0.01);

    wax.transmission = wax.specular = 0;
    wax.diffuse_transmission = 1;
    through = lit_from_behind(state, &wax);
    assert_double_equal(through[0], 1 / VB_PI, 0.005);
    assert_double_equal(through[2], through[0] / 4, 0.002);
}

static void dispersion_bends_blue_more_than_red(void **state) {
    vb_material glass = thick_glass();
    glass.base_color[1] = glass.attenuation_color[2] = 1;
    vb_settings settings = linear_settings(state);
    for (int disperses = 0; disperses < 2; disperses++) {
        glass.dispersion = 10.0f * (float)disperses;
        vb_scene *scene = pane_over_white(&glass, spanning((vb_vec3){0}, (vb_vec3){2, 0, 2}, (vb_vec3){0, 2, 0}));
        add_quad(scene, (vb_vec3){2.5, 0, -4}, (vb_vec3){2, 0, 0}, (vb_vec3){0, 2, 0},
                 add_flat(scene, (float[]){0, 0, 0, 1}, VB_ALPHA_OPAQUE));
        picture p = render_once(scene, &settings, &camera);
        double red_over_blue = 0; // the pane bends rays towards the black, on the right
        for (uint32_t x = 0; x < SIDE; x++)
            red_over_blue += floats_at(&p, VB_OUTPUT_LINEAR, x, 9)[0] - floats_at(&p, VB_OUTPUT_LINEAR, x, 9)[2];
        assert_true(disperses ? red_over_blue > 2 : red_over_blue == 0);
    }
}

static void dithering_covers_its_share_with_opaque_pixels(void **state) {
    vb_scene *scene = new_scene();
    add_sheet(scene, (sheet){{1, 1, 1, 0.3f}, 0, 2}, VB_ALPHA_DITHER);
    vb_settings settings = linear_settings(state);
    picture p = render_once(scene, &settings, &camera);
    uint32_t covered = 0;
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            float alpha = floats_at(&p, VB_OUTPUT_LINEAR, x, y)[3];
            assert_true(alpha == 0 || alpha == 1);
            covered += alpha == 1;
        }
    }
    assert_uint_in_range(covered, SIDE * SIDE * 29 / 100, SIDE * SIDE * 31 / 100);
}

static void an_opaque_scene_owns_no_memory_for_layers(void **state) {
    vb_scene *scene = new_scene();
    add_sheet(scene, (sheet){{1, 1, 1, 1}, 0, 2}, VB_ALPHA_OPAQUE);
    vb_settings settings = linear_settings(state);
    vb_renderer *renderer = new_renderer(scene, &settings);
    render(renderer, &camera);
    assert_true(vb_stat_value(&vb_renderer_stats(renderer)->memory, "transparency") == 0);

    add_sheet(scene, (sheet){{0, 0, 0, 0.5f}, 1, 2}, VB_ALPHA_BLEND);
    picture p = render(renderer, &camera);
    assert_pixel(&p, 3, 3, (double[]){0.5, 0.5, 0.5, 1});
    assert_true(vb_stat_value(&vb_renderer_stats(renderer)->memory, "transparency") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(linear_output_is_the_mean_of_a_half_covered_pixel, 4),
        on_compute(layers_blend_in_order_of_depth_whatever_the_order_of_the_scene, 1),
        on_compute(layers_blend_in_order_of_depth_whatever_the_order_of_the_scene, 4),
        on_forward(layers_blend_in_order_of_depth_whatever_the_order_of_the_scene, 4),
        on_compute(an_opaque_surface_hides_the_layers_behind_it_and_ids_name_the_nearest, 4),
        on_forward(an_opaque_surface_hides_the_layers_behind_it_and_ids_name_the_nearest, 4),
        on_compute(any_number_of_layers_blend, 4),
        on_compute(glass_tints_and_absorbs_what_is_behind_it, 1),
        on_compute(a_lamp_shows_through_rough_glass_and_wax_less_what_they_absorb, 1),
        on_compute(dispersion_bends_blue_more_than_red, 1),
        on_compute(dithering_covers_its_share_with_opaque_pixels, 4),
        on_forward(dithering_covers_its_share_with_opaque_pixels, 4),
        on_compute(an_opaque_scene_owns_no_memory_for_layers, 1),
    };
    return run_gpu_tests(tests);
}
