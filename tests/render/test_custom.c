// Custom materials in every path, against standard materials that mean the same, and against formulas.
#include "link/shaders.h"
#include "render/materials/studio.h"
#include "render/renderer.h"
#include "support/routes.h"

enum { WIDTH = 63, HEIGHT = 47 }; // odd, so that some quads reach past the picture

typedef struct {
    vb_settings settings;
    bool forward_route, blended;
} way;

#define way_test(function, name, ...)                                   \
    {                                                                   \
        #function " (" name ")", function, NULL, end_gpu_test, &(way) { \
            __VA_ARGS__                                                 \
        }                                                               \
    }
#define in_every_way(function)                                                                        \
    way_test(function, "lists", .settings = {.samples = 1, .resolve = VB_RESOLVE_LISTS}),             \
        way_test(function, "tiles", .settings = {.samples = 4, .resolve = VB_RESOLVE_TILES}),         \
        way_test(function, "screen", .settings = {.samples = 4, .resolve = VB_RESOLVE_SCREEN}),       \
        way_test(function, "deferred", .settings = {.samples = 4, .lighting = VB_LIGHTING_DEFERRED}), \
        way_test(function, "forward", .settings = {.samples = 4, .path = VB_PATH_FORWARD}),           \
        way_test(function, "forward route", .settings = {.samples = 4}, .forward_route = true),       \
        way_test(function, "blended", .settings = {.samples = 4}, .blended = true)

static vb_settings settings_for(const way *w, uint32_t outputs) {
    vb_settings settings = plain_settings(WIDTH, HEIGHT, outputs);
    settings.samples = w->settings.samples;
    settings.path = w->settings.path;
    settings.resolve = w->settings.resolve;
    settings.lighting = w->settings.lighting;
    settings.derivatives = VB_DERIVATIVES_QUAD;
    return settings;
}

static uint32_t add_for(const way *w, vb_scene *scene, vb_material material) {
    material.forward = w->forward_route;
    material.alpha_mode = w->blended ? VB_ALPHA_BLEND : material.alpha_mode;
    return add_material(scene, &material);
}

static vb_material with_shader(vb_scene *scene, const vb_shader *shader, vb_material material) {
    material.shader = add_shader(scene, shader);
    return material;
}

static void assert_alike(const picture *a, const picture *b) {
    assert_int_equal(compare_colors(a, b).pixels_past_one_step, 0);
}

static const vb_camera front = {.eye = {0, 0, 5}};
// Ten pixels to a unit.
static const vb_camera flat = {.eye = {0, 0, 5}, .ortho_height = HEIGHT / 10.0, .near_plane = 1, .far_plane = 20};

static vb_vec3 seen_by_flat(double x, double y) {
    return (vb_vec3){(x + 0.5 - WIDTH / 2.0) / 10, (HEIGHT / 2.0 - y - 0.5) / 10, 0};
}

static void assert_emits(const picture *p, uint32_t x, uint32_t y, vb_vec3 expected, double slack) {
    const float *got = floats_at(p, VB_OUTPUT_EMISSIVE, x, y);
    if (!(vb_length(vb_sub(VB_VEC3(got), expected)) <= slack))
        fail_msg("(%u, %u) emits %g %g %g, not %g %g %g", x, y, got[0], got[1], got[2], expected.x, expected.y,
                 expected.z);
}

// ---- Against standard materials

static vb_texture noise_texture(vb_scene *scene) {
    uint8_t texels[32 * 32 * 4];
    uint64_t seed = 5;
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = i % 4 == 3 ? 255 : (uint8_t)random_between(&seed, 0, 256);
    return (vb_texture){.image = add_image(scene, 32, 32, texels), .scale = {1, 1}};
}

