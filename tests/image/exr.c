// What an EXR's header says of its pixels.
#include "image/loading.h"

#include "base/maths.h"

static void every_kind_of_exr_loads(void **state) {
    (void)state;
    static const char *const kinds[][2] = {{"ABGR", "3210"}, {"BGR", "210-"}, {"BGRZ", "210-"},
                                           {"AY", "1110"},   {"Y", "000-"},   {"Z", "000-"}};
    for (size_t i = 0; i < VB_COUNT_OF(kinds); i++)
        for (int half = 0; half < 2; half++)
            for (int tiled = 0; tiled < 2; tiled++)
                assert_pattern(foreign_exr((exr_kind){kinds[i][0], .half = half, .tiled = tiled}), kinds[i][1], 0);
}

static vb_image loaded(exr_kind kind, uint32_t width, uint32_t height) {
    vb_bytes file = foreign_exr(kind);
    vb_image image = decoded(file, width, height);
    vb_bytes_free(&file);
    return image;
}

static void colour_loads_straight_and_gives_its_light_back(void **state) {
    (void)state;
    float stored[] = {0.25f, 3, 2, 1, 0, 6, 5, 4, 1e-30f, 9, 8, 7}; // A, B, G, R
    vb_image image = loaded((exr_kind){"ABGR", .picture = &(vb_image){3, 1, 4, VB_FLOAT32, stored}}, 3, 1);
    assert_memory_equal(image.pixels, ((float[]){4, 8, 12, 0.25f, 4, 5, 6, 0, 7, 8, 9, 1e-30f}), sizeof stored);
    vb_image_keep_light(&image);
    assert_memory_equal(image.pixels, ((float[]){1, 2, 3, 1, 4, 5, 6, 1, 7, 8, 9, 1}), sizeof stored);
    vb_image_free(&image);
}

// The data starts 2 pixels left of it and 3 down, and ends within it.
static void show_other_window(exr_context_t exr) {
    exr_attr_box2i_t window = {{.x = EXR_LEFT + 2, .y = EXR_TOP - 3}, {.x = EXR_LEFT + 41, .y = EXR_TOP + 26}};
    assert_exr(exr_set_display_window(exr, 0, &window));
}

static void the_picture_is_the_display_window(void **state) {
    (void)state;
    for (int has_alpha = 0; has_alpha < 2; has_alpha++) {
        vb_image image = loaded((exr_kind){has_alpha ? "ABGR" : "BGR", .describe = show_other_window}, 40, 30);
        for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
            size_t x = i % image.width + 2, y = i / image.width - 3;
            bool has_data = x < WIDTH && y < HEIGHT;
            assert_near(floats_at(&image, i, 0)[2], has_data ? pattern(x, y, (size_t)has_alpha) : 0, 0);
            assert_near(floats_at(&image, i, 0)[3], !has_alpha ? 1 : has_data ? pattern(x, y, 0) : 0, 0);
        }
        vb_image_free(&image);
    }
}

static exr_attr_chromaticities_t primaries;

static void state_primaries(exr_context_t exr) {
    assert_exr(exr_attr_set_chromaticities(exr, 0, "chromaticities", &primaries));
}

static void colours_come_in_the_primaries_of_srgb(void **state) {
    (void)state;
    const exr_attr_chromaticities_t aces = {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f};
    const exr_attr_chromaticities_t xyz = {1, 0, 0, 1, 0, 0, 1 / 3.f, 1 / 3.f};
    const exr_attr_chromaticities_t srgb = {0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};
    struct {
        exr_attr_chromaticities_t primaries;
        float bgr[3], rgb[3], tolerance;
    } cases[] = {
        {aces, {0.01754f, 0.08978f, 0.43963f}, {1, 0, 0}, 1e-3f}, {aces, {2, 2, 2}, {2, 2, 2}, 1e-5f},
        {xyz, {0.0193f, 0.2126f, 0.4124f}, {1, 0, 0}, 1e-3f},     {srgb, {0.3f, 0, 0.1f}, {0.1f, 0, 0.3f}, 0},
        {{.red_x = 0}, {0.3f, 0, 0.1f}, {0.1f, 0, 0.3f}, 0},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        primaries = cases[i].primaries;
        vb_image image = loaded(
            (exr_kind){"BGR", .describe = state_primaries, &(vb_image){1, 1, 3, VB_FLOAT32, cases[i].bgr}}, 1, 1);
        for (int c = 0; c < 3; c++)
            assert_near(floats_at(&image, 0, 0)[c], cases[i].rgb[c], cases[i].tolerance);
        vb_image_free(&image);
    }
}

