// The ways from a visibility buffer to a colour agree with each other, and with the forward path.
#include "image/image.h"
#include "render/renderer.h"
#include "support/clutter.h"
#include "support/oracle.h"
#include "support/routes.h"

enum { WIDTH = 160, HEIGHT = 96, PIXELS = WIDTH * HEIGHT };

static const vb_camera before = {.eye = {0.2, 1.1, 7.2}}, camera = {.eye = {0, 1, 7}};

// Plain and mapped balls on a floor, under the sun and a lamp. Returns one of them.
static vb_instance add_still_life(vb_scene *scene) {
    uint64_t seed = 60;
    vb_material plain = matte(0.8f, 0.3f, 0.2f), mapped = vb_material_default();
    plain.roughness = 0.4f;
    mapped.two_sided = true;
    vb_store3(mapped.emissive, ((vb_vec3){0.2, 0.1, 0.3}));
    for (vb_texture_slot slot = 0; slot <= VB_TEXTURE_EMISSIVE; slot++) {
        mapped.textures[slot] =
            random_texture(scene, &seed, (uint8_t[]){90, 90, 190, 255}, (uint8_t[]){170, 170, 255, 255});
        mapped.textures[slot].sampler.mip = VB_MIP_LINEAR;
    }
    uint32_t materials[] = {add_material(scene, &plain), add_material(scene, &mapped)};
    uint32_t balls[] = {add_mesh(scene, sphere_primitive(6, materials[0])),
                        add_mesh(scene, sphere_primitive(6, materials[1]))};
    add_quad(scene, (vb_vec3){0, -2.5, 0}, (vb_vec3){9, 0, 0}, (vb_vec3){0, 0, -9}, materials[1]);
    for (int i = 0; i < 12; i++)
        add_instance(scene, balls[i % 2], random_transform(&seed, random_point(&seed, 2.5), 0.9));
    add_light(
        scene,
        &(vb_light){.type = VB_LIGHT_POINT, .position = {2, -1, 2}, .color = {1, 1, 1}, .intensity = 5, .range = 3});
    return add_instance(scene, balls[1], placed((vb_vec3){-3, 1, 0}, 1));
}

static vb_scene *still_life(void) {
    vb_scene *scene = new_scene();
    add_still_life(scene);
    return scene;
}

// With shadows, which give a pixel's list its class of light.
static void the_three_resolves_agree(void **state) {
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR));
    settings.shadows = VB_ON;
    settings.resolve = VB_RESOLVE_SCREEN;
    vb_renderer *renderer = new_renderer(still_life(), &settings);
    picture screen = render(renderer, &camera);
    for (settings.resolve = VB_RESOLVE_LISTS; settings.resolve <= VB_RESOLVE_TILES; settings.resolve++) {
        configure(renderer, &settings);
        picture listed = render(renderer, &camera);
        // Each is compiled apart, so a colour may round the other way.
        assert_int_equal(compare_colors(&screen, &listed).pixels_past_one_step, 0);
        assert_uint_in_range(count_different(&screen, &listed, VB_OUTPUT_COLOR), 0, PIXELS / 100);
    }
}

// ---- The G-buffer

static picture moving_still_life(const vb_settings *settings) {
    vb_scene *scene = new_scene();
    vb_instance ball = add_still_life(scene);
    vb_renderer *renderer = new_renderer(scene, settings);
    render(renderer, &before);
    move_instance(scene, ball, placed((vb_vec3){-2.9, 1.05, 0.1}, 1));
    return render(renderer, &camera);
}

static double largest_difference(const picture *a, const picture *b, vb_output output, uint32_t x, uint32_t y) {
    double largest = 0;
    for (uint32_t i = 0; i < a->outputs[output].channels; i++) {
        double difference = a->outputs[output].type == VB_UINT8
                                ? (double)bytes_at(a, output, x, y)[i] - bytes_at(b, output, x, y)[i]
                                : (double)floats_at(a, output, x, y)[i] - floats_at(b, output, x, y)[i];
        largest = isnan(difference) ? INFINITY : fmax(largest, fabs(difference));
    }
    return largest;
}

