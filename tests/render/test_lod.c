// Levels of detail, as pictures show them.
#include "support/clutter.h"
#include "support/routes.h"

static vb_settings lod_settings(void **state, uint32_t width, uint32_t height, float error) {
    vb_settings settings = coverage_settings(state, width, height);
    settings.lod_error = error;
    return settings;
}

// Smooth, with bumps of two sizes, normals, and a seam in its UVs.
static vb_primitive bumpy_primitive(uint32_t rings, uint32_t material) {
    vb_primitive ball = sphere_primitive(rings, material);
    float (*positions)[3] = scratch(ball.vertex_count, sizeof *positions);
    for (size_t v = 0; v < ball.vertex_count; v++) {
        vb_vec3 p = VB_VEC3(ball.positions + v * 3);
        double radius = 1 + 0.12 * sin(5 * p.x) * sin(4 * p.y + 1) + 0.02 * sin(23 * p.z) * sin(19 * p.x + 17 * p.y);
        vb_store3(positions[v], vb_scale(p, radius));
    }
    ball.positions = *positions;
    return ball;
}

// From inside, with levels that follow distance; or from outside, where any level can be chosen, through the near wall
// and with the whole picture within the outline.
static vb_camera facing_a_wall(const vb_primitive *shell, const vb_transform *transform, uint64_t *seed, int view) {
    vb_vec3 center = vb_transform_column(transform, 3);
    if (view % 2)
        return looking(vb_add(center, vb_scale(vb_normalize(random_point(seed, 1)), 5)), center, 8, 0.01);
    vb_vec3 eye = vb_transform_point(transform, point_inside(shell, seed));
    return looking(eye, vb_add(center, random_point(seed, 0.5)), 40 + 10 * view, 1e-5);
}

static void a_closed_mesh_has_no_crack_at_any_error(void **state) {
    enum { VIEWS = 8 };
    static const float errors[] = {0.25f, 0.5f, 1, 2, 4, 8, 16, 1000};
    uint64_t seed = 70;
    vb_scene *scene = new_scene();
    uint32_t material = add_unlit(scene, 1, 1, 1);
    vb_primitive shells[] = {inside_out(bumpy_primitive(100, material)),
                             inside_out(rock_primitive(&seed, 80, 0.005, material))};
    vb_settings settings = with_occlusion(lod_settings(state, 120, 90, errors[0]));
    settings.views = VIEWS;
    vb_renderer *renderer = new_renderer(scene, &settings);
    for (size_t i = 0; i < VB_COUNT_OF(shells); i++) {
        vb_transform transform = random_transform(&seed, (vb_vec3){0}, 2);
        vb_instance instance = add_instance(scene, add_mesh(scene, shells[i]), transform);
        vb_camera cameras[VIEWS];
        for (int view = 0; view < VIEWS; view++)
            cameras[view] = facing_a_wall(&shells[i], &transform, &seed, view);
        double before = INFINITY;
        uint32_t coarser = 0;
        for (size_t e = 0; e < VB_COUNT_OF(errors); e++) {
            settings.lod_error = errors[e];
            configure(renderer, &settings);
            render_views(renderer, cameras, VIEWS);
            for (uint32_t view = 0; view < VIEWS; view++) {
                picture p = read_picture(renderer, view);
                assert_no_hole(&p);
            }
            coarser += counted(renderer, "triangles") < before;
            before = counted(renderer, "triangles");
        }
        assert_true(coarser > VB_COUNT_OF(errors) / 2);
        remove_instance(scene, instance);
    }
}

// ---- Silhouettes

enum { SIDE = 300 };

static bool is_covered(const picture *p, int x, int y) {
    return x >= 0 && y >= 0 && x < SIDE && y < SIDE && ids_at(p, (uint32_t)x, (uint32_t)y)[0] != VB_NONE;
}

// In pixels: how far the outline must have moved, at least, to cover or uncover this one.
static double distance_moved(const picture *exact, int x, int y) {
    const int reach = 20;
    double nearest = reach;
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            if (is_covered(exact, x + dx, y + dy) != is_covered(exact, x, y))
                nearest = fmin(nearest, hypot(dx, dy));
    return nearest - 1; // the outline lies somewhere between that pixel and its neighbour
}

static double silhouette_error(const picture *exact, const picture *simplified) {
    double largest = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (is_covered(exact, x, y) != is_covered(simplified, x, y))
                largest = fmax(largest, distance_moved(exact, x, y));
    return largest;
}

