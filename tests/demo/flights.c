// Flights are smooth, and stay clear of every triangle.
#include "demo/load.h"

enum { FRAMES = 1800, STRETCH = 60 };

// More than half of the longest step, so that a flight cannot pass through a surface between two frames.
static const double clearance = 0.3;

static vb_box padded(vb_vec3 point) {
    vb_vec3 margin = {clearance, clearance, clearance};
    return (vb_box){vb_sub(point, margin), vb_add(point, margin)};
}

static bool overlap(vb_box a, vb_box b) {
    vb_vec3 size = vb_sub(vb_min3(a.upper, b.upper), vb_max3(a.lower, b.lower));
    return size.x >= 0 && size.y >= 0 && size.z >= 0;
}

// An eye counts as too near if it is near both the triangle's box and its plane.
static void assert_clear_of(const vb_scene *scene, uint32_t draw, const vb_camera *cameras, vb_box swept) {
    const vb_primitive *primitive = &scene->primitives.items[scene->draws.items[draw].primitive].data;
    const vb_scene_instance *instance = &scene->instances.items[scene->draws.items[draw].instance];
    for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
        vb_vec3 corners[3];
        vb_box box = VB_EMPTY_BOX;
        for (size_t i = 0; i < 3; i++) {
            size_t vertex = primitive->indices[3 * triangle + i];
            corners[i] = vb_transform_point(&instance->transform, VB_VEC3(primitive->positions + 3 * vertex));
            box = vb_box_union(box, (vb_box){corners[i], corners[i]});
        }
        if (!overlap(box, swept))
            continue;
        vb_vec3 normal = vb_normalize(vb_cross(vb_sub(corners[1], corners[0]), vb_sub(corners[2], corners[0])));
        for (int frame = 0; frame < STRETCH; frame++) {
            vb_vec3 eye = VB_VEC3(cameras[frame].eye);
            if (overlap(box, padded(eye)) && fabs(vb_dot(normal, vb_sub(eye, corners[0]))) < clearance)
                fail_msg("the eye at (%g, %g, %g) touches a %s", eye.x, eye.y, eye.z,
                         scene->meshes.items[instance->mesh].name);
        }
    }
}

static void assert_clear(const vb_scene *scene, const vb_camera *flight) {
    vb_box swept[FRAMES / STRETCH];
    for (int frame = 0; frame < FRAMES; frame++)
        swept[frame / STRETCH] =
            vb_box_union(frame % STRETCH ? swept[frame / STRETCH] : VB_EMPTY_BOX, padded(VB_VEC3(flight[frame].eye)));
    for (uint32_t draw = 0; draw < scene->draws.count; draw++) {
        vb_box box = vb_transform_box(&scene->instances.items[scene->draws.items[draw].instance].transform,
                                      scene->primitives.items[scene->draws.items[draw].primitive].bounds);
        for (size_t i = 0; i < VB_COUNT_OF(swept); i++)
            if (overlap(box, swept[i]))
                assert_clear_of(scene, draw, flight + i * STRETCH, swept[i]);
    }
}

static vb_vec3 gaze(const vb_camera *camera) {
    return vb_normalize(vb_sub(VB_VEC3(camera->target), VB_VEC3(camera->eye)));
}

static void assert_smooth(const vb_camera *flight) {
    for (int frame = 2; frame < FRAMES; frame++) {
        vb_vec3 step = vb_sub(VB_VEC3(flight[frame].eye), VB_VEC3(flight[frame - 1].eye));
        vb_vec3 last_step = vb_sub(VB_VEC3(flight[frame - 1].eye), VB_VEC3(flight[frame - 2].eye));
        assert_true(vb_length(step) > 0 && vb_length(step) < 2 * clearance);
        assert_true(vb_length(vb_sub(step, last_step)) < 0.01);
        assert_true(vb_dot(gaze(&flight[frame]), gaze(&flight[frame - 1])) > cos(1.2 * VB_PI / 180));
    }
}

static void flight_is_smooth_and_clear(void **state) {
    vb_scene *scene = load(*state);
    uint32_t frames;
    const vb_camera *flight = vb_scene_flight(scene, &frames);
    assert_int_equal(frames, FRAMES);
    assert_smooth(flight);
    assert_clear(scene, flight);
    if (strstr(*state, "town"))
        assert_true(flight[0].eye[1] < 2 && flight[FRAMES - 1].eye[1] > 25);
    vb_scene_destroy(scene);
}

#define FLIGHT_TEST(source) {.name = (source), .test_func = flight_is_smooth_and_clear, .initial_state = (source)}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLIGHT_TEST("demo:town"),   FLIGHT_TEST("demo:town:1"),   FLIGHT_TEST("demo:town:3"),
        FLIGHT_TEST("demo:jungle"), FLIGHT_TEST("demo:jungle:1"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
