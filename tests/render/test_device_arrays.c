// Outputs that go to arrays on the device, and poses that come from them, give what the host's do.
#include "gpu/array.h"
#include "support/gpu.h"

#include <unistd.h>

enum { SIDE = 32, PIXELS = SIDE * SIDE, COUNT = 6 };

static const vb_camera camera = {.eye = {0, 2, 9}, .near_plane = 0.1, .far_plane = 100};
static vb_error error;

typedef struct {
    vb_scene *scene;
    vb_instance instances[COUNT];
} crowd;

// Spheres of two primitives each, over a floor and under a sun.
static crowd new_crowd(void) {
    crowd made = {.scene = new_scene()};
    vb_material red = matte(1, 0.2f, 0.2f);
    uint32_t material = add_material(made.scene, &red);
    vb_primitive parts[] = {sphere_primitive(6, material), quad_primitive(material)};
    uint32_t mesh = vb_scene_add_mesh(made.scene, &(vb_mesh){.primitives = parts, .primitive_count = 2}, &error);
    for (uint32_t i = 0; i < COUNT; i++) {
        vb_transform place = placed((vb_vec3){i - 2.5, 0, 0}, 0.4);
        vb_instance_desc desc = {.mesh = mesh, .transform = &place, .label = 10 + i};
        assert_succeeds(vb_scene_add_instance(made.scene, &desc, &made.instances[i], &error), error);
    }
    add_quad(made.scene, (vb_vec3){0, -2, 0}, (vb_vec3){5, 0, 0}, (vb_vec3){0, 0, -5}, material);
    add_light(made.scene,
              &(vb_light){VB_LIGHT_DIRECTIONAL, .color = {1, 1, 1}, .intensity = 2, .direction = {0.2f, -1, 0.1f}});
    return made;
}

static vb_settings settings_for(uint32_t outputs) {
    return plain_settings(SIDE, SIDE, outputs);
}

static const uint32_t usual = OUTPUT(COLOR) | OUTPUT(DEPTH) | OUTPUT(IDS) | OUTPUT(LABELS);

static vb_array *new_array(vb_device *device, const void *bytes, size_t size) {
    vb_array *array;
    assert_succeeds(array = vb_array_create(device, size, &error), error);
    assert_succeeds(!bytes || vb_array_write(array, bytes, &error), error);
    return array;
}

typedef float matrices[COUNT][3][4];

// Some are sheared, and some mirrored.
static void random_matrices(uint64_t seed, matrices m) {
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < 12; j++)
            m[i][j / 4][j % 4] = (float)random_between(&seed, -1, 1) * (j % 4 == 3 ? 2 : 0.8f);
}

static void feed(const crowd *c, uint32_t count, vb_array_poses poses) {
    assert_succeeds(vb_scene_feed_instances(c->scene, c->instances, count, &poses, &error), error);
    vb_array_release(poses.array);
}

static void feed_matrices(const crowd *c, matrices m) {
    feed(c, COUNT, vb_matrices_in(new_array(test_device(), m, sizeof(matrices)), 3));
}

static void move(const crowd *c, uint32_t count, vb_poses poses) {
    assert_succeeds(vb_scene_move_instances(c->scene, c->instances, count, &poses, NULL, &error), error);
}

static void assert_same_frame(vb_renderer *a, vb_renderer *b, const char *what) {
    picture first = render(a, &camera), second = render(b, &camera);
    show(&first, "fed");
    assert_same_picture(&first, &second, what);
}

// ---- Labels