static void the_silhouette_stays_within_the_error(void **state) {
    static const float errors[] = {0.5f, 1, 2, 4, 8, 16};
    static const vb_camera cameras[] = {
        {.eye = {0, 0, 11}},
        {.eye = {20, 9, 20}},
        {.eye = {-1, 2, 9}, .target = {7, 6, 0}, .fov = 120}, // in a corner, where perspective stretches it
        {.eye = {0, 90, 300}, .fov = 2},
        {.eye = {5, 1, -9}, .ortho_height = 10},
    };
    uint64_t seed = 71;
    vb_scene *scene = new_scene();
    vb_primitive ball = bumpy_primitive(100, add_unlit(scene, 1, 1, 1));
    ball.normals = ball.uvs[0] = NULL; // so that shape alone holds the simplifier back
    add_instance(scene, add_mesh(scene, ball), random_transform(&seed, (vb_vec3){0}, 2.5));
    vb_settings settings = lod_settings(state, SIDE, SIDE, 0);
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture exact[VB_COUNT_OF(cameras)];
    for (size_t i = 0; i < VB_COUNT_OF(cameras); i++)
        exact[i] = render(renderer, &cameras[i]);

    for (size_t e = 0; e < VB_COUNT_OF(errors); e++) {
        settings.lod_error = errors[e];
        configure(renderer, &settings);
        double largest = 0;
        for (size_t i = 0; i < VB_COUNT_OF(cameras); i++) {
            picture simplified = render(renderer, &cameras[i]);
            assert_true(count_different(&exact[i], &simplified, VB_OUTPUT_IDS) > 0);
            largest = fmax(largest, silhouette_error(&exact[i], &simplified));
        }
        print_message("asked for %g pixels, measured %.2f\n", errors[e], largest);
        assert_true(largest <= errors[e]);
    }
}

// ---- Far away

static void a_distant_instance_costs_almost_nothing(void **state) {
    enum { COUNT = 400 };
    uint64_t seed = 72;
    vb_scene *scene = new_scene();
    vb_primitive ball = bumpy_primitive(100, add_unlit(scene, 1, 1, 1));
    uint32_t mesh = add_mesh(scene, ball);
    for (int i = 0; i < COUNT; i++)
        add_instance(scene, mesh, random_transform(&seed, random_point(&seed, 40), 1));
    vb_settings settings = lod_settings(state, 200, 200, 1);
    vb_renderer *renderer = new_renderer(scene, &settings);
    picture p = render(renderer, &(vb_camera){.eye = {0, 0, 160}});
    assert_true(counted(renderer, "clusters_in_view") < 4 * COUNT);
    assert_true(counted(renderer, "triangles") < COUNT * (ball.triangle_count / 200.0));

    // A simplified triangle goes by the number of a source triangle.
    uint32_t covered = 0;
    for (uint32_t i = 0; i < p.width * p.height; i++) {
        const uint32_t *ids = ids_at(&p, i % p.width, i / p.width);
        assert_true((ids[1] & ~VB_FRONT_FACE) < ball.triangle_count);
        covered += ids[0] != VB_NONE;
    }
    assert_true(covered > 4 * COUNT);
}

static double coverage(const picture *p) {
    double sum = 0;
    for (uint32_t y = 0; y < p->height; y++)
        for (uint32_t x = 0; x < p->width; x++)
            sum += bytes_at(p, VB_OUTPUT_COLOR, x, y)[3] / 255.0;
    return sum;
}

// Each leaf is smaller than the error, so a simplifier that went by distance alone would drop them all.
static void foliage_does_not_thin_with_distance(void **state) {
    uint64_t seed = 73;
    vb_scene *scene = new_scene();
    vb_material leaf = vb_material_default();
    leaf.unlit = leaf.two_sided = true;
    add_instance(scene, add_mesh(scene, soup_primitive(&seed, 6000, 1, 0.03, add_material(scene, &leaf))), VB_IDENTITY);
    vb_settings exact = lod_settings(state, 100, 100, 0), simplified = lod_settings(state, 100, 100, 1);
    vb_renderer *renderers[] = {new_renderer(scene, &exact), new_renderer(scene, &simplified)};
    for (int distance = 4; distance <= 16; distance *= 2) {
        vb_camera camera = around_clutter(30, distance);
        picture whole = render(renderers[0], &camera), thinned = render(renderers[1], &camera);
        assert_true(coverage(&whole) > 20 && fabs(coverage(&thinned) / coverage(&whole) - 1) < 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(a_closed_mesh_has_no_crack_at_any_error, 4), on_hybrid(a_closed_mesh_has_no_crack_at_any_error, 1),
        on_compute(the_silhouette_stays_within_the_error, 1),   on_compute(a_distant_instance_costs_almost_nothing, 1),
        on_compute(foliage_does_not_thin_with_distance, 4),
    };
    return run_gpu_tests(tests);
}