static void each_target_of_the_gbuffer_matches_forward(void **state) {
    static const struct {
        vb_output output;
        double tolerance;
    } targets[] = {{VB_OUTPUT_ALBEDO, 1},           {VB_OUTPUT_MATERIAL, 1},    {VB_OUTPUT_NORMAL, 2.0 / 255},
                   {VB_OUTPUT_EMISSIVE, 1.0 / 255}, {VB_OUTPUT_VELOCITY, 1e-5}, {VB_OUTPUT_DEPTH, 1e-5}};
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | GEOMETRY_OUTPUTS | GBUFFER_OUTPUTS);
    settings.lighting = VB_LIGHTING_DEFERRED;
    settings.derivatives = VB_DERIVATIVES_QUAD;
    picture own = moving_still_life(&settings);
    settings.path = VB_PATH_FORWARD;
    picture forward = moving_still_life(&settings);
    show(&own, "still_life");

    assert_uint_in_range(count_different(&own, &forward, VB_OUTPUT_IDS), 0, PIXELS / 1000);
    for (uint32_t i = 0; i < PIXELS; i++) {
        uint32_t x = i % WIDTH, y = i / WIDTH;
        if (ids_at(&own, x, y)[0] == VB_NONE || memcmp(ids_at(&own, x, y), ids_at(&forward, x, y), 8) != 0)
            continue;
        for (size_t t = 0; t < VB_COUNT_OF(targets); t++) {
            double difference = largest_difference(&own, &forward, targets[t].output, x, y);
            if (difference > targets[t].tolerance)
                fail_msg("output %d differs by %g at (%u, %u)", targets[t].output, difference, x, y);
        }
    }
    assert_uint_in_range(compare_colors(&own, &forward).pixels_past_one_step, 0, PIXELS / 500);
}

// The G-buffer's 8 bits are all that is lost.
static void deferred_lighting_matches_fused(void **state) {
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR));
    vb_renderer *renderer = new_renderer(still_life(), &settings);
    picture fused = render(renderer, &camera);
    settings.lighting = VB_LIGHTING_DEFERRED;
    configure(renderer, &settings);
    picture deferred = render(renderer, &camera);
    assert_uint_in_range(compare_colors(&fused, &deferred).pixels_past_one_step, 0, PIXELS / 200);
}

static void a_normal_that_turns_within_a_pixel_is_rougher(void **state) {
    vb_scene *scene = new_scene();
    vb_material mirror = vb_material_default();
    mirror.roughness = 0.1f;
    uint32_t material = add_material(scene, &mirror);
    add_quad(scene, (vb_vec3){0, 0, -9}, (vb_vec3){99, 0, 0}, (vb_vec3){0, 99, 0}, material);
    add_sphere(scene, (vb_vec3){0}, 4, material);
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, GEOMETRY_OUTPUTS | GBUFFER_OUTPUTS);
    picture p = render_once(scene, &settings, &(vb_camera){.eye = {0, 0, 9}, .ortho_height = HEIGHT});
    assert_uint_in_range(bytes_at(&p, VB_OUTPUT_MATERIAL, 5, 5)[1], 25, 26);
    // The normal turns by a quarter of a radian a pixel on each axis. The two usual filters give 96 and 114 for that.
    assert_uint_in_range(bytes_at(&p, VB_OUTPUT_MATERIAL, WIDTH / 2, HEIGHT / 2)[1], 90, 120);
}

// ---- Samples

static void linear_output_is_the_mean_and_colour_is_weighted(void **state) {
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(add_unlit(scene, 1, 1, 1)));
    add_quad(scene, (vb_vec3){0, 0, -1}, (vb_vec3){9, 0, 0}, (vb_vec3){0, 9, 0}, add_unlit(scene, 0.1f, 0.1f, 0.1f));
    for (int row = 0; row < 5; row++) // `row` samples of pixel 1 are bright
        add_instance(scene, quad,
                     spanning((vb_vec3){row / 4.0 - 5, 2 - row, 0}, (vb_vec3){4, 0, 0}, (vb_vec3){0, 0.5, 0}));
    vb_settings settings = route_settings(state, 4, 5, OUTPUT(LINEAR) | OUTPUT(COLOR));
    settings.tonemap = VB_TONEMAP_NONE;
    picture p = render_once(scene, &settings, &(vb_camera){.eye = {0, 0, 1}, .ortho_height = 5});
    double bright = *floats_at(&p, VB_OUTPUT_LINEAR, 0, 0), dark = *floats_at(&p, VB_OUTPUT_LINEAR, 3, 0);
    assert_true(bright > 5 * dark && bright > 0.5);
    for (uint32_t row = 0; row < 5; row++) {
        double bright_weight = row / (1 + bright), dark_weight = (4 - row) / (1 + dark);
        double expected = (bright * bright_weight + dark * dark_weight) / (bright_weight + dark_weight);
        assert_double_equal(*bytes_at(&p, VB_OUTPUT_COLOR, 1, row), 255 * vb_linear_to_srgb((float)expected), 0.6);
        assert_double_equal(*floats_at(&p, VB_OUTPUT_LINEAR, 1, row), (row * bright + (4 - row) * dark) / 4, 1e-3);
    }
}

// ---- Mip levels

enum { TEXTURE_SIDE = 512, CODES_PER_LEVEL = 25 };

