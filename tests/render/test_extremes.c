// Values that are finite, but overflow or vanish in a shader, may spoil the picture and nothing else. Under
// VISBUF_TEST_VALIDATE=gpu this also checks every address that they lead to.
#include "support/clutter.h"

#include <visbuf/animation.h>

static uint64_t seed;

// Mostly the ordinary value.
static float or_extreme(float ordinary) {
    static const float extremes[] = {0, 1e-38f, 1e-20f, 1e9f, 1e17f, 1e30f, 3e38f};
    return random_between(&seed, 0, 1) > 0.15 ? ordinary : extremes[(size_t)random_between(&seed, 0, 6.99)];
}

// A ball with two joints and a morph target.
static uint32_t add_rigged_ball(vb_scene *scene, uint32_t material) {
    vb_primitive ball = sphere_primitive(10, material);
    uint16_t *joints = scratch(ball.vertex_count, 2 * sizeof *joints);
    float *weights = scratch(ball.vertex_count, 2 * sizeof *weights);
    float *offsets = scratch(ball.vertex_count, 3 * sizeof *offsets), greatest = or_extreme(0.1f);
    for (size_t i = 0; i < ball.vertex_count; i++) {
        joints[2 * i + 1] = 1;
        weights[2 * i] = weights[2 * i + 1] = i % 7 ? 0.5f : or_extreme(0.5f);
        offsets[3 * i + i % 3] = i % 5 ? 0 : greatest;
    }
    ball.influence_count = 2;
    ball.joints = joints;
    ball.weights = weights;
    ball.target_count = 1;
    ball.targets = &(vb_morph_target){.positions = offsets};
    return vb_scene_add_mesh(scene, &(vb_mesh){.primitives = &ball, .primitive_count = 1}, NULL);
}

// Any of these calls may refuse its values.
static void add_extremes(vb_scene *scene) {
    vb_material material = matte(0.5f, 0.5f, 0.5f);
    material.sway = or_extreme(0.1f);
    uint32_t mesh = add_rigged_ball(scene, vb_scene_add_material(scene, &material, NULL));
    for (int i = 0; i < 3; i++) {
        vb_transform place =
            spanning((vb_vec3){i - 1, 0, 0}, (vb_vec3){or_extreme(1), 0, 0}, (vb_vec3){0, or_extreme(1), 0});
        vb_transform joints[] = {placed((vb_vec3){0}, or_extreme(1)), placed((vb_vec3){0}, -or_extreme(-1))};
        vb_instance instance;
        if (!vb_scene_add_instance(scene, &(vb_instance_desc){.mesh = mesh, .transform = &place}, &instance, NULL))
            continue;
        (void)vb_scene_set_joints(scene, instance, joints, 2, NULL);
        (void)vb_scene_set_morph_weights(scene, instance, (float[]){or_extreme(1)}, 1, NULL);
        vb_light light = {VB_LIGHT_POINT,
                          {or_extreme(1), 2, -or_extreme(1)},
                          .color = {1, 1, 1},
                          .intensity = or_extreme(9),
                          .range = or_extreme(5)};
        (void)vb_scene_add_light(scene, &light, NULL);
    }
    (void)vb_scene_set_wind(scene, &(vb_wind){{1, 0, 0}, or_extreme(1), 0.4f}, NULL);
    (void)vb_scene_set_time(scene, 1, NULL);
}

static void every_frame_ends_and_harms_no_other(void **state) {
    (void)state;
    const vb_camera plain = {.eye = {0, 1, 5}};
    vb_settings settings = {64, 48, .samples = 1, .outputs = OUTPUT(COLOR) | OUTPUT(IDS)};
    vb_scene *calm = new_scene();
    add_sphere(calm, (vb_vec3){0}, 1, VB_NONE);
    vb_renderer *bystander = new_renderer(calm, &settings);
    picture before = render(bystander, &plain);
    uint32_t drawn = 0;
    for (uint64_t trial = 0; trial < 40; trial++) {
        seed = trial;
        vb_scene *scene = new_scene();
        add_extremes(scene);
        vb_renderer *renderer = vb_renderer_create(test_device(), scene, &settings, NULL);
        for (int frame = 0; renderer && frame < 3; frame++) {
            vb_camera camera = {.eye = {0, 1, or_extreme(5)},
                                .fov = or_extreme(45),
                                .near_plane = or_extreme(0),
                                .ortho_height = or_extreme(0)};
            drawn += vb_render(renderer, frame ? &camera : &plain, 1, NULL);
        }
        vb_renderer_destroy(renderer);
    }
    assert_uint_in_range(drawn, 40, 120); // not all were refused
    picture after = render(bystander, &plain);
    assert_same_picture(&before, &after, "another renderer");
}

int main(void) {
    const struct CMUnitTest tests[] = {gpu_test(every_frame_ends_and_harms_no_other)};
    return run_gpu_tests(tests);
}
