// Environment maps, the built-in daylight, exposure and the tone curves.
#include "materials/studio.h"

#include "image/image.h"
#include "render/renderer.h"

#include <string.h>

enum { WIDTH = 256, HEIGHT = 128, SIDE = 33, MIDDLE = SIDE / 2 };

static float *texel_at(const vb_image *map, uint32_t x, uint32_t y) {
    return (float *)map->pixels + 3 * ((size_t)y * WIDTH + x);
}

static vb_vec3 direction_at(uint32_t x, uint32_t y) {
    double latitude = VB_PI * (0.5 - (y + 0.5) / HEIGHT), longitude = 2 * VB_PI * ((x + 0.5) / WIDTH - 0.5);
    return (vb_vec3){cos(latitude) * cos(longitude), sin(latitude), cos(latitude) * sin(longitude)};
}

static void paint(const vb_image *map, uint32_t left, uint32_t top, uint32_t width, uint32_t height, vb_vec3 color) {
    for (uint32_t y = top; y < top + height; y++)
        for (uint32_t x = left; x < left + width; x++)
            vb_store3(texel_at(map, x, y), color);
}

static vb_image grey_map(double radiance) {
    vb_image map = {WIDTH, HEIGHT, 3, VB_FLOAT32, scratch((size_t)WIDTH * HEIGHT, 3 * sizeof(float))};
    paint(&map, 0, 0, WIDTH, HEIGHT, (vb_vec3){radiance, radiance, radiance});
    return map;
}

enum { SUN_X = 170, SUN_Y = 40 };

static vb_image sunny_map(double radiance) {
    vb_image map = grey_map(0.5);
    paint(&map, SUN_X - 1, SUN_Y - 1, 3, 3, (vb_vec3){radiance, 0.8 * radiance, 0.5 * radiance});
    return map;
}

// What a white diffuse surface reflects of the green channel.
static double integrate(const vb_image *map, vb_vec3 normal) {
    double sum = 0;
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++) {
            vb_vec3 l = direction_at(x, y);
            sum += texel_at(map, x, y)[1] * fmax(vb_dot(normal, l), 0) * sqrt(1 - l.y * l.y);
        }
    return sum * 2 * VB_PI / (WIDTH * HEIGHT);
}

static vb_camera looking(vb_vec3 direction) {
    vb_camera camera = {.fov = 20};
    vb_store3(camera.target, direction);
    return camera;
}

static vb_renderer *linear_renderer(const vb_scene *scene) {
    vb_settings settings = plain_settings(SIDE, SIDE, OUTPUT(LINEAR));
    return new_renderer(scene, &settings);
}

static vb_vec3 seen(vb_renderer *renderer, vb_camera camera) {
    picture p = render(renderer, &camera);
    return VB_VEC3(floats_at(&p, VB_OUTPUT_LINEAR, MIDDLE, MIDDLE));
}

// Looks at the unit sphere, at the point with that normal.
static vb_camera facing(vb_vec3 normal) {
    vb_camera camera = {.ortho_height = 0.05};
    vb_store3(camera.eye, vb_scale(normal, 3));
    return camera;
}

static vb_scene *ball(float metallic, float roughness) {
    vb_scene *scene = new_scene();
    vb_material white = matte(1, 1, 1);
    white.metallic = metallic;
    white.roughness = roughness;
    white.specular = metallic; // so that the dielectric is Lambertian
    add_sphere(scene, (vb_vec3){0}, 1, add_material(scene, &white));
    return scene;
}

// ---- Maps

static void a_map_faces_as_in_gltf_and_turns_about_y(void **state) {
    (void)state;
    vb_image map = grey_map(0);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        vb_store3(texel_at(&map, i % WIDTH, i / WIDTH), vb_add(direction_at(i % WIDTH, i / WIDTH), (vb_vec3){2, 2, 2}));
    vb_scene *scenes[] = {new_scene(), ball(1, 0)};
    for (int mirror = 0; mirror < 2; mirror++) {
        set_map(scenes[mirror], &map, 1, 0);
        vb_renderer *renderer = linear_renderer(scenes[mirror]);
        for (int i = 0; i < 12; i++) {
            bool turned = i >= 6;
            double axis[3] = {0.2, 0.3, 0.1};
            axis[i % 3] = i % 2 ? 1 : -1;
            vb_vec3 d = vb_normalize(VB_VEC3(axis)), expected = turned ? (vb_vec3){-d.z, d.y, d.x} : d;
            assert_true(vb_scene_adjust_environment(scenes[mirror], 1, turned ? (float)VB_PI / 2 : 0, NULL));
            vb_vec3 got = vb_sub(seen(renderer, mirror ? facing(d) : looking(d)), (vb_vec3){2, 2, 2});
            assert_true(vb_length(vb_sub(got, expected)) < 0.02);
        }
    }
}

