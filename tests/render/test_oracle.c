// Every output against rays cast on the CPU, on every route.
#include "support/clutter.h"
#include "support/oracle.h"
#include "support/routes.h"

enum { WIDTH = 99, HEIGHT = 70, PIXELS = WIDTH * HEIGHT };

static vb_primitive with_every_attribute(vb_primitive primitive, uint64_t *seed, float handedness) {
    uint32_t count = primitive.vertex_count;
    float (*normals)[3] = scratch(count, sizeof *normals), (*tangents)[4] = scratch(count, sizeof *tangents);
    float *second_uvs = scratch(count, sizeof(float[2])), *colors = scratch(count, sizeof(float[4]));
    for (size_t v = 0; v < count; v++) {
        vb_vec3 normal = vb_normalize(vb_add(VB_VEC3(primitive.normals + v * 3), random_point(seed, 0.2)));
        vb_store3(normals[v], normal);
        vb_store3(tangents[v], vb_normalize(vb_cross(vb_add((vb_vec3){0, 1, 0}, random_point(seed, 0.2)), normal)));
        tangents[v][3] = handedness;
        for (size_t i = 0; i < 2; i++)
            second_uvs[v * 2 + i] = (float)random_between(seed, -0.4, 0.4);
        for (size_t i = 0; i < 4; i++)
            colors[v * 4 + i] = (float)random_between(seed, 0.5, 1);
    }
    primitive.normals = *normals;
    primitive.tangents = *tangents;
    primitive.uvs[1] = second_uvs;
    primitive.colors = colors;
    return primitive;
}

// Each vertex attribute shows in some target of the G-buffer.
static vb_material revealing(vb_scene *scene, uint64_t *seed) {
    static const uint8_t grey[] = {120, 120, 120, 120}, white[] = {255, 255, 255, 255};
    vb_material material = vb_material_default();
    vb_store3(material.emissive, ((vb_vec3){1, 1, 1}));
    for (vb_texture_slot slot = 0; slot <= VB_TEXTURE_EMISSIVE; slot++)
        material.textures[slot] = slot == VB_TEXTURE_NORMAL ? random_texture(scene, seed, (uint8_t[]){60, 60, 220, 255},
                                                                             (uint8_t[]){196, 196, 255, 255})
                                                            : random_texture(scene, seed, grey, white);
    material.textures[VB_TEXTURE_EMISSIVE].uv_set = material.textures[VB_TEXTURE_OCCLUSION].uv_set = 1;
    return material;
}

// A mesh of several primitives, after one that is never drawn, so that no offset into an arena is zero. Its instances
// are mirrored, stretched and sheared, over a floor that runs behind every camera.
static vb_scene *make_scene(void) {
    uint64_t seed = 2;
    vb_scene *scene = new_scene();
    vb_material rich = revealing(scene, &seed), plain = matte(0.7f, 0.5f, 0.3f);
    uint32_t one_sided = add_material(scene, &rich), stone = add_material(scene, &plain);
    rich.two_sided = plain.two_sided = true;
    uint32_t two_sided = add_material(scene, &rich), shards = add_material(scene, &plain);
    rich.alpha_mode = VB_ALPHA_MASK;
    uint32_t masked = add_material(scene, &rich);

    add_mesh(scene, sphere_primitive(9, stone));
    vb_primitive parts[] = {soup_primitive(&seed, 6, 1.5, 0.7, shards), rock_primitive(&seed, 3, 0.3, stone),
                            with_every_attribute(sphere_primitive(10, one_sided), &seed, 1)};
    uint32_t meshes[] = {vb_scene_add_mesh(scene, &(vb_mesh){"parts", parts, VB_COUNT_OF(parts)}, NULL),
                         add_mesh(scene, with_every_attribute(quad_primitive(two_sided), &seed, -1)),
                         add_mesh(scene, with_every_attribute(sphere_primitive(4, masked), &seed, -1)),
                         add_mesh(scene, with_every_attribute(quad_primitive(one_sided), &seed, 1)),
                         add_mesh(scene, sphere_primitive(6, stone))};
    for (size_t i = 0; i < 30; i++) {
        vb_transform transform = random_transform(&seed, random_point(&seed, 3.5), 0.9);
        transform.m[0][1] += i % 3 ? 0 : 0.6;
        add_instance(scene, meshes[i % VB_COUNT_OF(meshes)], transform);
    }
    add_instance(scene, meshes[3], spanning((vb_vec3){0, -3, 0}, (vb_vec3){20, 0, 0}, (vb_vec3){0, 0, -20}));
    return scene;
}