// Overlapping shapes of five materials, before a wall of a sixth that is always standard.
static picture draw_shapes(const way *w, bool custom) {
    vb_scene *scene = new_scene();
    vb_material m[] = {matte(0.9f, 0.5f, 0.1f), matte(1, 1, 1), matte(1, 1, 1), matte(1, 1, 1), matte(0.4f, 0.8f, 1)};
    m[0].base_color[3] = 0.5f, m[0].metallic = 0.75f, m[0].roughness = 0.25f, m[0].emissive[2] = 0.5f;
    vb_texture noise = noise_texture(scene);
    for (int i = 1; i < 4; i++) {
        m[i].base_color[3] = 0.75f;
        m[i].textures[custom ? VB_TEXTURE_SHEEN_COLOR : VB_TEXTURE_BASE_COLOR] = noise;
        m[i].textures[VB_TEXTURE_BASE_COLOR].scale[0] = m[i].textures[VB_TEXTURE_BASE_COLOR].scale[1] = (float)i;
        m[i].parameters[0] = i == 1 ? 0 : (float)i;
    }
    if (custom) {
        m[0] = with_shader(scene, SHADER(factors, ), vb_material_default());
        memcpy(m[0].parameters, (float[16]){0.9f, 0.5f, 0.1f, 0.5f, 0.75f, 0.25f, [15] = 0.5f}, sizeof m[0].parameters);
        m[1].shader = m[2].shader = add_shader(scene, SHADER(textured, ));
        m[3].shader = add_shader(scene, SHADER(textured, _implicit));
        m[4] = with_shader(scene, SHADER(busy, _fast), matte(0.8f, 0.8f, 1));
    }
    // Only on a square that faces the eye are fine derivatives the same as the standard material's coarse ones.
    for (int i = 0; i < 5; i++) {
        uint32_t material = add_for(w, scene, m[i]);
        uint32_t mesh = add_mesh(scene, i == 3 ? quad_primitive(material) : sphere_primitive(12, material));
        add_instance(scene, mesh, placed((vb_vec3){i - 2, i % 2 - 0.5, 0}, 0.95));
    }
    vb_material wall = matte(0.3f, 0.3f, 0.3f);
    add_quad(scene, (vb_vec3){0, 0, -1}, (vb_vec3){2, 0, 0}, (vb_vec3){0, 2, 0}, add_material(scene, &wall));
    vb_settings settings = settings_for(w, OUTPUT(COLOR));
    return render_once(scene, &settings, &front);
}

static void shaders_match_the_standard_materials_that_they_imitate(void **state) {
    picture standard = draw_shapes(*state, false), custom = draw_shapes(*state, true);
    show(&custom, "custom_shapes");
    assert_alike(&standard, &custom);
}

// More bins than there are, so that the last is shared by standard materials and by shaders of each kind.
static picture draw_crowd(const way *w, bool custom) {
    enum { COUNT = MAX_SHADERS + 6 };
    vb_scene *scene = new_scene();
    for (int i = 0; i < COUNT; i++) {
        int column = i % 8, row = i / 8;
        bool halved = i >= MAX_SHADERS, pushed = i == COUNT - 1;
        vb_material material = matte(halved && !pushed && !custom ? 0.4f : 0.8f, (float)i / COUNT, 0.5f);
        if (custom && i != MAX_SHADERS - 1)
            material.shader = add_shader(scene, pushed   ? SHADER(pushed, )
                                                : halved ? busy_builds[i - MAX_SHADERS]
                                                         : SHADER(textured, ));
        uint32_t mesh = add_mesh(scene, quad_primitive(add_for(w, scene, material)));
        if (i >= MAX_SHADERS - 2 || w->settings.resolve == VB_RESOLVE_SCREEN)
            add_instance(scene, mesh, placed((vb_vec3){0.63 * column - 2.2, 0.63 * row - 1.3, 0}, 0.29));
    }
    vb_settings settings = settings_for(w, OUTPUT(COLOR));
    return render_once(scene, &settings, &front);
}

static void shaders_past_the_last_bin_share_it(void **state) {
    picture standard = draw_crowd(*state, false), custom = draw_crowd(*state, true);
    show(&custom, "custom_crowd");
    assert_alike(&standard, &custom);
}

// ---- Against formulas