static void assert_diffuse_light_is_the_integral(const vb_image *map, bool has_sun) {
    vb_scene *scene = ball(0, 1);
    set_map(scene, map, 1, 0);
    vb_renderer *renderer = linear_renderer(scene);
    for (uint32_t i = 0; i < 12; i++) {
        vb_vec3 normal = direction_at(i * 83 % WIDTH, 8 + i * 10);
        double expected = integrate(map, normal), got = seen(renderer, facing(normal)).y;
        if (!is_near(got, expected, 0.03, 0.003 * integrate(map, direction_at(SUN_X, SUN_Y))))
            fail_msg("normal %u: %g, not %g", i, got, expected);
    }
    assert_int_equal(renderer->frame.light.lightings.skies.items[0].has_sun, has_sun);
}

static void a_window_lights_as_its_integral(void **state) {
    (void)state;
    vb_image map = grey_map(0.5);
    paint(&map, SUN_X - 8, SUN_Y - 8, 16, 16, (vb_vec3){50, 50, 50});
    assert_diffuse_light_is_the_integral(&map, false);
}

static void a_sun_becomes_a_light_of_the_same_energy(void **state) {
    (void)state;
    vb_image ordinary = sunny_map(2000), blinding = sunny_map(1e25);
    assert_diffuse_light_is_the_integral(&ordinary, true);
    assert_diffuse_light_is_the_integral(&blinding, true);
}

static void a_sun_turns_with_its_map(void **state) {
    (void)state;
    vb_image map = sunny_map(2000);
    vb_scene *scene = ball(0, 1);
    set_map(scene, &map, 3, (float)VB_PI / 2);
    vb_vec3 sun = direction_at(SUN_X, SUN_Y);
    assert_near(seen(linear_renderer(scene), facing((vb_vec3){sun.z, sun.y, -sun.x})).y, 3 * integrate(&map, sun),
                0.01);
}

static void a_sun_shows_in_the_background_and_in_mirrors(void **state) {
    (void)state;
    vb_image map = sunny_map(1e25);
    vb_vec3 sun = direction_at(SUN_X, SUN_Y);
    vb_scene *empty = new_scene(), *mirror = ball(1, 0);
    set_map(empty, &map, 1, 0);
    set_map(mirror, &map, 1, 0);
    vb_renderer *renderer = linear_renderer(empty);
    assert_near(seen(renderer, looking(sun)).z, 0.5e25, 0.01);
    assert_near(seen(renderer, looking(direction_at(SUN_X + 4, SUN_Y))).z, 0.5, 0.01);
    renderer = linear_renderer(mirror);
    assert_near(seen(renderer, facing(sun)).z, 0.5e25, 0.2);
}

// A rough metal needs its multiple scattering for the sun as for the sky.
static void a_sun_lights_rough_metal_as_the_sky_around_it_would(void **state) {
    (void)state;
    vb_image small = sunny_map(10000), spread = grey_map(0.5);
    paint(&spread, SUN_X - 7, SUN_Y - 7, 15, 15, (vb_vec3){400, 320, 200});
    vb_scene *scene = ball(1, 1);
    vb_renderer *renderer = linear_renderer(scene);
    vb_camera camera = facing(direction_at(SUN_X, SUN_Y));
    set_map(scene, &small, 1, 0);
    double from_sun = seen(renderer, camera).y;
    set_map(scene, &spread, 1, 0);
    assert_near(from_sun, seen(renderer, camera).y, 0.15);
}

static void nothing_overflows(void **state) {
    (void)state;
    vb_image map = grey_map(3e38);
    paint(&map, 100, 60, 8, 8, (vb_vec3){INFINITY, NAN, -1});
    vb_scene *scene = ball(0.5f, 0.3f);
    vb_camera camera = {.eye = {0, 0, 4}};
    for (size_t path = 0; path < VB_COUNT_OF(shading_paths); path++) {
        vb_settings settings = through_path(plain_settings(SIDE, SIDE, OUTPUT(LINEAR) | OUTPUT(COLOR)), path);
        set_map(scene, &map, 1e-18f, 0);
        vb_renderer *renderer = new_renderer(scene, &settings);
        assert_near(seen(renderer, camera).x, 3e20, 0.01);

        assert_true(vb_scene_adjust_environment(scene, 1e9f, 0, NULL));
        settings.exposure = 64;
        configure(renderer, &settings);
        picture p = render(renderer, &camera);
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            assert_near(floats_at(&p, VB_OUTPUT_LINEAR, i % SIDE, i / SIDE)[1], 1e30, 0.01);
            assert_int_equal(bytes_at(&p, VB_OUTPUT_COLOR, i % SIDE, i / SIDE)[1], 255);
        }
    }
}

