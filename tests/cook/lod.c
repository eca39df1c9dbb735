// The LOD graph: no cracks, honest errors, and long chains for the meshes that simplifiers find hard.
#include "cook/cuts.h"

enum { TEXTURED = ATTRIBUTE_NORMAL | ATTRIBUTE_UV0 };

// Frees the mesh.
static vb_cooked cook_mesh(test_mesh *mesh, uint32_t attributes) {
    vb_primitive primitive = primitive_of(mesh, attributes);
    vb_cooked cooked = cook_checked(&primitive, VB_NONE, true);
    free_mesh(mesh);
    return cooked;
}

static size_t triangles_at(const vb_cooked *cooked, float error) {
    soup drawn = cut_at_error(cooked, error);
    free(drawn.items);
    return drawn.count;
}

static void assert_full_chain(const vb_cooked *cooked) {
    assert_true(triangles_at(cooked, LOD_NEVER / 2) <= 12);
    assert_true(cooked->triangle_count < 2.1 * (double)triangles_at(cooked, 0));
}

// A crack, an overlap or a missing piece would each leave an edge without its twin.
static void assert_no_cracks(const vb_cooked *cooked) {
    uint64_t seed = 3;
    for (int trial = 0; trial < 40; trial++) {
        float eye[3];
        for (int axis = 0; axis < 3; axis++)
            eye[axis] = cooked->whole.center[axis] + cooked->whole.radius * (float)random_between(&seed, -2, 2);
        soup drawn = cut_for_eye(cooked, VB_VEC3(eye), (float)pow(10, random_between(&seed, -3.5, 0)));
        assert_true(is_watertight(&drawn));
        drawn.count--;
        const vb_vec3 *dropped = drawn.items[drawn.count].corners;
        if (vb_length(vb_cross(vb_sub(dropped[1], dropped[0]), vb_sub(dropped[2], dropped[0]))) > 0)
            assert_false(is_watertight(&drawn));
        free(drawn.items);
    }
}

static void check_closed(test_mesh *mesh, uint32_t attributes, double least_tightness) {
    vb_cooked cooked = cook_mesh(mesh, attributes);
    assert_full_chain(&cooked);
    assert_no_cracks(&cooked);
    assert_true(check_errors(&cooked) > least_tightness);
    vb_cooked_free(&cooked);
}

static void spheres_without_and_with_seams(void **state) {
    (void)state;
    const sphere_shape shapes[] = {{.radius = 1, .rows = 32},
                                   {.center = {900, -40, 7}, .radius = 2, .bumps = 0.08, .rows = 48},
                                   {.radius = 1e-3, .noise = 0.02, .rows = 32}};
    for (size_t i = 0; i < VB_COUNT_OF(shapes); i++) {
        test_mesh mesh = {0};
        add_sphere(&mesh, shapes[i]);
        check_closed(&mesh, ATTRIBUTE_NORMAL, 0.7);
        // A sliding texture adds error that distance does not show.
        add_sphere(&mesh, shapes[i]);
        check_closed(&mesh, TEXTURED, 0.6);
    }
}

static void small_meshes(void **state) {
    (void)state;
    for (uint32_t rows = 5; rows < 24; rows += 6) {
        test_mesh mesh = {0};
        add_sphere(&mesh, (sphere_shape){.radius = 1, .bumps = 0.05, .rows = rows});
        check_closed(&mesh, ATTRIBUTE_NORMAL, 0.75);
    }
}

static void flat_shaded_cad(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_flange(&mesh, (vb_vec3){0}, 160);
    flatten(&mesh);
    check_closed(&mesh, ATTRIBUTE_NORMAL, 0.75);
}

static void a_uv_island_for_each_triangle(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sphere(&mesh, (sphere_shape){.radius = 1, .rows = 32});
    flatten(&mesh);
    for (size_t i = 0; i < mesh.uvs.count; i++)
        mesh.uvs.items[i] += (float)(i - i % 6);
    check_closed(&mesh, TEXTURED, 0.1);
}