static void a_shader_is_given_its_inputs(void **state) {
    enum { INPUTS = 11, ROWS = 4 };
    static const float second_uvs[] = {0.25f, 3, 0.25f, 3, 0.25f, 3, 0.25f, 3};
    static const float colors[] = {1, 0.5f, 0, 1, 1, 0.5f, 0, 1, 1, 0.5f, 0, 1, 1, 0.5f, 0, 1};
    vb_scene *scene = new_scene();
    assert_true(vb_scene_set_time(scene, 2.5, NULL));
    vb_material material = with_shader(scene, SHADER(inputs, ), matte(1, 1, 1));
    material.two_sided = true;
    // A strip for each input, 40 pixels wide and seen from behind.
    for (int i = 0; i < INPUTS; i++) {
        material.parameters[0] = (float)i;
        vb_primitive quad = quad_primitive(add_for(*state, scene, material));
        quad.uvs[1] = second_uvs;
        quad.colors = colors;
        vb_vec3 center = {0.5, seen_by_flat(0, ROWS * i + 1.5).y, -1};
        add_instance(scene, add_mesh(scene, quad), spanning(center, (vb_vec3){-2, 0, 0}, (vb_vec3){0, ROWS / 20.0, 0}));
    }
    vb_settings settings = settings_for(*state, OUTPUT(EMISSIVE));
    picture p = render_once(scene, &settings, &flat);
    for (uint32_t i = 0, x = 25; i < INPUTS; i++) {
        uint32_t y = ROWS * i + 1;
        vb_vec3 at = seen_by_flat(x, y), in_mesh = {(0.5 - at.x) / 2, 0.25, 0};
        const vb_vec3 expected[INPUTS] = {{at.x, at.y, -1},
                                          in_mesh,
                                          {0, 0, 1},
                                          {0, 0, 1},
                                          {1, 0, 0},
                                          {0, -1, 0},
                                          {0.5 + in_mesh.x / 2, 0.375, 2.5},
                                          {0.25, 3, 0},
                                          {-2.5, 25, 0},
                                          {1, 0.5, 0},
                                          {x, y, i}};
        assert_emits(&p, x, y, vb_add(expected[i], (vb_vec3){8, 8, 8}), 0.02);
    }
}

static double sloped(uint32_t x, uint32_t y) {
    vb_vec3 at = seen_by_flat(x, y);
    return at.x * at.y + 0.01 * x * y;
}

// On triangles of a few pixels, some of them behind others, so that most quads need helper lanes.
static void derivatives_are_differences_within_quads(void **state) {
    vb_scene *scene = new_scene();
    vb_material material = with_shader(scene, SHADER(slopes, ), matte(1, 1, 1)), plain = matte(1, 1, 1);
    uint32_t meshes[] = {add_mesh(scene, quad_primitive(add_for(*state, scene, material))),
                         add_mesh(scene, quad_primitive(add_for(*state, scene, plain)))};
    uint64_t seed = 3;
    for (int i = 0; i < 600; i++) {
        vb_vec3 center = {random_between(&seed, -3.3, 3.3), random_between(&seed, -2.5, 2.5), -0.001 * i};
        add_instance(scene, meshes[i % 4 == 3], placed(center, random_between(&seed, 0.04, 0.25)));
    }
    vb_settings settings = settings_for(*state, OUTPUT(COLOR) | OUTPUT(EMISSIVE) | OUTPUT(IDS));
    picture p = render_once(scene, &settings, &flat);
    uint32_t checked = 0;
    for (uint32_t y = 0; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++) {
            uint32_t draw = ids_at(&p, x, y)[0];
            double dx = sloped(x | 1, y) - sloped(x & ~1u, y), dy = sloped(x, y | 1) - sloped(x, y & ~1u);
            bool shaded = draw != VB_NONE && draw % 4 != 3;
            assert_emits(&p, x, y, shaded ? (vb_vec3){dx + 1, dy + 1, fabs(dx) + fabs(dy) + 1} : (vb_vec3){0}, 0.005);
            checked += shaded;
        }
    }
    assert_true(checked > WIDTH * HEIGHT / 3);
}

// ---- Depth

// A quad at z = 0 that is pushed back from nothing at its left to 2.1 at its right, through a wall at z = -1.
static vb_scene *ramp_scene(bool custom) {
    vb_scene *scene = new_scene();
    vb_material ramp = matte(0.9f, 0.2f, 0.1f), wall = matte(0.1f, 0.3f, 0.9f);
    ramp.alpha_mode = VB_ALPHA_MASK;
    ramp.parameters[1] = 2.1f;
    ramp.shader = custom ? add_shader(scene, SHADER(pushed, )) : VB_NONE;
    add_quad(scene, (vb_vec3){0}, (vb_vec3){2, 0, 0}, (vb_vec3){0, 2, 0}, add_material(scene, &ramp));
    add_quad(scene, (vb_vec3){0, -2, -1}, (vb_vec3){9, 0, 0}, (vb_vec3){0, 2, 0}, add_material(scene, &wall));
    return scene;
}

