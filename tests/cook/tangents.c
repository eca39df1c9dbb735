// Generated tangents, by glTF's rule: the bitangent, cross(normal, tangent) * w, points up the image.
#include "cook/invariants.h"

typedef struct {
    vb_vec3 normal, tangent, bitangent;
} frame;

// `middle` is that of the corner's triangle.
typedef void frame_check(frame found, vb_vec3 position, vb_vec3 middle);

// Returns the number of vertices.
static uint32_t check_frames(const vb_primitive *primitive, uint32_t uv_set, frame_check *check) {
    vb_cooked cooked = cook_checked(primitive, uv_set, false);
    assert_true((cooked.attribute_mask & ATTRIBUTE_NORMAL) && (cooked.attribute_mask & ATTRIBUTE_TANGENT));
    for (const Cluster *cluster = cooked.clusters; cluster < cooked.clusters + cooked.cluster_count; cluster++) {
        for (uint32_t triangle = 0; triangle < triangles_in(cluster); triangle++) {
            vb_vec3 sum = {0};
            for (int corner = 0; corner < 3; corner++)
                sum = vb_add(sum, VB_VEC3(corner_of(&cooked, cluster, triangle, corner)->position));
            for (int corner = 0; corner < 3; corner++) {
                const ClusterVertex *vertex = corner_of(&cooked, cluster, triangle, corner);
                const uint32_t *words = attributes_of(&cooked, vertex);
                frame found = {.normal = decode_direction(words[0]), .tangent = decode_direction(words[1])};
                found.bitangent = vb_scale(vb_cross(found.normal, found.tangent), words[1] & 1 ? -1 : 1);
                assert_true(fabs(vb_dot(found.normal, found.tangent)) < 1e-3);
                check(found, VB_VEC3(vertex->position), vb_scale(sum, 1.0 / 3));
            }
        }
    }
    uint32_t vertex_count = cooked.attribute_count;
    vb_cooked_free(&cooked);
    return vertex_count;
}

static void is_upright(frame found, vb_vec3 position, vb_vec3 middle) {
    (void)position, (void)middle;
    assert_true(found.normal.z > 0.9999 && found.tangent.x > 0.9999 && found.bitangent.y > 0.9999);
}

static void an_upright_image_gives_the_axes(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sheet(&mesh, 4);
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    assert_int_equal(check_frames(&primitive, 0, is_upright), 25);
    primitive.uvs[1] = primitive.uvs[0];
    primitive.uvs[0] = primitive.positions;
    primitive.normals = NULL;
    assert_int_equal(check_frames(&primitive, 1, is_upright), 25);
    free_mesh(&mesh);
}

static void is_mirrored_on_the_left(frame found, vb_vec3 position, vb_vec3 middle) {
    (void)position;
    assert_true(found.tangent.x * (middle.x < 0.5 ? -1 : 1) > 0.9999 && found.bitangent.y > 0.9999);
}

static void vertices_split_at_a_mirror(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sheet(&mesh, 4);
    for (size_t i = 0; i < mesh.uvs.count; i += 2)
        mesh.uvs.items[i] = fabsf(mesh.uvs.items[i] - 0.5f);
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    assert_int_equal(check_frames(&primitive, 0, is_mirrored_on_the_left), 30);
    free_mesh(&mesh);
}

static void follows_the_globe(frame found, vb_vec3 position, vb_vec3 middle) {
    (void)middle;
    if (fabs(position.y) < 0.95)
        assert_true(vb_dot(found.tangent, vb_normalize((vb_vec3){-position.z, 0, position.x})) > 0.99 &&
                    found.bitangent.y > 0);
}

static void a_sphere_has_smooth_tangents(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sphere(&mesh, (sphere_shape){.radius = 1, .rows = 48});
    for (uint32_t normals = 0; normals <= ATTRIBUTE_NORMAL; normals++) {
        vb_primitive primitive = primitive_of(&mesh, normals | ATTRIBUTE_UV0);
        assert_true((check_frames(&primitive, 0, follows_the_globe) <= primitive.vertex_count) == (normals != 0));
    }
    free_mesh(&mesh);
}

// At the origin a right angle votes for +X, and half of one for +Y.
static void is_weighted_by_angle(frame found, vb_vec3 position, vb_vec3 middle) {
    (void)middle;
    if (vb_length(position) == 0)
        assert_true(vb_dot(found.tangent, vb_normalize((vb_vec3){2, 1, 0})) > 0.9999);
}

static void corners_vote_by_angle(void **state) {
    (void)state;
    test_mesh mesh = {0};
    const double corners[][4] = {{0, 0, 0, 0}, {1, 0, 1, 0},   {0, 1, 0, -1},
                                 {0, 0, 0, 0}, {-9, 0, 0, -9}, {-9, -9, -9, -9}};
    for (size_t i = 0; i < VB_COUNT_OF(corners); i++)
        add_vertex(&mesh, (vb_vec3){corners[i][0], corners[i][1], 0}, (vb_vec3){0, 0, 1}, corners[i][2], corners[i][3]);
    add_triangle(&mesh, 0, 1, 2);
    add_triangle(&mesh, 3, 4, 5);
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    assert_int_equal(check_frames(&primitive, 0, is_weighted_by_angle), 5);
    free_mesh(&mesh);
}

static void faces_forward(frame found, vb_vec3 position, vb_vec3 middle) {
    (void)position, (void)middle;
    assert_true(found.normal.z > 0.9999);
}

static void useless_uvs_and_normals_still_give_a_frame(void **state) {
    (void)state;
    test_mesh mesh = {0};
    add_sheet(&mesh, 2);
    memset(mesh.uvs.items, 0, mesh.uvs.count * sizeof(float));
    memset(mesh.normals.items, 0, mesh.normals.count * sizeof(float));
    vb_primitive primitive = primitive_of(&mesh, ATTRIBUTE_NORMAL | ATTRIBUTE_UV0);
    for (uint32_t uv_set = 0; uv_set < 2; uv_set++)
        assert_int_equal(check_frames(&primitive, uv_set, faces_forward), 9);
    free_mesh(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upright_image_gives_the_axes),
        cmocka_unit_test(vertices_split_at_a_mirror),
        cmocka_unit_test(a_sphere_has_smooth_tangents),
        cmocka_unit_test(corners_vote_by_angle),
        cmocka_unit_test(useless_uvs_and_normals_still_give_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