static void many_small_parts(void **state) {
    (void)state;
    test_mesh mesh = {0};
    for (int x = 0; x < 8; x++)
        for (int z = 0; z < 8; z++)
            add_sphere(&mesh, (sphere_shape){.center = {x, 0, z}, .radius = 0.3, .rows = 5});
    check_closed(&mesh, TEXTURED, 0.2);
}

static void chunks_join_without_cracks_in_little_memory(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sphere(&mesh, (sphere_shape){.radius = 1, .bumps = 0.03, .rows = 100});
    vb_cooked cooked = cook_mesh(&mesh, TEXTURED);
    assert_full_chain(&cooked);
    assert_no_cracks(&cooked);
    size_t bytes = cooked.cluster_count * (sizeof(Cluster) + sizeof(Bounds)) + cooked.node_count * sizeof(Bounds) +
                   cooked.vertex_count * sizeof(ClusterVertex) +
                   (cooked.triangle_count + cooked.attribute_count * cooked.attribute_stride) * sizeof(uint32_t);
    assert_true(bytes <= 40 * triangles_at(&cooked, 0));
    // Three pixels wide, with an error of one.
    assert_true(triangles_at(&cooked, 2.0f / 3) <= 32);
    vb_cooked_free(&cooked);
}

static void an_open_flat_shaded_terrain(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sheet(&mesh, 40);
    for (float *p = mesh.positions.items; p < mesh.positions.items + mesh.positions.count; p += 3)
        p[2] = 0.05f * sinf(9 * p[0] + 4 * p[1]) * cosf(7 * p[1]);
    flatten(&mesh);
    vb_cooked cooked = cook_mesh(&mesh, ATTRIBUTE_NORMAL);
    assert_full_chain(&cooked);
    assert_true(check_errors(&cooked) > 0.4);
    vb_cooked_free(&cooked);
}

static void a_plane_is_free_to_simplify_but_exact_at_zero(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sheet(&mesh, 48);
    vb_cooked cooked = cook_mesh(&mesh, TEXTURED);
    assert_true(triangles_at(&cooked, 0.005f) <= 12);
    assert_int_equal(triangles_at(&cooked, 0), 2 * 48 * 48);
    vb_cooked_free(&cooked);
}

static double warped_u(vb_vec3 position) {
    return position.x + 0.03 * sin(8 * position.y) * sin(6 * position.x);
}

// Unlike distance, this is estimated: a few triangles may pass the error, but not by much.
static void a_sliding_texture_is_an_error(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sheet(&mesh, 48);
    for (size_t i = 0; i < mesh.uvs.count / 2; i++)
        mesh.uvs.items[i * 2] = (float)warped_u(VB_VEC3(mesh.positions.items + i * 3));
    vb_cooked cooked = cook_mesh(&mesh, ATTRIBUTE_UV0);
    assert_full_chain(&cooked);
    int beyond = 0;
    for (uint32_t i = cooked.levels[0].end_cluster; i < cooked.cluster_count; i++) {
        for (uint32_t index = 0; index < triangles_in(&cooked.clusters[i]); index++) {
            vb_vec3 middle = {0};
            double u = 0;
            for (int corner = 0; corner < 3; corner++) {
                const ClusterVertex *vertex = corner_of(&cooked, &cooked.clusters[i], index, corner);
                middle = vb_add(middle, vb_scale(VB_VEC3(vertex->position), 1.0 / 3));
                u += *(const float *)attributes_of(&cooked, vertex) / 3.0;
            }
            double slide = fabs(u - warped_u(middle)) / cooked.cluster_bounds[i].self.error;
            assert_true(slide < 2);
            beyond += slide > 1;
        }
    }
    assert_true(beyond < 2 * 48 * 48 / 100);
    vb_cooked_free(&cooked);
}

