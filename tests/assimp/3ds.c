#include "formats/load.h"

// Puts all that the file has from `start` on into a chunk.
static void wrap(buffer *file, size_t start, uint16_t kind) {
    uint32_t size = (uint32_t)(file->count - start + 6);
    append_bytes(file, "header", 6);
    memmove(file->items + start + 6, file->items + start, size - 6);
    memcpy(file->items + start, &kind, sizeof kind);
    memcpy(file->items + start + 2, &size, sizeof size);
}

static void append_chunk(buffer *file, uint16_t kind, const void *first, size_t first_size, const void *rest,
                         size_t rest_size) {
    size_t start = file->count;
    append_bytes(file, first, first_size);
    append_bytes(file, rest, rest_size);
    wrap(file, start, kind);
}

// A triangle, and a camera with a 50 mm lens that looks along Y.
static buffer make_file(float inches, uint32_t groups) {
    buffer file = {0};
    append_bytes(&file, "sail", 5);
    append_chunk(&file, 0x4110, &(uint16_t){3}, 2, (float[]){0, 0, 0, 1, 0, 0, 0, 2, 3}, sizeof(float[9]));
    size_t faces = file.count;
    append_bytes(&file, (uint16_t[]){1, 0, 1, 2, 0}, sizeof(uint16_t[5]));
    append_chunk(&file, 0x4150, "", 0, &groups, sizeof groups);
    wrap(&file, faces, 0x4120);
    wrap(&file, 5, 0x4100);
    wrap(&file, 0, 0x4000);
    size_t camera = file.count;
    append_bytes(&file, "eye", 4);
    append_chunk(&file, 0x4700, "", 0, (float[]){0, -10, 1, 0, 0, 1, 0, 50}, sizeof(float[8]));
    wrap(&file, camera, 0x4000);
    append_chunk(&file, 0x0100, "", 0, &inches, sizeof inches);
    wrap(&file, 0, 0x3D3D);
    wrap(&file, 0, 0x4D4D);
    return file;
}

static void it_comes_with_y_up_and_in_metres_if_it_has_a_unit(void **state) {
    (void)state;
    static const double cases[][2] = {{1, 1}, {1 / 2.54, 0.01}}; // inches and metres in a unit
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        buffer file = make_file((float)cases[i][0], 0);
        write_buffer("a.3ds", &file);
        vb_scene *scene = load_under(NULL, "a.3ds");
        double unit = cases[i][1];
        assert_corner(scene, 0, 2, 0, 3 * unit, -2 * unit);
        assert_null(primitive_of(scene, 0)->normals); // it has no smoothing groups
        vb_camera camera;
        assert_true(vb_scene_find_camera(scene, "eye", &camera, NULL));
        assert_xyz(camera.eye, 0, unit, 10 * unit);
        assert_near(vb_normalize(vb_sub(VB_VEC3(camera.target), VB_VEC3(camera.eye))), (vb_vec3){0, 0, -1}, 1e-6);
        assert_xyz(camera.up, 0, 1, 0);
        assert_float_equal(camera.fov, 36.9, 0.1);
        vb_scene_destroy(scene);
    }
    assert_lists("a.3ds", "");
}

static void a_smoothing_group_gives_normals(void **state) {
    (void)state;
    buffer file = make_file(1, 4);
    write_buffer("a.3ds", &file);
    vb_scene *scene = load_under(NULL, "a.3ds");
    assert_non_null(primitive_of(scene, 0)->normals);
    assert_string_equal(vb_draw_instance(scene, 0)->name, "sail");
    vb_scene_destroy(scene);
}

static void no_cut_is_read(void **state) {
    (void)state;
    buffer file = make_file(1, 0);
    assert_cuts_refused("cut.3ds", file.items, file.count);
    free(file.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_with_y_up_and_in_metres_if_it_has_a_unit),
        cmocka_unit_test(a_smoothing_group_gives_normals),
        cmocka_unit_test(no_cut_is_read),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