static void record_levels(vb_commands *commands, const void *image) {
    void *staged;
    vb_stage_images(commands, &(const vb_gpu_image *){image}, 1, &staged);
    uint8_t *texels = staged;
    for (size_t level = 0, side = TEXTURE_SIDE; texels && side; level++, side /= 2) {
        memset(texels, (int)level * CODES_PER_LEVEL, side * side * 4);
        texels += side * side * 4;
    }
}

// The scene's only texture gives `metallic`. Its levels are painted over, so that this tells which was read.
static picture picture_of_levels(const vb_scene *scene, const vb_settings *settings) {
    vb_renderer *renderer = new_renderer(scene, settings);
    const vb_gpu_image *image = &renderer->frame.resident.holds.by_source[VB_ASSET_TEXTURE].items[0]->asset->image;
    vb_error error;
    assert_succeeds(vb_gpu_run(renderer->gpu, record_levels, image, &error), error);
    return render(renderer, &(vb_camera){.eye = {0, 0, 10}});
}

static double level_at(const picture *p, uint32_t x, uint32_t y) {
    return bytes_at(p, VB_OUTPUT_MATERIAL, x, y)[2] / (double)CODES_PER_LEVEL;
}

// Cards of many sizes face the camera, in front of each other and of a floor that runs behind it.
static void mip_levels_are_those_of_the_forward_path_and_of_the_formula(void **state) {
    enum { CARDS = 12 };
    uint64_t seed = 61;
    vb_scene *scene = new_scene();
    vb_material material = vb_material_default();
    material.textures[VB_TEXTURE_METALLIC_ROUGHNESS].image =
        add_image(scene, TEXTURE_SIDE, TEXTURE_SIDE, scratch(TEXTURE_SIDE, sizeof(uint8_t[TEXTURE_SIDE][4])));
    uint32_t quad = add_mesh(scene, quad_primitive(add_material(scene, &material)));
    double levels[CARDS], pixel_size = make_pinhole(&camera, WIDTH, HEIGHT).pixel_size;
    for (int i = 0; i < CARDS; i++) {
        vb_vec3 center = random_point(&seed, 3), right = vb_scale((vb_vec3){cos(i), sin(i), 0}, 0.2 + 0.1 * i);
        add_instance(scene, quad, spanning(center, right, (vb_vec3){-right.y, right.x, 0}));
        levels[i] = log2(TEXTURE_SIDE * pixel_size * (10 - center.z) / (2 * vb_length(right)));
    }
    add_instance(scene, quad, spanning((vb_vec3){0, -3, 5}, (vb_vec3){9, 0, 4}, (vb_vec3){4, 0, -9}));

    static const struct {
        vb_derivatives derivatives;
        double tolerance; // in levels
    } modes[] = {{VB_DERIVATIVES_QUAD, 1.5 / CODES_PER_LEVEL}, {VB_DERIVATIVES_PIXEL, 0.2}};
    for (size_t m = 0; m < VB_COUNT_OF(modes); m++) {
        vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(IDS) | OUTPUT(MATERIAL));
        settings.derivatives = modes[m].derivatives;
        picture own = picture_of_levels(scene, &settings);
        settings.path = VB_PATH_FORWARD;
        picture forward = picture_of_levels(scene, &settings);
        uint32_t on_cards = 0, on_floor = 0;
        for (uint32_t i = 0; i < PIXELS; i++) {
            uint32_t x = i % WIDTH, y = i / WIDTH, draw = ids_at(&own, x, y)[0];
            if (draw == ids_at(&forward, x, y)[0])
                assert_double_equal(level_at(&own, x, y), level_at(&forward, x, y), modes[m].tolerance);
            if (draw < CARDS)
                assert_double_equal(level_at(&own, x, y), levels[draw], 0.2);
            on_cards += draw < CARDS;
            on_floor += draw == CARDS;
        }
        assert_true(on_cards > PIXELS / 10 && on_floor > PIXELS / 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(the_three_resolves_agree, 1),
        on_compute(the_three_resolves_agree, 4),
        on_compute(each_target_of_the_gbuffer_matches_forward, 1),
        on_hardware(each_target_of_the_gbuffer_matches_forward, 4),
        on_compute(deferred_lighting_matches_fused, 4),
        on_compute(a_normal_that_turns_within_a_pixel_is_rougher, 1),
        on_forward(a_normal_that_turns_within_a_pixel_is_rougher, 1),
        on_compute(linear_output_is_the_mean_and_colour_is_weighted, 4),
        on_forward(linear_output_is_the_mean_and_colour_is_weighted, 4),
        on_compute(mip_levels_are_those_of_the_forward_path_and_of_the_formula, 1),
    };
    return run_gpu_tests(tests);
}