static double painted_area(const vb_cooked *cooked, float error) {
    double sum = 0;
    for (uint32_t i = 0; i < cooked->cluster_count; i++) {
        bool drawn = cooked->cluster_bounds[i].self.error <= error && cooked->cluster_bounds[i].parent.error > error;
        for (uint32_t index = 0; drawn && index < triangles_in(&cooked->clusters[i]); index++) {
            triangle each;
            double red = 0;
            for (int corner = 0; corner < 3; corner++) {
                const ClusterVertex *vertex = corner_of(cooked, &cooked->clusters[i], index, corner);
                each.corners[corner] = VB_VEC3(vertex->position);
                red += (attributes_of(cooked, vertex)[0] & 0xFFFF) / 65535.0 / 3;
            }
            sum += red * area_of(&(soup){&each, 1, 1});
        }
    }
    return sum;
}

static void a_disc_of_vertex_colour_keeps_its_outline(void **state) {
    (void)state;
    enum { SIDE = 24 };
    const double radius = 0.3;
    test_mesh mesh = {0};
    add_sheet(&mesh, SIDE);
    flatten(&mesh);
    static float colors[SIDE * SIDE * 6][4];
    for (size_t i = 0; i < VB_COUNT_OF(colors); i++) {
        const float *first = mesh.positions.items + i / 6 * 6 * 3;
        colors[i][0] = hypot(first[0] - 0.5, first[1] - 0.5) < radius ? 1 : 0;
    }
    vb_primitive primitive = primitive_of(&mesh, 0);
    primitive.colors = *colors;
    vb_cooked cooked = cook_checked(&primitive, VB_NONE, true);
    assert_full_chain(&cooked);
    for (uint32_t i = 0; i < cooked.cluster_count; i++) {
        float error = cooked.cluster_bounds[i].self.error;
        assert_true(fabs(painted_area(&cooked, error) - painted_area(&cooked, 0)) <= 2 * VB_PI * radius * error);
    }
    vb_cooked_free(&cooked);
    free_mesh(&mesh);
}

// Clusters of one group are not stored together, but they share their bound.
static int groups_at(const vb_cooked *cooked, float error) {
    int count = 0;
    for (const Bounds *bounds = cooked->cluster_bounds; bounds < cooked->cluster_bounds + cooked->cluster_count;
         bounds++) {
        const Bounds *first = cooked->cluster_bounds;
        while (first->self.error != bounds->self.error)
            first++;
        count +=
            first == bounds && bounds->self.error > 0 && bounds->self.error <= error && bounds->parent.error > error;
    }
    return count;
}

// A card covers half its area on average. Each group may uncover a square as wide as the error, and a card a level.
static void foliage_does_not_thin_out(void **state) {
    (void)state;
    const uint32_t cards = 1200;
    const double size = 0.08, cover = size * size / 2;
    test_mesh mesh = {0};
    add_cards(&mesh, cards, size);
    vb_cooked cooked = cook_mesh(&mesh, TEXTURED);
    assert_full_chain(&cooked);
    for (uint32_t i = cooked.levels[0].end_cluster; i < cooked.cluster_count; i++) {
        float error = cooked.cluster_bounds[i].self.error;
        soup drawn = cut_at_error(&cooked, error);
        double lost = cards * cover - area_of(&drawn) / 2;
        assert_true(lost <= groups_at(&cooked, error) * (error * error + 2 * cover * cooked.level_count));
        free(drawn.items);
    }
    vb_cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_without_and_with_seams),
        cmocka_unit_test(small_meshes),
        cmocka_unit_test(flat_shaded_cad),
        cmocka_unit_test(a_uv_island_for_each_triangle),
        cmocka_unit_test(many_small_parts),
        cmocka_unit_test(chunks_join_without_cracks_in_little_memory),
        cmocka_unit_test(an_open_flat_shaded_terrain),
        cmocka_unit_test(a_plane_is_free_to_simplify_but_exact_at_zero),
        cmocka_unit_test(a_sliding_texture_is_an_error),
        cmocka_unit_test(a_disc_of_vertex_colour_keeps_its_outline),
        cmocka_unit_test(foliage_does_not_thin_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
