// Occlusion culling saves work, and never changes a picture.
#include "support/clutter.h"
#include "support/routes.h"

typedef struct pair {
    vb_renderer *culled, *whole;
    double culled_triangles, whole_triangles, second_phase_triangles; // over all frames
} pair;

static pair make_pair(const vb_scene *scene, vb_settings settings) {
    vb_settings culling = with_occlusion(settings);
    return (pair){.culled = new_renderer(scene, &culling), .whole = new_renderer(scene, &settings)};
}

static void check_frame(pair *p, const vb_camera *camera, uint32_t frame) {
    picture culled = render(p->culled, camera), whole = render(p->whole, camera);
    char what[64];
    (void)snprintf(what, sizeof what, "frame %u at %ux%u", frame, whole.width, whole.height);
    assert_same_picture(&culled, &whole, what);
    p->culled_triangles += counted(p->culled, "triangles");
    p->whole_triangles += counted(p->whole, "triangles");
    p->second_phase_triangles += counted(p->culled, "triangles_second_phase");
}

// Circles behind the walls and in among the things, with a cut every few frames, one of them to orthographic.
static vb_camera flight_camera(uint32_t frame) {
    static const double distances[] = {6, 11, 2, 7};
    uint32_t shot = frame / 4;
    vb_camera camera = around_clutter(97.0 * shot + 3.0 * frame, distances[shot % 4] + 0.05 * frame);
    camera.ortho_height = shot == 3 ? 7 : 0;
    return camera;
}

// Colour shows all four samples, since things that tie in depth differ in colour.
static void a_flight_with_cuts_is_the_same_at_odd_sizes(void **state) {
    static const uint32_t sizes[][2] = {{161, 93}, {67, 259}, {33, 5}};
    vb_scene *scene = new_scene();
    add_clutter(scene, 10, (vb_vec3){0}, 150);
    vb_settings settings = coverage_settings(state, 1, 1);
    pair p = make_pair(scene, settings);
    for (size_t i = 0; i < VB_COUNT_OF(sizes); i++) {
        settings.width = sizes[i][0];
        settings.height = sizes[i][1];
        vb_settings culling = with_occlusion(settings);
        configure(p.culled, &culling);
        configure(p.whole, &settings);
        for (uint32_t frame = 0; frame < 16; frame++) {
            vb_camera camera = flight_camera(frame);
            check_frame(&p, &camera, frame);
        }
    }
    assert_true(p.culled_triangles < p.whole_triangles && p.second_phase_triangles > 0);
}

// Last frame's depth hides the ball, though nothing does now.
static void what_a_moving_wall_uncovers_is_there_at_once(void **state) {
    vb_scene *scene = new_scene();
    uint32_t material = add_unlit(scene, 1, 1, 1);
    add_sphere(scene, (vb_vec3){0, 0, -4}, 0.1, material);
    vb_instance wall = add_quad(scene, (vb_vec3){0}, (vb_vec3){9, 0, 0}, (vb_vec3){0, 9, 0}, material);
    pair p = make_pair(scene, route_settings(state, 75, 51, OUTPUT(IDS)));
    vb_camera camera = {.eye = {0, 0, 4}};
    check_frame(&p, &camera, 0);
    assert_int_equal(counted(p.culled, "triangles"), 2); // with no last frame, the wall seeds the pyramid
    check_frame(&p, &camera, 1);
    assert_int_equal(counted(p.culled, "triangles"), 2);

    move_instance(scene, wall, placed((vb_vec3){5, 0, 0}, 1));
    check_frame(&p, &camera, 2);
    picture uncovered = read_picture(p.culled, 0);
    assert_int_equal(ids_at(&uncovered, 37, 25)[0], 0);
}