static void a_map_is_filtered_once_and_freed_when_it_goes(void **state) {
    (void)state;
    vb_scene *scene = ball(0, 1);
    vb_camera camera = facing((vb_vec3){0, 0, 1});
    vb_renderer *renderer = linear_renderer(scene);
    double built_in = seen(renderer, camera).y;

    uint8_t srgb[] = {255, 128, 0, 255};
    set_map(scene, &(vb_image){1, 1, 4, VB_UINT8, srgb}, 1, 0);
    assert_near(seen(renderer, camera).y, vb_srgb_to_linear(128 / 255.0f), 0.004);
    assert_true(vb_stat_value(&vb_renderer_stats(renderer)->memory, "environment") > 0);
    uint64_t objects = renderer->gpu->objects_created;
    assert_true(vb_scene_adjust_environment(scene, 4, 1, NULL));
    assert_near(seen(renderer, camera).x, 4, 0.004);
    assert_int_equal(renderer->gpu->objects_created, objects);

    set_map(scene, NULL, 1, 0);
    assert_near(seen(renderer, camera).y, built_in, 0);
    assert_true(vb_stat_value(&vb_renderer_stats(renderer)->memory, "environment") == 0);
}

static void bad_environments_are_refused(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    float pixel[4] = {0};
    vb_error error;
    assert_false(vb_scene_set_environment(NULL, NULL, 1, 0, &error));
    assert_false(vb_scene_set_environment(scene, NULL, -1, 0, &error));
    assert_false(vb_scene_adjust_environment(scene, 1, NAN, &error));
    assert_false(vb_scene_set_environment(scene, &(vb_image){1, 1, 2, VB_FLOAT32, pixel}, 1, 0, &error));
    assert_false(vb_scene_set_environment(scene, &(vb_image){1, 1, 4, VB_FLOAT32, NULL}, 1, 0, &error));
    assert_false(vb_scene_set_environment(scene, &(vb_image){1 << 20, 1, 4, VB_FLOAT32, pixel}, 1, 0, &error));
    assert_non_null(strstr(error.message, "the limit is 16384"));
}

// ---- The built-in daylight

static void daylight_lights_as_the_sky_that_it_shows(void **state) {
    (void)state;
    vb_scene *sky = new_scene(), *lit = ball(0, 1);
    vb_light dark_sun = {.direction = {-0.5f, -0.7f, 0.5f}};
    add_light(sky, &dark_sun);
    add_light(lit, &dark_sun);
    vb_renderer *renderer = linear_renderer(sky);
    vb_image map = grey_map(0);
    for (uint32_t y = 0; y < HEIGHT; y += 8)
        for (uint32_t x = 0; x < WIDTH; x += 32)
            paint(&map, x, y, 32, 8, seen(renderer, looking(direction_at(x + 16, y + 4))));
    renderer = linear_renderer(lit);
    for (uint32_t i = 0; i < 8; i++) {
        vb_vec3 normal = direction_at(i * 83 % WIDTH, 8 + i * 16);
        assert_near(seen(renderer, facing(normal)).y, integrate(&map, normal), 0.08);
    }
}

static void the_sky_and_its_sun_follow_the_scenes_up(void **state) {
    (void)state;
    vb_image map = sunny_map(2000);
    for (int has_map = 0; has_map < 2; has_map++) {
        vb_scene *scenes[] = {ball(0, 1), ball(0, 1)};
        assert_true(vb_scene_set_up(scenes[1], (double[]){0, 0, 1}, NULL));
        for (int i = 0; i < 2 && has_map; i++)
            set_map(scenes[i], &map, 1, 0.7f);
        vb_renderer *y_up = linear_renderer(scenes[0]), *z_up = linear_renderer(scenes[1]);
        for (uint32_t i = 0; i < 6; i++) {
            vb_vec3 n = direction_at(i * 83 % WIDTH, 8 + i * 20);
            assert_near(seen(z_up, facing((vb_vec3){n.x, -n.z, n.y})).z, seen(y_up, facing(n)).z, 0.02);
        }
    }
}

