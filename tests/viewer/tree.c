// The tree of a scene, and its branches.
#include "base/scratch.h"

#include "viewer/branch.h"
#include "viewer/guest.h"

#include <math.h>

// The children come before their parents, and "wheel" is a triangle of side 1.
static const char CART[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [3, 4]}], \"nodes\": ["
    "{\"name\": \"left\", \"mesh\": 0}, {\"mesh\": 0, \"translation\": [2, 0, 0]},"
    "{\"name\": \"axle\", \"children\": [0, 1]}, {\"name\": \"cart\", \"children\": [2], \"translation\": [0, 5, 0]},"
    "{\"name\": \"marker\", \"translation\": [7, 8, 9]}],"
    "\"meshes\": [{\"name\": \"wheel\", \"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\","
    "\"min\": [0, 0, 0], \"max\": [1, 1, 0]}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
    "\"buffers\": [{\"byteLength\": 36, \"uri\": \"data:application/octet-stream;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";

static vb_error error;
static vb_scene *scene;
static vb_tree tree;

static vb_scene *load(const char *path) {
    vb_scene *loaded = vb_scene_load(path, NULL, &error);
    assert_succeeds(loaded, error);
    return loaded;
}

static int open_cart(void **state) {
    (void)state;
    write_text("cart.gltf", CART);
    scene = load("cart.gltf");
    assert_succeeds(vb_tree_add_file(&tree, scene, VB_NONE, "cart.gltf", &error), error);
    return 0;
}

static int close_scene(void **state) {
    (void)state;
    vb_tree_free(&tree);
    vb_scene_destroy(scene);
    scene = NULL;
    return 0;
}

// A dot for each level.
static const char *listing(void) {
    static char text[1024];
    size_t length = 0;
    vb_tree_list(&tree, scene);
    for (uint32_t i = 0; i < tree.listed_count; i++) {
        char name[VB_TREE_TEXT_BYTES];
        vb_tree_name(&tree, scene, tree.listed[i], name);
        length += (size_t)snprintf(text + length, sizeof text - length, "%.*s%s;", (int)tree.rows[tree.listed[i]].depth,
                                   "........", name);
    }
    return text;
}

static void rows_follow_the_nodes_and_their_folds(void **state) {
    (void)state;
    assert_string_equal(listing(), "cart.gltf;.cart;.marker;");
    assert_int_equal(vb_tree_reveal(&tree, scene, 4), 4);
    assert_non_null(strstr(listing(), "cart.gltf;.cart;..axle;...left;...wheel "));
    assert_int_equal(vb_tree_find(&tree, tree.rows[4].instance, 0), 4);
    assert_int_equal(vb_tree_find(&tree, (vb_instance){9, 1}, 0), VB_NONE);
}

static void a_filter_looks_inside_folds_and_gives_way_to_a_click(void **state) {
    (void)state;
    snprintf(tree.filter, sizeof tree.filter, "LE");
    assert_string_equal(listing(), "..axle;...left;");
    assert_int_equal(vb_tree_reveal(&tree, scene, 3), 1);
    assert_int_equal(vb_tree_reveal(&tree, scene, 5), 5);
    assert_string_equal(tree.filter, "");
}

static void assert_bounds(uint32_t row, const double expected[6]) {
    double box[6];
    vb_branch_bounds(scene, &tree.rows[row], box, box + 3);
    for (int i = 0; i < 6; i++)
        assert_true(fabs(box[i] - expected[i]) < 1e-6);
}

static void a_branch_has_bounds_and_can_be_hidden(void **state) {
    (void)state;
    assert_bounds(1, (double[]){0, 5, 0, 3, 6, 0});
    assert_bounds(5, (double[]){7, 8, 9, 7, 8, 9});
    assert_succeeds(vb_branch_set(scene, &tree.rows[3], VB_TRAIT_VISIBLE, false, &error), error);
    assert_true(vb_branch_has(scene, &tree.rows[1], VB_TRAIT_VISIBLE));
    assert_succeeds(vb_branch_set(scene, &tree.rows[2], VB_TRAIT_VISIBLE, false, &error), error);
    assert_false(vb_branch_has(scene, &tree.rows[0], VB_TRAIT_VISIBLE));
    assert_true(vb_branch_has(scene, &tree.rows[0], VB_TRAIT_CASTS_SHADOW));
}

static vb_guest add_cart(void) {
    vb_guest guest;
    vb_spot spot = {.on_surface = true, .view_height = 10};
    assert_succeeds(vb_guest_add(&guest, scene, load("cart.gltf"), &spot, &error) &&
                        vb_tree_add_file(&tree, scene, guest.placement, "guest", &error),
                    error);
    return guest;
}