static void a_pushed_surface_has_its_new_depth(void **state) {
    vb_settings settings = with_occlusion(route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | GEOMETRY_OUTPUTS));
    vb_scene *scene = ramp_scene(true);
    assert_int_equal(vb_scene_route(scene, 0, NULL), VB_ROUTE_FORWARD);
    vb_renderer *renderer = new_renderer(scene, &settings);
    for (int ortho = 0; ortho < 2; ortho++) {
        picture p = render(renderer, ortho ? &flat : &front);
        show(&p, "custom_ramp");
        for (uint32_t y = 10; y < HEIGHT - 10; y += 9) {
            for (uint32_t x = 14; x < WIDTH - 14; x++) {
                vb_vec3 at = vb_scale(seen_by_flat(x, y), ortho ? 1 : 100 * tan(VB_PI / 8) / HEIGHT);
                double depth = 5 + 2.1 * (at.x + 2) / 4 * (ortho ? 1 : 5 / hypot(5, vb_length(at)));
                bool hidden = at.y < 0 && depth > 6;
                assert_int_equal(ids_at(&p, x, y)[0], hidden);
                assert_near(*floats_at(&p, VB_OUTPUT_DEPTH, x, y), hidden ? 6 : depth, 1e-3);
                const uint8_t *color = bytes_at(&p, VB_OUTPUT_COLOR, x, y);
                assert_true(hidden ? color[2] > color[0] + 20 : color[0] > color[2] + 20);
            }
        }
    }
}

static void a_pushed_surface_is_not_in_its_own_shadow(void **state) {
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(LINEAR));
    settings.shadows = VB_ON;
    picture pictures[2];
    for (int custom = 0; custom < 2; custom++) {
        vb_scene *scene = ramp_scene(custom);
        assert_true(vb_scene_adjust_environment(scene, 0, 0, NULL));
        add_light(scene, &(vb_light){.direction = {0, 0, -1}, .color = {1, 1, 1}, .intensity = 2});
        pictures[custom] = render_once(scene, &settings, &flat);
    }
    assert_true(*floats_at(&pictures[0], VB_OUTPUT_LINEAR, 30, 12) > 0.4);
    assert_near(*floats_at(&pictures[1], VB_OUTPUT_LINEAR, 30, 12), *floats_at(&pictures[0], VB_OUTPUT_LINEAR, 30, 12),
                0.01);
}

static void writing_depth_needs_a_hardware_rasteriser(void **state) {
    (void)state;
    vb_device *device = test_device();
    vb_scene *scene = ramp_scene(true);
    bool graphics = device->info.graphics;
    device->info.graphics = false;
    vb_error error;
    vb_renderer *renderer = vb_renderer_create(device, scene, &(vb_settings){.raster = VB_RASTER_COMPUTE}, &error);
    device->info.graphics = graphics;
    assert_null(renderer);
    assert_error(&error, VB_ERROR_UNSUPPORTED, "needs a hardware rasteriser");
}

// ---- Vertex offsets

static vb_material lifted(vb_scene *scene, float reach) {
    vb_material material = matte(1, 1, 1);
    material.offset_shader = add_shader(scene, SHADER(lifted, ));
    material.offset_reach = reach;
    return material;
}

