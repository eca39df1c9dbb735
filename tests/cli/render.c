#include "cli/runner.h"

#include <math.h>

// The squares of write_scene lie on whole pixels, 8 to a unit.
#define RENDER "render scene.glb --size 48x48 --samples 1 "
#define FLAT RENDER "--ortho 6 "
enum { SIDE = 48, RED = 24 * SIDE + 20, BLUE = 12 * SIDE + 36, SKY = 0, NPY_HEADER = 128 };

static void read_array(const char *path, size_t pixel, void *value, size_t size) {
    FILE *file = fopen(path, "rb");
    assert_true(file && fseek(file, (long)(NPY_HEADER + pixel * size), SEEK_SET) == 0 &&
                fread(value, size, 1, file) == 1);
    assert_true(file && fclose(file) == 0);
}

static float depth_at(size_t pixel) {
    float depth = 0;
    read_array("depth.npy", pixel, &depth, sizeof depth);
    return depth;
}

typedef union {
    uint8_t bytes[4];
    float floats[4];
} color;

static color color_at(const char *path, size_t pixel) {
    vb_error error;
    vb_image image;
    assert_succeeds(vb_image_load(path, &image, &error), error);
    assert_true(image.width == SIDE && image.height == SIDE);
    color found = {0};
    size_t size = image.type == VB_UINT8 ? sizeof found.bytes : sizeof found.floats;
    memcpy(&found, (char *)image.pixels + pixel * size, size);
    vb_image_free(&image);
    return found;
}

#define assert_color(path, pixel, ...) assert_memory_equal(color_at(path, pixel).bytes, ((uint8_t[]){__VA_ARGS__}), 4)

static void a_picture_is_written_without_a_word(void **state) {
    (void)state;
    assert_string_equal(run_visbuf(0, FLAT "-o 100%%s%%04d.png --background=#336699 --validate")->out, "");
    color red = color_at("100%s%04d.png", RED), blue = color_at("100%s%04d.png", BLUE);
    assert_true(red.bytes[0] > red.bytes[2] + 50 && blue.bytes[2] > blue.bytes[0] + 50);
    assert_color("100%s%04d.png", SKY, 0x33, 0x66, 0x99, 255);
    run_visbuf(0, FLAT "-o clear.jpg --background transparent");
    assert_color("clear.jpg", SKY, 255, 255, 255, 255);
}

static void exr_is_linear(void **state) {
    (void)state;
    run_visbuf(0, FLAT "-o bright.exr --exposure 2");
    run_visbuf(0, FLAT "-o dim.exr --exposure -1");
    assert_true(fabsf(color_at("bright.exr", RED).floats[0] / color_at("dim.exr", RED).floats[0] - 8) < 0.02f);
}

static void arrays_hold_values_and_pictures_show_them(void **state) {
    (void)state;
    run_visbuf(0, FLAT "--validate --aov depth=depth.npy --aov depth=depth.png --aov depth=depth.exr "
                       "--aov ids=ids.npy --aov ids=ids.png --aov normal=normal.png --aov albedo=albedo.png "
                       "--aov material=material.exr --aov barycentrics=corners.png --aov emissive=glow.png "
                       "--aov velocity=still.png");
    assert_true(fabsf(depth_at(RED) - 5) < 1e-4f && fabsf(depth_at(BLUE) - 7) < 1e-4f && isinf(depth_at(SKY)));
    assert_true(color_at("depth.exr", BLUE).floats[0] == depth_at(BLUE));
    assert_color("depth.png", RED, 255, 255, 255, 255);
    assert_color("depth.png", SKY, 0, 0, 0, 255);

    uint32_t ids[2] = {0};
    read_array("ids.npy", RED, ids, sizeof ids);
    assert_true(ids[0] == 0 && ids[1] == (VB_FRONT_FACE | 1));
    assert_color("ids.png", SKY, 0, 0, 0, 255);
    assert_memory_not_equal(color_at("ids.png", RED).bytes, color_at("ids.png", BLUE).bytes, 3);

    assert_int_equal(color_at("normal.png", RED).bytes[2], 255);
    assert_color("albedo.png", BLUE, 0, 0, 255, 255);
    assert_true(fabsf(color_at("material.exr", RED).floats[1] - 0.6f) < 0.01f);
    color corners = color_at("corners.png", RED);
    assert_true(abs(corners.bytes[0] + corners.bytes[1] + corners.bytes[2] - 255) <= 1);
    assert_color("glow.png", RED, 0, 0, 0, 255);
    assert_true(abs(color_at("still.png", RED).bytes[0] - 128) <= 1);
}