// A pyramid that drops a last row or column, or reads too fine a level, loses what shows through one pixel.
static void a_gap_of_one_pixel_hides_nothing(void **state) {
    enum { WIDTH = 131, HEIGHT = 69 };
    static const uint32_t gaps[][2] = {{0, 0}, {130, 68}, {130, 7}, {40, 68}, {64, 32}, {63, 31}, {128, 64}, {97, 13}};
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(add_unlit(scene, 1, 1, 1)));
    vb_instance backdrop = add_instance(scene, quad, VB_IDENTITY), walls[4];
    for (int i = 0; i < 4; i++)
        walls[i] = add_instance(scene, quad, VB_IDENTITY);
    vb_settings settings = with_occlusion(route_settings(state, WIDTH, HEIGHT, OUTPUT(IDS)));
    vb_renderer *renderer = new_renderer(scene, &settings);
    vb_camera camera = {.eye = {0, 0, 9}, .ortho_height = HEIGHT};

    // The gap moves in every frame, so that it is mostly the second phase that must find the backdrop.
    for (int level = 0; level < 8; level++) {
        for (size_t i = 0; i < VB_COUNT_OF(gaps); i++) {
            vb_vec3 gap = {gaps[i][0] + 0.5 - WIDTH / 2.0, HEIGHT / 2.0 - gaps[i][1] - 0.5, 0};
            for (int k = 0; k < 4; k++) {
                vb_vec3 side = {cos(k * VB_PI / 2), sin(k * VB_PI / 2), 0};
                move_instance(scene, walls[k], placed(vb_add(gap, vb_scale(side, 200.5)), 200));
            }
            double size = 1 << level;
            vb_vec3 to_corner = {i & 1 ? size - 1 : 1 - size, i & 2 ? size - 1 : 1 - size, -5};
            move_instance(scene, backdrop, placed(vb_add(gap, to_corner), size));
            picture p = render(renderer, &camera);
            assert_int_equal(ids_at(&p, gaps[i][0], gaps[i][1])[0], 0);
        }
    }
}

// Nothing is hidden at first, so `auto` may give the second phase a rest; it must take it up again behind the wall.
static void auto_changes_no_frame_as_it_stops_and_starts(void **state) {
    uint64_t seed = 12;
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(add_unlit(scene, 1, 1, 1)));
    for (int i = 0; i < 9000; i++) {
        vb_vec3 at = random_point(&seed, 2);
        add_instance(scene, quad, placed((vb_vec3){at.x, at.y, 0}, 0.1));
    }
    vb_settings whole = route_settings(state, 75, 51, OUTPUT(IDS)), automatic = whole;
    automatic.occlusion = VB_AUTO;
    pair p = {.culled = new_renderer(scene, &automatic), .whole = new_renderer(scene, &whole)};
    for (uint32_t frame = 0; frame < 80; frame++) {
        if (frame == 10)
            add_instance(scene, quad, placed((vb_vec3){0, 0, 3}, 4));
        vb_camera camera = around_clutter(0.1 * frame, 8);
        check_frame(&p, &camera, frame);
    }
    assert_true(counted(p.culled, "triangles") < counted(p.whole, "triangles") / 2);
}

static void most_of_town_is_never_drawn(void **state) {
    vb_scene *scene = load_scene("demo:town");
    uint32_t length;
    const vb_camera *flight = vb_scene_flight(scene, &length);
    pair p = make_pair(scene, route_settings(state, 321, 181, OUTPUT(IDS)));
    for (uint32_t start = 0; start < length; start += length / 3)
        for (uint32_t frame = start; frame < start + 2; frame++)
            check_frame(&p, &flight[frame], frame);
    print_message("%.0f of %.0f triangles were drawn\n", p.culled_triangles, p.whole_triangles);
    assert_true(p.culled_triangles < p.whole_triangles / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_every_route(a_flight_with_cuts_is_the_same_at_odd_sizes),
        on_compute(what_a_moving_wall_uncovers_is_there_at_once, 1),
        on_forward(what_a_moving_wall_uncovers_is_there_at_once, 1),
        on_compute(a_gap_of_one_pixel_hides_nothing, 1),
        on_compute(a_gap_of_one_pixel_hides_nothing, 4),
        on_compute(auto_changes_no_frame_as_it_stops_and_starts, 1),
        on_compute(most_of_town_is_never_drawn, 1),
    };
    return run_gpu_tests(tests);
}