static void a_guest_stands_up_in_the_scenes_own_way(void **state) {
    (void)state;
    assert_succeeds(vb_scene_set_up(scene, (double[]){0, 0, 1}, &error), error);
    add_cart();
    assert_bounds(6, (double[]){-1.5, 0, 0, 1.5, 0, 1});
    assert_succeeds(vb_scene_set_up(scene, (double[]){0, -1, 0}, &error), error);
    add_cart();
    assert_bounds(12, (double[]){-1.5, -1, 0, 1.5, 0, 0});
}

static void draws_are_found_past_those_of_a_removed_file(void **state) {
    (void)state;
    vb_guest first = add_cart();
    add_cart();
    assert_succeeds(vb_guest_remove(&first, scene, &error), error);
    vb_tree_remove_file(&tree, 6);
    assert_string_equal(listing(), "cart.gltf;.cart;.marker;guest;.cart;.marker;");
    assert_int_equal(vb_tree_file_of(&tree, 11), 6);
    vb_draw_set draws;
    assert_succeeds(vb_branch_draws(scene, &tree.rows[6], &draws, &error), error);
    assert_int_equal(draws.words[0], 0x30);
    free(draws.words);
}

static void each_part_of_a_mesh_has_a_row(void **state) {
    (void)state;
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 4};
    scene = vb_scene_create(&error);
    vb_material paint = vb_material_default();
    paint.name = "paint";
    uint32_t painted = vb_scene_add_material(scene, &paint, &error);
    vb_primitive parts[] = {{4, 1, positions, .indices = (uint32_t[]){0, 1, 2}, .material = VB_NONE},
                            {4, 1, positions, .indices = (uint32_t[]){0, 1, 3}, .material = painted}};
    vb_instance_desc desc = {"door", .mesh = vb_scene_add_mesh(scene, &(vb_mesh){"", parts, 2}, &error)};
    vb_instance door;
    assert_succeeds(vb_scene_add_instance(scene, &desc, &door, &error) &&
                        vb_tree_add_file(&tree, scene, VB_NONE, "house", &error),
                    error);
    assert_non_null(strstr(listing(), "house;.door;..part 0"));
    assert_non_null(strstr(listing(), ";..part 1: paint;"));
    assert_int_equal(vb_tree_find(&tree, door, 1), 3);
    assert_int_equal(vb_branch_material(scene, &tree.rows[3]), painted);
    assert_bounds(1, (double[]){0, 0, 0, 1, 1, 4});
    assert_bounds(3, (double[]){0, 0, 0, 1, 0, 4});
    vb_draw_set draws;
    assert_succeeds(vb_branch_draws(scene, &tree.rows[3], &draws, &error), error);
    assert_int_equal(draws.words[0], 2);
    free(draws.words);
}

static void a_town_is_grouped_by_mesh(void **state) {
    (void)state;
    scene = load("demo:town:1");
    assert_succeeds(vb_tree_add_file(&tree, scene, VB_NONE, "town", &error), error);
    vb_scene_info info = vb_scene_get_info(scene);
    uint32_t instances = 0;
    for (uint32_t row = 0; row < tree.count; row++)
        instances += tree.rows[row].instance.generation && tree.rows[row].kind != VB_ROW_PRIMITIVE;
    vb_tree_list(&tree, scene);
    assert_true(instances == info.instances && tree.listed_count <= 1 + info.meshes && info.meshes < instances / 2);
    assert_int_equal(tree.listed[vb_tree_reveal(&tree, scene, tree.count / 2)], tree.count / 2);
}

static void a_skins_bounds_follow_its_pose(void **state) {
    (void)state;
    scene = load(corpus_file("khronos/CesiumMan/glTF-Binary/CesiumMan.glb"));
    assert_succeeds(vb_tree_add_file(&tree, scene, VB_NONE, "man", &error) && vb_scene_set_time(scene, 0.7, &error),
                    error);
    double box[6], seen[6];
    vb_branch_bounds(scene, tree.rows, box, box + 3);
    assert_true(vb_scene_seen_bounds(scene, seen, seen + 3));
    for (int i = 0; i < 6; i++)
        assert_true(fabs(box[i] - seen[i]) < 0.05);
}

#define CART_TEST(name) cmocka_unit_test_setup_teardown(name, open_cart, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        CART_TEST(rows_follow_the_nodes_and_their_folds),
        CART_TEST(a_filter_looks_inside_folds_and_gives_way_to_a_click),
        CART_TEST(a_branch_has_bounds_and_can_be_hidden),
        CART_TEST(a_guest_stands_up_in_the_scenes_own_way),
        CART_TEST(draws_are_found_past_those_of_a_removed_file),
        cmocka_unit_test_teardown(each_part_of_a_mesh_has_a_row, close_scene),
        cmocka_unit_test_teardown(a_town_is_grouped_by_mesh, close_scene),
        cmocka_unit_test_teardown(a_skins_bounds_follow_its_pose, close_scene),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
