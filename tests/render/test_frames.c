// What must not change a picture: drawing it again, what was drawn before, other views, and frames in flight.
#include "support/clutter.h"
#include "support/routes.h"

enum { VIEWS = 5 };

static vb_scene *clutter(void) {
    vb_scene *scene = new_scene();
    add_clutter(scene, 20, (vb_vec3){0}, 400);
    return scene;
}

static vb_settings frame_settings(void **state) {
    return with_occlusion(coverage_settings(state, 90, 61));
}

static vb_camera camera_number(uint32_t number) {
    vb_camera camera = around_clutter(50.0 * number, 3 + 2.0 * (number % 5));
    camera.ortho_height = number % 3 == 1 ? 9 : 0;
    return camera;
}

static void the_same_input_gives_the_same_bytes_whatever_came_before(void **state) {
    vb_settings settings = frame_settings(state);
    vb_camera camera = camera_number(2);
    picture first = render_once(clutter(), &settings, &camera);
    vb_renderer *renderer = new_renderer(clutter(), &settings);
    for (uint32_t i = 0; i < 6; i++) {
        vb_camera before = i % 2 ? camera_number(i) : around_clutter(100 + 2.0 * i, 7);
        render(renderer, &before);
        picture again = render(renderer, &camera);
        assert_same_picture(&first, &again, "drawn again");
    }
}

// There are more copies than a workgroup has threads, so the order in which they reach a list varies.
static void one_of_many_coplanar_copies_wins_everywhere(void **state) {
    enum { COPIES = 600 };
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(add_unlit(scene, 1, 1, 1)));
    for (int i = 0; i < COPIES; i++)
        add_instance(scene, quad, placed((vb_vec3){0}, 0.4));
    vb_settings settings = frame_settings(state);
    vb_renderer *renderer = new_renderer(scene, &settings);
    for (int frame = 0; frame < 3; frame++) {
        vb_camera camera = around_clutter(15 * frame, 3);
        picture p = render(renderer, &camera);
        assert_int_equal(ids_at(&p, p.width / 2, p.height / 2)[0], COPIES - 1);
        for (uint32_t i = 0; i < p.width * p.height; i++)
            if (ids_at(&p, i % p.width, i / p.width)[0] != VB_NONE)
                assert_int_equal(ids_at(&p, i % p.width, i / p.width)[0], COPIES - 1);
    }
}

static void views_drawn_together_equal_views_drawn_alone(void **state) {
    static const uint32_t counts[] = {VIEWS, 2, VIEWS, VIEWS};
    vb_settings settings = frame_settings(state);
    vb_renderer *renderer = new_renderer(clutter(), &settings);
    vb_camera cameras[VIEWS];
    picture alone[VIEWS];
    for (uint32_t i = 0; i < VIEWS; i++) {
        cameras[i] = camera_number(i);
        alone[i] = render(renderer, &cameras[i]);
    }
    settings.views = VIEWS + 1;
    configure(renderer, &settings);
    for (size_t frame = 0; frame < VB_COUNT_OF(counts); frame++) {
        uint32_t first = VIEWS - counts[frame];
        render_views(renderer, cameras + first, counts[frame]);
        for (uint32_t view = 0; view < counts[frame]; view++) {
            picture together = read_picture(renderer, view);
            assert_same_picture(&alone[first + view], &together, "one of several views");
        }
    }
}

static void the_most_views_each_get_their_own_picture(void **state) {
    enum { MOST = 2048 };
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(add_unlit(scene, 1, 1, 1)));
    vb_camera *cameras = scratch(MOST, sizeof *cameras);
    for (uint32_t i = 0; i < MOST; i++) {
        add_instance(scene, quad, placed((vb_vec3){3.0 * i, 0, 0}, 1));
        cameras[i] = looking((vb_vec3){3.0 * i, 0, 1}, (vb_vec3){3.0 * i, 0, 0}, 45, 0.1);
    }
    vb_settings settings = frame_settings(state);
    settings.width = settings.height = 3;
    settings.views = MOST;
    vb_renderer *renderer = new_renderer(scene, &settings);
    render_views(renderer, cameras, MOST);
    for (uint32_t i = 0; i < MOST; i++) {
        picture p = read_picture(renderer, i);
        assert_int_equal(ids_at(&p, 2, 2)[0], i);
    }
}

// Between frames a ball moves and a new mesh comes, so buffers are replaced while the device still reads them.
static void change_scene(vb_scene *scene, vb_instance ball, uint32_t frame) {
    move_instance(scene, ball, placed((vb_vec3){sin(frame), cos(frame), 0}, 2));
    if (frame % 2)
        add_sphere(scene, (vb_vec3){0, 3, frame}, 1, add_unlit(scene, 0.1f * (float)frame, 0, 1));
}

static void frames_in_flight_equal_frames_waited_for(void **state) {
    enum { FRAMES = 7 };
    vb_scene *scene = clutter();
    vb_instance ball = add_sphere(scene, (vb_vec3){0}, 1, add_unlit(scene, 1, 1, 1));
    vb_settings settings = frame_settings(state);
    settings.list_capacity = 4096;
    vb_renderer *blocking = new_renderer(scene, &settings), *overlapped = new_renderer(scene, &settings);
    picture expected[FRAMES];
    for (uint32_t frame = 0; frame < FRAMES + 1; frame++) {
        if (frame < FRAMES) {
            vb_camera camera = camera_number(frame);
            change_scene(scene, ball, frame);
            submit_frame(overlapped, &camera);
            expected[frame] = render(blocking, &camera);
        }
        if (frame > 0) {
            picture p = wait_for_frame(overlapped);
            assert_false(vb_renderer_stats(overlapped)->incomplete);
            assert_same_picture(&expected[frame - 1], &p, "in flight");
        }
    }
}

static void other_settings_in_between_leave_nothing_behind(void **state) {
    vb_settings settings = frame_settings(state), others[] = {settings, settings, settings};
    others[0].width = 200;
    others[1].samples = 5 - settings.samples;
    others[2].path = VB_PATH_FORWARD;
    vb_renderer *renderer = new_renderer(clutter(), &settings);
    vb_camera camera = camera_number(0);
    picture first = render(renderer, &camera);
    for (size_t i = 0; i < VB_COUNT_OF(others); i++) {
        configure(renderer, &others[i]);
        submit_frame(renderer, &camera); // which the next change discards
        configure(renderer, &settings);
        picture again = render(renderer, &camera);
        assert_same_picture(&first, &again, "configured back");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_routes(the_same_input_gives_the_same_bytes_whatever_came_before, 4),
        on_routes(one_of_many_coplanar_copies_wins_everywhere, 1),
        on_compute(views_drawn_together_equal_views_drawn_alone, 1),
        on_routes(views_drawn_together_equal_views_drawn_alone, 4),
        on_compute(the_most_views_each_get_their_own_picture, 1),
        on_compute(frames_in_flight_equal_frames_waited_for, 1),
        on_forward(frames_in_flight_equal_frames_waited_for, 1),
        on_compute(other_settings_in_between_leave_nothing_behind, 1),
    };
    return run_gpu_tests(tests);
}