// ---- Environment maps, in which each pixel's colour is its direction as OpenEXR defines that

static void say_panorama(exr_context_t exr) {
    assert_exr(exr_attr_set_envmap(exr, 0, "envmap", EXR_ENVMAP_LATLONG));
}

static void say_cube(exr_context_t exr) {
    assert_exr(exr_attr_set_envmap(exr, 0, "envmap", EXR_ENVMAP_CUBE));
}

static void store_direction(float *bgr, vb_vec3 direction) {
    vb_store3(bgr, vb_normalize((vb_vec3){direction.z, direction.y, direction.x}));
}

// Releases the map.
static void assert_directions(vb_image *map, void (*describe)(exr_context_t), uint32_t width) {
    vb_image image = loaded((exr_kind){"BGR", .describe = describe, map}, width, width / 2);
    for (size_t y = 0; y < image.height; y++) {
        for (size_t x = 0; x < width; x++) {
            double turn = 2 * VB_PI * ((double)x + 0.5) / width, tilt = 2 * VB_PI * ((double)y + 0.5) / width;
            vb_vec3 expected = {-sin(tilt) * cos(turn), cos(tilt), -sin(tilt) * sin(turn)};
            assert_near(vb_length(vb_sub(VB_VEC3(floats_at(&image, x, y)), expected)), 0, 0.01);
        }
    }
    vb_image_free(&image);
    vb_image_free(map);
}

static void a_marked_panorama_is_turned_to_have_x_in_its_middle(void **state) {
    (void)state;
    vb_image map = blank_image(64, 32, 3, VB_FLOAT32);
    for (size_t y = 0; y < map.height; y++) {
        for (size_t x = 0; x < map.width; x++) {
            double longitude = VB_PI * (1 - 2 * (double)x / 63), latitude = VB_PI * (0.5 - (double)y / 31);
            store_direction(floats_at(&map, x, y),
                            (vb_vec3){sin(longitude) * cos(latitude), sin(latitude), cos(longitude) * cos(latitude)});
        }
    }
    assert_directions(&map, say_panorama, 64);
}

static void a_cube_becomes_a_panorama(void **state) {
    (void)state;
    enum { SIDE = 16 };
    vb_image map = blank_image(SIDE, 6 * SIDE, 3, VB_FLOAT32);
    for (size_t y = 0; y < map.height; y++) {
        for (size_t x = 0; x < map.width; x++) {
            double right = 2 * (double)x / (SIDE - 1) - 1, up = 1 - 2 * (double)(y % SIDE) / (SIDE - 1);
            const vb_vec3 faces[] = {{1, up, right},   {-1, up, -right}, {right, 1, up},
                                     {right, -1, -up}, {-right, up, 1},  {right, up, -1}};
            store_direction(floats_at(&map, x, y), faces[y / SIDE]);
        }
    }
    assert_directions(&map, say_cube, 4 * SIDE);
    vb_bytes misshapen = foreign_exr((exr_kind){"BGR", .describe = say_cube});
    assert_refused(misshapen, VB_ERROR_FORMAT, "37 x 21 pixels is not a column of six squares");
    vb_bytes_free(&misshapen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_exr_loads),
        cmocka_unit_test(colour_loads_straight_and_gives_its_light_back),
        cmocka_unit_test(the_picture_is_the_display_window),
        cmocka_unit_test(colours_come_in_the_primaries_of_srgb),
        cmocka_unit_test(a_marked_panorama_is_turned_to_have_x_in_its_middle),
        cmocka_unit_test(a_cube_becomes_a_panorama),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