static void labels_follow_the_scene_and_ids_can_be_signed(void **state) {
    (void)state;
    crowd c = new_crowd();
    vb_settings settings = settings_for(usual);
    vb_renderer *renderer = new_renderer(c.scene, &settings);
    render(renderer, &camera);
    vb_instance_style style = vb_instance_style_default();
    style.label = 77;
    assert_succeeds(vb_scene_set_instance(c.scene, c.instances[2], &style, &error), error);
    picture plain = render(renderer, &camera);
    uint32_t expected[PIXELS], relabelled = 0;
    assert_succeeds(vb_label_pixels(c.scene, &plain.outputs[VB_OUTPUT_IDS], expected, &error), error);
    assert_memory_equal(plain.outputs[VB_OUTPUT_LABELS].pixels, expected, sizeof expected);

    settings.signed_ids = true;
    picture with_signs = render_once(c.scene, &settings, &camera);
    for (uint32_t i = 0; i < PIXELS; i++) {
        const uint32_t *ids = ids_at(&plain, i % SIDE, i / SIDE), *signed_ids = ids_at(&with_signs, i % SIDE, i / SIDE);
        assert_int_equal(signed_ids[0], ids[0]);
        assert_int_equal(signed_ids[1], ids[0] == VB_NONE ? VB_NONE : ids[1] & ~VB_FRONT_FACE);
        relabelled += expected[i] == 77;
    }
    assert_true(relabelled > 0);
}

// ---- Outputs

static vb_batch_desc batch_into_arrays(vb_renderer *renderer, const vb_camera *cameras, uint32_t count) {
    vb_batch_desc desc = {renderer, cameras, .count = count};
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++) {
        vb_image format = vb_output_format(output);
        size_t bytes = (size_t)count * PIXELS * format.channels * (format.type == VB_UINT8 ? 1 : 4);
        desc.arrays[output] = usual & VB_OUTPUT_BIT(output) ? new_array(test_device(), NULL, bytes) : NULL;
    }
    return desc;
}

static void release_arrays(vb_batch_desc *desc) {
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++)
        vb_array_release(desc->arrays[output]);
}

// The reader knows only the semaphore. Were that signalled by a frame whose lists filled, it would see holes.
static void a_reader_sees_only_complete_views(void **state) {
    (void)state;
    enum { VIEWS = 7 };
    crowd c = new_crowd();
    vb_camera cameras[VIEWS];
    picture expected[VIEWS];
    vb_settings settings = settings_for(usual);
    vb_renderer *alone = new_renderer(c.scene, &settings);
    for (int i = 0; i < VIEWS; i++) {
        cameras[i] = camera;
        cameras[i].eye[0] = i;
        expected[i] = render(alone, &cameras[i]);
    }
    settings.list_capacity = 1;
    submit_frame(alone = new_renderer(c.scene, &settings), &cameras[0]);
    picture holed = wait_for_frame(alone);
    assert_true(count_different(&holed, &expected[0], VB_OUTPUT_IDS) > 0);

    for (settings.views = 2; settings.views <= VIEWS; settings.views += VIEWS - 2) {
        vb_batch_desc desc = batch_into_arrays(new_renderer(c.scene, &settings), cameras, VIEWS);
        vb_batch *batch;
        assert_succeeds((batch = vb_batch_create(&desc, &error)) && vb_batch_start(batch, &error), error);
        for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++) {
            size_t bytes = desc.arrays[output] ? desc.arrays[output]->buffer.size / VIEWS : 0;
            char *pixels = scratch(VIEWS, bytes);
            assert_succeeds(!bytes || vb_array_read(desc.arrays[output], pixels, &error), error);
            for (int i = 0; bytes && i < VIEWS; i++)
                assert_memory_equal(pixels + i * bytes, expected[i].outputs[output].pixels, bytes);
        }
        assert_succeeds(vb_batch_finish(batch, &error), error);
        vb_batch_destroy(batch);
        release_arrays(&desc);
        picture after = render(desc.renderer, &cameras[1]);
        assert_same_picture(&after, &expected[1], "on the host again");
    }
}