// The quad rests out of view, so it is drawn only if culling allows for the reach.
static void an_offset_moves_vertices_and_gives_velocity(void **state) {
    vb_scene *scene = new_scene();
    vb_material material = lifted(scene, 10);
    material.textures[VB_TEXTURE_THICKNESS].image = add_image(scene, 1, 1, (uint8_t[]){0, 51, 0, 255});
    memcpy(material.parameters, (float[]){0.25f, 1, 3, 4, 0.75f}, 5 * sizeof(float));
    add_instance(scene, add_mesh(scene, quad_primitive(add_material(scene, &material))),
                 placed((vb_vec3){-8, 0.5, 0}, 1));
    vb_settings settings =
        with_occlusion(route_settings(state, WIDTH, HEIGHT, GEOMETRY_OUTPUTS | OUTPUT(NORMAL) | OUTPUT(VELOCITY)));
    vb_renderer *renderer = new_renderer(scene, &settings);
    assert_true(vb_scene_set_time(scene, 1.9, NULL));
    render(renderer, &flat);
    assert_true(vb_scene_set_time(scene, 2, NULL));
    picture p = render(renderer, &flat);
    for (uint32_t x = 0, y = 18; x < WIDTH; x++) {
        double across = seen_by_flat(x - (settings.samples == 4 ? 0.125 : 0), y).x;
        if (fabs(fabs(across) - 1) < 0.05)
            continue;
        assert_int_equal(ids_at(&p, x, y)[0], fabs(across) < 1 ? 0 : VB_NONE);
        if (fabs(across) > 1)
            continue;
        assert_near(*floats_at(&p, VB_OUTPUT_DEPTH, x, y), 5 - 0.2 - 0.25 * (across + 1), 1e-4);
        assert_near(*floats_at(&p, VB_OUTPUT_NORMAL, x, y), 0.6, 1e-3);
        assert_near(*floats_at(&p, VB_OUTPUT_VELOCITY, x, y), 3.0 / WIDTH, 1e-3);
    }
}

// LOD would leave the coarse levels' vertices, far from the surface that the offset makes.
static void an_offset_stops_at_its_reach_and_keeps_every_triangle(void **state) {
    vb_scene *scene = new_scene();
    vb_material material = lifted(scene, 0.5f);
    material.parameters[3] = 1e30f;
    add_instance(scene, add_mesh(scene, sphere_primitive(24, add_material(scene, &material))),
                 placed((vb_vec3){0, 0.1, 0}, 1));
    assert_near(vb_scene_get_info(scene).upper[0], 1.5, 0.01);
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, GEOMETRY_OUTPUTS);
    picture exact = render_once(scene, &settings, &flat);
    assert_near(*floats_at(&exact, VB_OUTPUT_DEPTH, 36, 22), 4, 0.002);
    settings.lod_error = 16;
    picture coarse = render_once(scene, &settings, &flat);
    assert_same_picture(&exact, &coarse, "with LOD");
}

// ---- Changes

static void a_shader_can_join_a_scene_between_frames(void **state) {
    vb_scene *scene = new_scene();
    vb_settings settings = settings_for(*state, OUTPUT(ALBEDO));
    vb_renderer *renderer = new_renderer(scene, &settings);
    for (size_t i = 0; i < 2; i++) {
        vb_material material = with_shader(scene, i ? SHADER(busy, ) : SHADER(factors, ), matte(1, 1, 1));
        material.parameters[1] = 1;
        add_sphere(scene, (vb_vec3){2.0 * (double)i, 0, 0}, 0.9, add_for(*state, scene, material));
        picture p = render(renderer, &flat);
        assert_memory_equal(bytes_at(&p, VB_OUTPUT_ALBEDO, 31, 23), ((uint8_t[]){0, 255, 0, 255}), 4);
        assert_int_equal(*bytes_at(&p, VB_OUTPUT_ALBEDO, 51, 23), i ? 188 : 0);
    }
}

// A pixel that is reused has no entry in the lists, so it cannot be the one to shade its quad.
static void quads_are_shaded_at_a_temporal_rate(void **state) {
    vb_scene *scene = new_scene();
    vb_material material = with_shader(scene, SHADER(busy, ), matte(1, 1, 1));
    material.unlit = true;
    add_quad(scene, (vb_vec3){0}, (vb_vec3){20, 0, 0}, (vb_vec3){0, 9, 0}, add_material(scene, &material));
    vb_settings settings = settings_for(*state, OUTPUT(LINEAR));
    settings.temporal_rate = 0.25f;
    vb_renderer *renderer = new_renderer(scene, &settings);
    render(renderer, &flat);
    // Frames of one renderer leave their radiance behind, so a fresh surface is needed to tell a pixel that was
    // skipped.
    material.base_color[0] = 0.5f;
    vb_instance cover =
        add_quad(scene, (vb_vec3){-1, 0, 1}, (vb_vec3){1, 0, 0}, (vb_vec3){0, 9, 0}, add_material(scene, &material));
    for (uint32_t step = 0; step < 4; step++) {
        move_instance(scene, cover,
                      spanning((vb_vec3){0.1 * step - 1.05, 0, 1}, (vb_vec3){1, 0, 0}, (vb_vec3){0, 9, 0}));
        picture p = render(renderer, &flat);
        for (uint32_t x = 0; x < WIDTH; x++)
            for (uint32_t y = 0; y < HEIGHT; y++)
                assert_near(*floats_at(&p, VB_OUTPUT_LINEAR, x, y), x >= 11 + step && x < 31 + step ? 0.25 : 0.5, 0.01);
    }
}

