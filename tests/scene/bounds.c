// Bounds follow what a scene holds now.
#include "scenes.h"

typedef struct search {
    vb_box region;
    size_t found, visits;
} search;

static bool overlap(vb_box a, vb_box b) {
    vb_vec3 gap = vb_sub(vb_max3(a.lower, b.lower), vb_min3(a.upper, b.upper));
    return gap.x <= 0 && gap.y <= 0 && gap.z <= 0;
}

static bool count_overlaps(void *user, const vb_box *box, uint32_t draw) {
    search *state = user;
    state->visits++;
    state->found += draw != VB_NONE && overlap(*box, state->region);
    return overlap(*box, state->region);
}

// Returns how many boxes the walk visited.
static size_t compare_with_every_draw(const vb_scene *scene, vb_box region) {
    vb_box whole = VB_EMPTY_BOX;
    size_t overlaps = 0;
    for (size_t draw = 0; draw < scene->draws.count; draw++) {
        if (scene->draws.items[draw].instance == VB_NONE)
            continue;
        whole = vb_box_union(whole, vb_draw_bounds(scene, draw));
        overlaps += overlap(vb_draw_bounds(scene, draw), region);
    }
    assert_true(vb_box_holds(&whole, &scene->bounds) && vb_box_holds(&scene->bounds, &whole));
    search state = {.region = region};
    vb_bounds_walk(&scene->draw_boxes, count_overlaps, &state);
    assert_int_equal(state.found, overlaps);
    return state.visits;
}

// On whole numbers, so that many boxes share a face.
static vb_transform random_place(uint64_t *seed, double side) {
    double x = floor(random_between(seed, 0, side)), z = floor(random_between(seed, 0, side));
    return translation(x, floor(random_between(seed, 0, 2)), z);
}

static void bounds_grow_and_shrink_with_every_edit(void **state) {
    (void)state;
    enum { SLOTS = 700 };
    vb_scene *scene = new_scene();
    uint32_t mesh = add_mesh(scene, unit_triangle(), 2);
    vb_instance instances[SLOTS] = {0};
    uint64_t seed = 3;
    for (int step = 0; step < 4000; step++) {
        vb_instance *instance = &instances[(int)random_between(&seed, 0, SLOTS)];
        vb_transform place = random_place(&seed, step % 50 ? 40 : 1e6);
        if (!instance->generation) {
            *instance = add_instance(scene, mesh, place);
        } else if (step % 2) {
            assert_true(vb_scene_move_instance(scene, *instance, &place, NULL));
        } else {
            assert_true(vb_scene_remove_instance(scene, *instance, NULL));
            *instance = (vb_instance){0};
        }
        compare_with_every_draw(scene, (vb_box){{5, 0, 5}, {15, 1, 15}});
    }
    for (int i = 0; i < SLOTS; i++)
        vb_scene_remove_instance(scene, instances[i], NULL);
    assert_true(vb_box_is_empty(scene->bounds));
    vb_scene_destroy(scene);
}

static void walks_soon_pass_over_most_of_a_scattered_scene(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    uint32_t mesh = add_mesh(scene, unit_triangle(), 1);
    uint64_t seed = 4;
    for (int i = 0; i < 50000; i++)
        add_instance(scene, mesh, random_place(&seed, 1000));
    for (int walk = 0; walk < 30; walk++)
        compare_with_every_draw(scene, (vb_box){{300, 0, 300}, {310, 1, 310}});
    assert_true(compare_with_every_draw(scene, (vb_box){{300, 0, 300}, {310, 1, 310}}) < 500);
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_grow_and_shrink_with_every_edit),
        cmocka_unit_test(walks_soon_pass_over_most_of_a_scattered_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