static void a_scenes_sun_replaces_the_built_in_one(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_renderer *renderer = linear_renderer(scene);
    vb_vec3 own = {-0.6, 0.8, 0};
    double sky = seen(renderer, looking(own)).x;
    assert_true(renderer->frame.light.lightings.skies.items[0].has_sun);
    vb_vec3 built_in = VB_VEC3(renderer->frame.light.lightings.skies.items[0].to_sun);
    assert_true(sky < 1 && seen(renderer, looking(built_in)).x > 1000);

    add_light(scene, &(vb_light){.direction = {0.6f, -0.8f, 0}, .color = {1, 1, 1}, .intensity = 3});
    assert_true(seen(renderer, looking(own)).x > 1000 && seen(renderer, looking(built_in)).x < 1);
    assert_false(renderer->frame.light.lightings.skies.items[0].has_sun);
}

// ---- Tone curves, as Khronos and Stephen Hill published them

static vb_vec3 neutral(vb_vec3 c) {
    double least = fmin(c.x, fmin(c.y, c.z)), offset = least < 0.08 ? least - 6.25 * least * least : 0.04;
    c = vb_sub(c, (vb_vec3){offset, offset, offset});
    double peak = fmax(c.x, fmax(c.y, c.z)), new_peak = 1 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    double g = 1 - 1 / (0.15 * (peak - new_peak) + 1), grey = g * new_peak;
    return peak < 0.76 ? c : vb_add(vb_scale(c, (1 - g) * new_peak / peak), (vb_vec3){grey, grey, grey});
}

static vb_vec3 aces(vb_vec3 c) {
    const vb_transform into = {{{0.59719, 0.35458, 0.04823}, {0.07600, 0.90834, 0.01566}, {0.02840, 0.13383, 0.83777}}};
    const vb_transform out = {
        {{1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}}};
    double v[3];
    vb_store3(v, vb_transform_direction(&into, vb_scale(c, 1 / 0.6)));
    for (int i = 0; i < 3; i++)
        v[i] = (v[i] * (v[i] + 0.0245786) - 0.000090537) / (v[i] * (0.983729 * v[i] + 0.4329510) + 0.238081);
    return vb_transform_direction(&out, VB_VEC3(v));
}

static vb_vec3 ramp_color(uint32_t x) {
    double level = exp2(0.5 * x - 9);
    return (vb_vec3){level, level * (x % 3 ? 1 : 0.3), level * (x % 2 ? 1 : 0.05)};
}

static void tone_curves_follow_their_definitions(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    for (uint32_t x = 0; x < SIDE; x++) {
        vb_material unlit = matte(0, 0, 0);
        unlit.unlit = true;
        vb_store3(unlit.base_color, vb_scale(ramp_color(x), 0.25));
        add_quad(scene, (vb_vec3){(double)x - MIDDLE, 0, -1}, (vb_vec3){0.5, 0, 0}, (vb_vec3){0, 1, 0},
                 add_material(scene, &unlit));
    }
    vb_settings settings = plain_settings(SIDE, 1, OUTPUT(COLOR));
    settings.exposure = 2;
    for (settings.tonemap = 0; settings.tonemap <= VB_TONEMAP_NONE; settings.tonemap++) {
        picture p = render_once(scene, &settings, &(vb_camera){.target = {0, 0, -1}, .ortho_height = 1});
        for (uint32_t x = 0; x < SIDE; x++) {
            vb_vec3 curves[] = {neutral(ramp_color(x)), aces(ramp_color(x)), ramp_color(x)};
            float expected[3];
            vb_store3(expected, curves[settings.tonemap]);
            for (int i = 0; i < 3; i++)
                assert_true(is_near(bytes_at(&p, VB_OUTPUT_COLOR, x, 0)[i],
                                    255 * vb_linear_to_srgb(fminf(fmaxf(expected[i], 0), 1)), 0, 0.6));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gpu_test(a_map_faces_as_in_gltf_and_turns_about_y),
        gpu_test(a_window_lights_as_its_integral),
        gpu_test(a_sun_becomes_a_light_of_the_same_energy),
        gpu_test(a_sun_turns_with_its_map),
        gpu_test(a_sun_shows_in_the_background_and_in_mirrors),
        gpu_test(a_sun_lights_rough_metal_as_the_sky_around_it_would),
        gpu_test(nothing_overflows),
        gpu_test(a_map_is_filtered_once_and_freed_when_it_goes),
        gpu_test(bad_environments_are_refused),
        gpu_test(daylight_lights_as_the_sky_that_it_shows),
        gpu_test(the_sky_and_its_sun_follow_the_scenes_up),
        gpu_test(a_scenes_sun_replaces_the_built_in_one),
        gpu_test(tone_curves_follow_their_definitions),
    };
    return run_gpu_tests(tests);
}