static void a_shader_can_be_replaced_and_reads_its_instance(void **state) {
    vb_error error;
    vb_scene *scene = new_scene();
    vb_material material = with_shader(scene, SHADER(factors, ), matte(1, 1, 1));
    material.parameters[1] = 1;
    uint32_t mesh = add_mesh(scene, sphere_primitive(8, add_for(*state, scene, material)));
    vb_instance_style style = vb_instance_style_default();
    style.parameters[3] = 1;
    add_instance(scene, mesh, placed((vb_vec3){2, 0, 0}, 0.9));
    assert_succeeds(vb_scene_set_instance(scene, add_instance(scene, mesh, VB_IDENTITY), &style, &error), error);
    vb_settings settings = settings_for(*state, OUTPUT(ALBEDO));
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture p = render(renderer, &flat);
    assert_memory_equal(bytes_at(&p, VB_OUTPUT_ALBEDO, 31, 23), ((uint8_t[]){0, 255, 0, 255}), 4);

    const vb_shader *next = SHADER(instanced, );
    assert_succeeds(vb_scene_update_shader(scene, material.shader, next->code, next->size, &error), error);
    p = render(renderer, &flat);
    assert_memory_equal(bytes_at(&p, VB_OUTPUT_ALBEDO, 31, 23), ((uint8_t[]){255, 0, 0, 255}), 4);
    assert_memory_equal(bytes_at(&p, VB_OUTPUT_ALBEDO, 51, 23), ((uint8_t[]){0, 0, 0, 255}), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_every_way(shaders_match_the_standard_materials_that_they_imitate),
        in_every_way(derivatives_are_differences_within_quads),
        way_test(a_shader_is_given_its_inputs, "lists", .settings = {.samples = 1}),
        way_test(a_shader_is_given_its_inputs, "forward", .settings = {.samples = 1, .path = VB_PATH_FORWARD}),
        way_test(shaders_past_the_last_bin_share_it, "forward", .settings = {.samples = 1, .path = VB_PATH_FORWARD}),
        way_test(shaders_past_the_last_bin_share_it, "screen",
                 .settings = {.samples = 1, .resolve = VB_RESOLVE_SCREEN}),
        on_compute(a_pushed_surface_has_its_new_depth, 1),
        on_hybrid(a_pushed_surface_has_its_new_depth, 4),
        on_forward(a_pushed_surface_has_its_new_depth, 1),
        on_forward(a_pushed_surface_has_its_new_depth, 4),
        on_compute(a_pushed_surface_is_not_in_its_own_shadow, 1),
        on_compute(an_offset_moves_vertices_and_gives_velocity, 1),
        on_hardware(an_offset_moves_vertices_and_gives_velocity, 4),
        on_forward(an_offset_moves_vertices_and_gives_velocity, 1),
        on_compute(an_offset_stops_at_its_reach_and_keeps_every_triangle, 1),
        gpu_test(writing_depth_needs_a_hardware_rasteriser),
        way_test(a_shader_can_join_a_scene_between_frames, "screen",
                 .settings = {.samples = 1, .resolve = VB_RESOLVE_SCREEN}),
        way_test(a_shader_can_be_replaced_and_reads_its_instance, "screen",
                 .settings = {.samples = 1, .resolve = VB_RESOLVE_SCREEN}),
        way_test(quads_are_shaded_at_a_temporal_rate, "lists", .settings = {.samples = 1}),
    };
    return run_gpu_tests(tests);
}