static void unfit_arrays_are_refused_and_a_dropped_batch_ends_its_turns(void **state) {
    (void)state;
    vb_settings settings = settings_for(usual);
    const vb_camera cameras[] = {camera, camera};
    vb_batch_desc desc = batch_into_arrays(new_renderer(new_crowd().scene, &settings), cameras, 1), wrong = desc;
    wrong.count = 2;
    assert_null(vb_batch_create(&wrong, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "2 views take");
    wrong = desc;
    wrong.arrays[VB_OUTPUT_DEPTH] = NULL;
    assert_null(vb_batch_create(&wrong, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "must have an array");
    wrong.arrays[VB_OUTPUT_DEPTH] = desc.arrays[VB_OUTPUT_COLOR];
    assert_null(vb_batch_create(&wrong, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "the same array");

    vb_batch_destroy(vb_batch_create(&desc, &error));
    vb_array *depth = desc.arrays[VB_OUTPUT_DEPTH];
    uint64_t reached;
    vkGetSemaphoreCounterValue(test_device()->handle, vb_array_in_vulkan(depth).semaphore, &reached);
    assert_int_equal(vb_array_ready(depth), 1);
    assert_int_equal(reached, 1);
    release_arrays(&desc);
}

static void an_array_outlives_its_device_and_exports_files(void **state) {
    (void)state;
    vb_device *device;
    assert_succeeds(device = vb_device_create(NULL, &error), error);
    vb_array *array = new_array(device, "still here", sizeof "still here");
    vb_device_destroy(device);
    char text[sizeof "still here"];
    vb_exported_array files;
    assert_succeeds(vb_array_read(array, text, &error) && vb_array_export(array, &files, &error), error);
    assert_string_equal(text, "still here");
    assert_true(files.allocated_bytes >= sizeof text);
    vb_array_release(array);
    assert_int_equal(close(files.memory), 0);
    assert_true(files.semaphore == -1 || close(files.semaphore) == 0);
}

// ---- Poses

static void fed_poses_draw_as_the_hosts_do(void **state) {
    (void)state;
    for (int variant = 0; variant < 2; variant++) {
        crowd fed = new_crowd(), moved = new_crowd();
        vb_settings settings = settings_for(variant ? OUTPUT(IDS) | OUTPUT(VELOCITY) : usual);
        settings.shadows = variant ? VB_OFF : VB_ON;
        settings.raster = variant ? VB_RASTER_HARDWARE : VB_RASTER_AUTO;
        vb_renderer *a = new_renderer(fed.scene, &settings), *b = new_renderer(moved.scene, &settings);
        assert_same_frame(a, b, "at first");
        matrices m;
        for (uint64_t step = 1; step <= 6; step++) {
            random_matrices(step, m);
            m[1][0][0] = step == 3 ? NAN : m[1][0][0];
            m[4][2][3] = step == 3 ? INFINITY : m[4][2][3];
            feed_matrices(&fed, m);
            move(&moved, COUNT, (vb_poses){.matrices_3x4.data = m});
            vb_instance_style style = vb_instance_style_default();
            style.label = (uint32_t)step;
            for (int i = 0; i < 2 && step == 5; i++) // which rewrites its draws in the same frame
                assert_true(vb_scene_set_instance((i ? fed : moved).scene, fed.instances[0], &style, NULL));
            assert_same_frame(a, b, "after a step");
            assert_int_equal(counted(a, "poses_not_finite"), step == 3 ? 2 : 0);

            for (int i = 0; i < 2 && step == 2; i++)
                assert_true(vb_scene_set_instance((i ? fed : moved).scene, fed.instances[2], &style, NULL));
            for (int i = 0; i < 2 && step == 4; i++)
                move_instance((i ? fed : moved).scene, fed.instances[3], placed((vb_vec3){0, 1, 3}, 0.5));
            assert_same_frame(a, b, "with no new array");
            assert_int_equal(counted(a, "poses_not_finite"), step == 3 ? 2 : 0);
        }
        for (int i = 0; i < 2; i++) {
            remove_instance((i ? fed : moved).scene, fed.instances[5]);
            add_sphere((i ? fed : moved).scene, (vb_vec3){2, 1, 2}, 0.5, VB_NONE);
        }
        assert_same_frame(a, b, "with a slot that is used again");
        assert_same_frame(new_renderer(fed.scene, &settings), new_renderer(moved.scene, &settings), "a late renderer");
        vb_array_poses poses = vb_matrices_in(new_array(test_device(), m, sizeof m), 3);
        assert_false(vb_scene_feed_instances(fed.scene, fed.instances, COUNT, &poses, &error));
        assert_error(&error, VB_ERROR_ARGUMENT, "was removed");
        vb_array_release(poses.array);
    }
}

// Far from the origin, where a float alone would be off by whole units.
static void doubles_keep_their_precision_in_any_layout(void **state) {
    (void)state;
    crowd fed = new_crowd(), moved = new_crowd();
    double columns[3][COUNT], positions[COUNT][3];
    uint64_t seed = 4;
    for (int i = 0; i < 3 * COUNT; i++)
        positions[i / 3][i % 3] = columns[i % 3][COUNT - 1 - i / 3] = -1e8 + random_between(&seed, -2, 2);
    vb_strided backwards = {VB_DOUBLES, (COUNT - 1) * sizeof(double), {-1, -3}, .row_step = COUNT};
    feed(&fed, COUNT, (vb_array_poses){new_array(test_device(), columns, sizeof columns), {3}, .positions = backwards});
    move(&moved, COUNT, (vb_poses){.positions = {positions, .doubles = true}});
    vb_settings settings = settings_for(usual);
    vb_camera distant = {{-1e8, -1e8, -1e8 + 9}, {-1e8, -1e8, -1e8}, .near_plane = 0.1};
    picture a = render_once(fed.scene, &settings, &distant), b = render_once(moved.scene, &settings, &distant);
    assert_same_picture(&a, &b, "doubles");
    picture nothing = render_once(new_scene(), &settings, &distant);
    assert_true(count_different(&a, &nothing, VB_OUTPUT_IDS) > 20);
}

static void quaternions_and_scales_match_their_fetched_selves(void **state) {
    (void)state;
    for (vb_rotation_form form = VB_ROTATION_XYZW; form <= VB_ROTATION_WXYZ; form++) {
        crowd c = new_crowd();
        matrices m;
        random_matrices(9, m);
        memset(m[2][1], 0, sizeof m[2][1]);
        vb_array_poses poses = {new_array(test_device(), m, sizeof m), .positions = {VB_FLOATS, 0, {12}, .row_step = 1},
                                .rotations = {VB_FLOATS, 16, {12}, .row_step = 1},
                                .scales = {VB_FLOATS, 32, {12}, .row_step = 1}, .form = form};
        feed(&c, COUNT, poses);
        vb_settings settings = settings_for(usual);
        vb_renderer *renderer = new_renderer(c.scene, &settings);
        picture before = render(renderer, &camera);
        assert_int_equal(counted(renderer, "poses_not_finite"), 1);

        vb_instance_info info;
        assert_true(vb_scene_get_instance(c.scene, c.instances[0], &info, NULL) && isnan(info.transform.m[0][3]));
        assert_false(vb_render(renderer, &(vb_camera){.eye = {0, 0, 9}, .ortho_height = 5}, 1, &error));
        assert_error(&error, VB_ERROR_ARGUMENT, "needs a far plane");
        assert_true(isnan(vb_scene_get_info(c.scene).lower[0]));
        assert_false(vb_scene_export(c.scene, "unwritten.glb", &error));
        assert_error(&error, VB_ERROR_ARGUMENT, "are on a device");
        assert_succeeds(vb_scene_fetch_poses(c.scene, &error), error);
        assert_true(vb_scene_get_instance(c.scene, c.instances[0], &info, NULL) &&
                    info.transform.m[1][3] == m[0][0][1]);
        assert_true(isfinite(vb_scene_get_info(c.scene).lower[0]));

        picture after = render(renderer, &camera);
        assert_int_equal(count_different(&before, &after, VB_OUTPUT_IDS), 0);
        assert_int_equal(vb_stat_value(&vb_renderer_stats(renderer)->memory, "feeds"), 0);
    }
}

static void a_transposed_matrix_hides_its_instance(void **state) {
    (void)state;
    crowd c = new_crowd();
    const float m[2][16] = {{1, 0, 0, 2, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1},
                            {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 1, 0, 1}};
    feed(&c, 2, vb_matrices_in(new_array(test_device(), m, sizeof m), 4));
    vb_settings settings = settings_for(usual);
    vb_renderer *renderer = new_renderer(c.scene, &settings);
    picture before = render(renderer, &camera);
    assert_int_equal(counted(renderer, "poses_not_finite"), 1);
    assert_succeeds(vb_scene_fetch_poses(c.scene, &error), error);
    picture after = render(renderer, &camera);
    assert_same_picture(&before, &after, "fetched");
}

static void a_frame_waits_for_the_turn_that_writes_its_poses(void **state) {
    (void)state;
    crowd fed = new_crowd(), moved = new_crowd();
    vb_settings settings = settings_for(usual);
    vb_renderer *renderer = new_renderer(fed.scene, &settings);
    matrices m;
    random_matrices(1, m);
    feed_matrices(&fed, m);
    render(renderer, &camera);

    random_matrices(2, m);
    vb_array *array = new_array(test_device(), NULL, sizeof m);
    void *mapped;
    if (test_device()->info.kind != VB_DEVICE_CPU ||
        vkMapMemory(test_device()->handle, array->memory, 0, sizeof m, 0, &mapped) != VK_SUCCESS) {
        vb_array_release(array);
        skip();
        return;
    }
    memset(mapped, 0, sizeof m);
    uint64_t turn = vb_array_take_turn(array);
    feed(&fed, COUNT, vb_matrices_in(array, 3));
    submit_frame(renderer, &camera);
    move(&moved, COUNT, (vb_poses){.matrices_3x4.data = m});
    usleep(50000); // time for a frame that did not wait to go wrong
    memcpy(mapped, m, sizeof m);
    assert_succeeds(vb_array_end_turn(array, turn, &error), error);
    picture a = wait_for_frame(renderer), b = render_once(moved.scene, &settings, &camera);
    assert_same_picture(&a, &b, "written late");
}

static void feeds_overlap_and_cross_devices(void **state) {
    (void)state;
    crowd fed = new_crowd(), moved = new_crowd();
    vb_device *other;
    assert_succeeds(other = vb_device_create(NULL, &error), error);
    matrices first, second;
    random_matrices(1, first);
    random_matrices(2, second);
    feed(&fed, COUNT, vb_matrices_in(new_array(other, first, sizeof first), 3));
    vb_device_destroy(other);
    move(&moved, COUNT, (vb_poses){.matrices_3x4.data = first});
    fed.instances[2] = moved.instances[2] = fed.instances[0]; // named twice, so the last counts
    feed(&fed, 3, vb_matrices_in(new_array(test_device(), second, sizeof second), 3));
    move(&moved, 3, (vb_poses){.matrices_3x4.data = second});
    vb_settings settings = settings_for(usual);
    assert_same_frame(new_renderer(fed.scene, &settings), new_renderer(moved.scene, &settings), "two feeds");
}

static void poses_outside_their_array_are_refused(void **state) {
    (void)state;
    crowd c = new_crowd();
    vb_array_poses poses = vb_matrices_in(new_array(test_device(), NULL, sizeof(matrices) - 1), 3);
    assert_false(vb_scene_feed_instances(c.scene, c.instances, COUNT, &poses, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "positions of 6 instances reach outside");
    poses.rotations.steps[0] = -1;
    assert_false(vb_scene_feed_instances(c.scene, c.instances, 2, &poses, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "rotations of 2 instances reach outside");
    poses.positions.offset = 2;
    assert_false(vb_scene_feed_instances(c.scene, c.instances, 1, &poses, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "aligned");
    vb_array_release(poses.array);
    assert_true(isfinite(vb_scene_get_info(c.scene).lower[0]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gpu_test(labels_follow_the_scene_and_ids_can_be_signed),
        gpu_test(a_reader_sees_only_complete_views),
        gpu_test(unfit_arrays_are_refused_and_a_dropped_batch_ends_its_turns),
        gpu_test(an_array_outlives_its_device_and_exports_files),
        gpu_test(fed_poses_draw_as_the_hosts_do),
        gpu_test(doubles_keep_their_precision_in_any_layout),
        gpu_test(quaternions_and_scales_match_their_fetched_selves),
        gpu_test(a_transposed_matrix_hides_its_instance),
        gpu_test(a_frame_waits_for_the_turn_that_writes_its_poses),
        gpu_test(feeds_overlap_and_cross_devices),
        gpu_test(poses_outside_their_array_are_refused),
    };
    return run_gpu_tests(tests);
}