static void check_cameras(void **state, uint32_t outputs) {
    static const vb_camera cameras[] = {
        {.eye = {1, 2, 11}, .near_plane = 0.01},
        {.eye = {-7, -2.7, -4}, .target = {0, -1, 0}, .fov = 100, .near_plane = 0.001}, // w from 0.3 to 30
        {.eye = {0.5, 0.3, 0}, .target = {3, -1, 2}, .fov = 120, .near_plane = 0.01},   // among the meshes
        {.eye = {6, 1, 5}, .near_plane = 6, .far_plane = 10},                           // both planes cut them
        {.eye = {3, 2, -9}, .ortho_height = 9, .near_plane = 0.01},
        {.eye = {-2, 1, 3}, .ortho_height = 7, .near_plane = 2, .far_plane = 6},
    };
    vb_scene *scene = make_scene();
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, outputs);
    vb_renderer *renderer = new_renderer(scene, &settings);
    for (size_t i = 0; i < VB_COUNT_OF(cameras); i++) {
        picture p = render(renderer, &cameras[i]);
        oracle_counts counts = assert_matches_oracle(&p, scene, &cameras[i], settings.samples);
        assert_true(counts.background > PIXELS / 50 && counts.front > PIXELS / 10 && counts.back > PIXELS / 100);
        assert_true(counts.borderline < PIXELS / 25 && counts.well_shaped > PIXELS / 10);
    }
}

static void every_output_matches_the_oracle(void **state) {
    check_cameras(state, GEOMETRY_OUTPUTS | GBUFFER_OUTPUTS);
}

static void geometry_matches_the_oracle_when_nothing_is_shaded(void **state) {
    check_cameras(state, GEOMETRY_OUTPUTS);
}

// Squashed flat, a quad is still a quad; squashed to a line or a point, it is nothing.
static void an_instance_may_have_no_volume(void **state) {
    vb_scene *scene = new_scene();
    uint32_t quad = add_mesh(scene, quad_primitive(VB_NONE));
    add_instance(scene, quad, (vb_transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0.5, 0, 0, 0}}});
    add_instance(scene, quad, (vb_transform){{{1, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 1}}});
    add_instance(scene, quad, placed((vb_vec3){0, 0, 1}, 0));
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, GEOMETRY_OUTPUTS);
    vb_camera camera = {.eye = {0.3, 0.2, 4}, .near_plane = 0.1};
    picture p = render_once(scene, &settings, &camera);
    assert_true(assert_matches_oracle(&p, scene, &camera, settings.samples).front > PIXELS / 10);
    for (uint32_t i = 0; i < PIXELS; i++)
        assert_true(ids_at(&p, i % WIDTH, i / WIDTH)[0] == 0 || ids_at(&p, i % WIDTH, i / WIDTH)[0] == VB_NONE);
}

// A cone that was tested in the world would be bent by these scales, and cull clusters that can be seen.
static void no_stretch_makes_culling_lose_a_triangle(void **state) {
    uint64_t seed = 3;
    vb_scene *scene = new_scene();
    uint32_t ball = add_mesh(scene, sphere_primitive(40, VB_NONE));
    for (int i = 0; i < 6; i++) {
        vb_transform turn = random_transform(&seed, random_point(&seed, 2), 1);
        vb_transform stretch = {{{i % 2 ? 2 : 0.05, 0, 0, 0}, {0, 0.1, 0, 0}, {0, 0, 2, 0}}};
        add_instance(scene, ball, vb_transform_multiply(&turn, &stretch));
    }
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(IDS));
    vb_renderer *renderer = new_renderer(scene, &settings);
    for (int i = 0; i < 6; i++) {
        vb_camera camera = around_clutter(67 * i, 5);
        camera.ortho_height = i % 3 ? 0 : 6;
        picture p = render(renderer, &camera);
        assert_true(assert_matches_oracle(&p, scene, &camera, settings.samples).front > PIXELS / 50);
    }
}

// From a micrometre to the size of a planet, in whatever unit.
static void the_size_of_a_scene_does_not_matter(void **state) {
    static const double sizes[] = {1e-6, 1e7};
    for (size_t i = 0; i < VB_COUNT_OF(sizes); i++) {
        uint64_t seed = 4;
        double size = sizes[i];
        vb_scene *scene = new_scene();
        uint32_t rock = add_mesh(scene, rock_primitive(&seed, 5, 0.2, add_unlit(scene, 1, 1, 1)));
        for (int k = 0; k < 8; k++)
            add_instance(scene, rock, random_transform(&seed, random_point(&seed, 2 * size), size));
        vb_settings settings = route_settings(state, WIDTH, HEIGHT, GEOMETRY_OUTPUTS);
        vb_camera camera = around_clutter(10, 7 * size);
        camera.near_plane = size / 100;
        picture p = render_once(scene, &settings, &camera);
        assert_true(assert_matches_oracle(&p, scene, &camera, settings.samples).front > PIXELS / 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_every_route(every_output_matches_the_oracle),
        on_compute(geometry_matches_the_oracle_when_nothing_is_shaded, 1),
        on_forward(geometry_matches_the_oracle_when_nothing_is_shaded, 1),
        on_routes(an_instance_may_have_no_volume, 1),
        on_compute(no_stretch_makes_culling_lose_a_triangle, 1),
        on_routes(the_size_of_a_scene_does_not_matter, 1),
    };
    return run_gpu_tests(tests);
}
