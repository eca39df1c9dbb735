// What cooking relies on that meshoptimizer does, but that its header does not promise.
#include "cook/meshopt.h"
#include "cook/layout.h"
#include "support/test.h"

static void equal_vertices_take_the_first_ones_number(void **state) {
    (void)state;
    const vec3 positions[] = {{9, 0, 0}, {1, 0, 0}, {9, 0, 0}, {5, 0, 0}, {1, 0, 0}};
    const uint32_t in_order[] = {0, 1, 0, 2, 1}, firsts[] = {0, 1, 0, 3, 1};
    uint32_t numbers[VB_COUNT_OF(positions)];
    struct meshopt_Stream stream = {positions, sizeof(vec3), sizeof(vec3)};
    assert_true(vb_meshopt_weld(&stream, 1, VB_COUNT_OF(positions), numbers, NULL));
    assert_memory_equal(numbers, in_order, sizeof numbers);
    assert_true(vb_meshopt_match_positions(*positions, VB_COUNT_OF(positions), numbers, NULL));
    assert_memory_equal(numbers, firsts, sizeof numbers);
}

// Clusters find a triangle's source number by its corners, in their order.
static void growing_clusters_turns_no_triangle(void **state) {
    (void)state;
    const vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {2, 0, 0}};
    const uint32_t triangles[][3] = {{2, 0, 1}, {3, 2, 1}, {1, 4, 3}};
    uint32_t vertices[9], found = 0;
    uint8_t corners[3][3];
    struct meshopt_Meshlet meshlets[3];
    vb_meshopt_meshlets grown = {meshlets, vertices, *corners, 0};
    assert_true(vb_meshopt_grow_clusters(&(vb_meshopt_mesh){*triangles, 3, *positions, 5, sizeof(vec3)}, &grown, NULL));
    assert_int_equal(grown.count, 1);
    for (int i = 0; i < 3; i++) {
        const uint32_t triangle[] = {vertices[corners[i][0]], vertices[corners[i][1]], vertices[corners[i][2]]};
        for (int source = 0; source < 3; source++)
            found |= (uint32_t)(memcmp(triangle, triangles[source], sizeof triangle) == 0) << source;
    }
    assert_int_equal(found, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_vertices_take_the_first_ones_number),
        cmocka_unit_test(growing_clusters_turns_no_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