static void lens_options_adjust_the_default_camera(void **state) {
    (void)state;
    run_visbuf(0, FLAT "--aov depth=depth.npy --far 6");
    assert_true(isfinite(depth_at(RED)) && isinf(depth_at(BLUE)));
    run_visbuf(0, FLAT "--aov depth=depth.npy --near 6");
    assert_true(isinf(depth_at(RED)) && isfinite(depth_at(BLUE)));
    run_visbuf(0, FLAT "--aov depth=depth.npy --up 0,-1,0");
    assert_true(isinf(depth_at(BLUE)) && isfinite(depth_at(SIDE * SIDE - 1 - BLUE)));
    run_visbuf(0, RENDER "--aov depth=depth.npy --fov 10");
    assert_true(isfinite(depth_at(SKY)));
}

static void there_are_several_ways_to_place_the_camera(void **state) {
    (void)state;
    run_visbuf(0, RENDER "--aov ids=alone.npy --eye -3,1,4");
    run_visbuf(0, RENDER "--aov ids=aimed.npy --eye -3,1,4 --target 0.5,0.5,-1");
    assert_true(same_files("alone.npy", "aimed.npy"));
    run_visbuf(0, RENDER "--aov ids=named.npy --camera side");
    run_visbuf(0, RENDER "--aov ids=placed.npy --eye 4,0,3 --target 0,0,0");
    assert_true(same_files("named.npy", "placed.npy"));
    assert_false(same_files("named.npy", "aimed.npy"));
}

static void stats_go_to_standard_output(void **state) {
    (void)state;
    json_t *report = parse_report(run_visbuf(0, RENDER "-o a.png --stats --json"));
    assert_true(report_number(report, "counts.triangles") == 4);
    assert_true(report_number(report, "spans_ms.gpu_frame") > 0);
    assert_true(json_object_size(json_object_get(report, "passes_ms")) > 0);
    assert_true(json_object_size(json_object_get(report, "memory_bytes")) > 0);
    json_decref(report);
}

static void info_lists_a_usable_device(void **state) {
    (void)state;
    json_t *report = parse_report(run_visbuf(0, "info --json"));
    const json_t *device = json_array_get(json_object_get(report, "devices"), 0);
    assert_true(json_is_true(json_object_get(device, "usable")) && json_is_string(json_object_get(device, "name")));
    json_decref(report);
}

static void a_failure_leaves_no_picture(void **state) {
    (void)state;
    write_text("broken.gltf", "{");
    assert_fails(1, "broken.gltf", "render broken.gltf -o never.png");
    assert_fails(1, "imaginary", RENDER "-o never.png --device imaginary");
    assert_fails(1, "rear", RENDER "-o never.png --camera rear");
    assert_fails(1, "a scene with a flight", RENDER "-o never.png --frame 3");
    assert_fails(1, "the same point", RENDER "-o never.png --eye 0.5,0.5,-1");
    assert_false(exists("never.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_is_written_without_a_word),
        cmocka_unit_test(exr_is_linear),
        cmocka_unit_test(arrays_hold_values_and_pictures_show_them),
        cmocka_unit_test(lens_options_adjust_the_default_camera),
        cmocka_unit_test(there_are_several_ways_to_place_the_camera),
        cmocka_unit_test(stats_go_to_standard_output),
        cmocka_unit_test(info_lists_a_usable_device),
        cmocka_unit_test(a_failure_leaves_no_picture),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_scene, leave_scratch);
}
