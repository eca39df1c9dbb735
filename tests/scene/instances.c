// Instances, their draws and the journal of changes.
#include "scenes.h"

static void draws_map_back_to_their_instance(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    uint32_t mesh = add_mesh(scene, unit_triangle(), 2);
    add_instance(scene, mesh, translation(-1, 0, 0));
    vb_instance instance;
    vb_transform transform = translation(1e7, 2, 3);
    assert_true(
        vb_scene_add_instance(scene, &(vb_instance_desc){"far", mesh, .transform = &transform}, &instance, NULL));

    vb_draw_info draw;
    assert_true(vb_scene_draw_info(scene, 3, &draw));
    assert_true(draw.instance.index == instance.index && draw.mesh == mesh && draw.primitive == 1);
    assert_true(draw.transform.m[0][3] == 1e7);
    assert_string_equal(draw.instance_name, "far");
    assert_string_equal(draw.mesh_name, "mesh");
    assert_true(vb_scene_draw_info(scene, 0, &draw));
    assert_string_equal(draw.instance_name, "");
    assert_false(vb_scene_draw_info(scene, 4, &draw));
    vb_scene_info info = vb_scene_get_info(scene);
    assert_true(info.instances == 2 && info.draws == 4 && info.triangles == 4);
    assert_true(info.lower[0] == -1 && info.upper[0] == 1e7 + 1);
    vb_scene_destroy(scene);
}

static void a_removed_instance_stays_invalid(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_error error;
    uint32_t mesh = add_mesh(scene, unit_triangle(), 1);
    vb_instance old = add_instance(scene, mesh, translation(5, 0, 0));
    assert_false(vb_scene_move_instance(scene, (vb_instance){0}, NULL, &error));
    assert_true(vb_scene_remove_instance(scene, old, &error));
    assert_true(vb_scene_get_info(scene).upper[0] == 0);
    assert_false(vb_scene_draw_info(scene, 0, &(vb_draw_info){0}));
    assert_false(vb_scene_remove_instance(scene, old, &error));

    vb_instance reused = add_instance(scene, mesh, VB_IDENTITY);
    assert_int_equal(reused.index, old.index);
    assert_false(vb_scene_move_instance(scene, old, NULL, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "was removed");
    assert_true(vb_scene_move_instance(scene, reused, NULL, &error));
    vb_scene_destroy(scene);
}

static void bad_instances_change_nothing(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    vb_error error;
    uint32_t mesh = add_mesh(scene, unit_triangle(), 2);
    vb_instance instance = add_instance(scene, mesh, VB_IDENTITY);
    uint64_t version = scene->journal.version;
    vb_transform spoilt = translation(0, NAN, 0);
    assert_false(vb_scene_move_instance(scene, instance, &spoilt, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "NaN");
    assert_false(vb_scene_add_instance(scene, &(vb_instance_desc){.mesh = mesh, .transform = &spoilt}, NULL, &error));
    assert_false(vb_scene_add_instance(scene, &(vb_instance_desc){.mesh = 1}, NULL, &error));
    assert_error(&error, VB_ERROR_ARGUMENT, "no mesh 1");
    scene->live_draws = VB_MAX_SCENE_ITEMS - 1; // as if the scene were nearly full
    assert_false(vb_scene_add_instance(scene, &(vb_instance_desc){.mesh = mesh}, NULL, &error));
    assert_error(&error, VB_ERROR_LIMIT, "16777216 draws");
    assert_true(scene->journal.version == version && scene->instances.count == 1);
    vb_scene_destroy(scene);
}

enum { SLOTS = 50, MOST_DRAWS = SLOTS * 3 };

// Keeps a copy of the draws as a renderer does: each one's x, or -1 if it is free.
typedef struct follower {
    double x[MOST_DRAWS];
    uint64_t version;
    unsigned rereads;
} follower;

static double draw_x(const vb_scene *scene, uint32_t draw) {
    vb_draw_info info;
    return vb_scene_draw_info(scene, draw, &info) ? info.transform.m[0][3] : -1;
}

static void follow(follower *reader, const vb_scene *scene) {
    vb_changes changes = vb_changes_since(&scene->journal, reader->version, 1u << VB_CHANGE_DRAW);
    assert_true(!changes.compares || scene->journal.version - reader->version > scene->draws.count);
    reader->rereads += changes.compares;
    reader->version = scene->journal.version;
    bool listed[MOST_DRAWS] = {0};
    for (vb_change change; vb_changes_next(&changes, &change); listed[change.index] = true) {
        assert_false(listed[change.index]);
        reader->x[change.index] = draw_x(scene, change.index);
    }
    for (uint32_t draw = 0; draw < scene->draws.count; draw++)
        assert_true(reader->x[draw] == draw_x(scene, draw));
}

static void the_journal_keeps_readers_up_to_date(void **state) {
    (void)state;
    vb_scene *scene = new_scene();
    for (uint32_t copies = 0; copies < 4; copies++)
        add_mesh(scene, unit_triangle(), copies);
    vb_instance instances[SLOTS] = {0};
    follower prompt = {0}, late = {0};
    uint64_t seed = 1;
    for (int step = 1; step <= 20000; step++) {
        int slot = (int)random_between(&seed, 0, SLOTS);
        vb_transform transform = translation(step, 0, 0);
        if (!instances[slot].generation) {
            instances[slot] = add_instance(scene, (uint32_t)slot % 4, transform);
        } else if (random_between(&seed, 0, 1) < 0.5) {
            assert_true(vb_scene_move_instance(scene, instances[slot], &transform, NULL));
        } else {
            assert_true(vb_scene_remove_instance(scene, instances[slot], NULL));
            instances[slot] = (vb_instance){0};
        }
        assert_true(scene->draws.count <= MOST_DRAWS &&
                    scene->journal.recent.capacity <= 4 * (scene->draws.count + 32));
        follow(&prompt, scene);
        if (step % 1000 == 0)
            follow(&late, scene);
    }
    assert_true(prompt.rereads == 0 && late.rereads > 0);

    uint32_t draws = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        draws += instances[slot].generation ? slot % 4 : 0;
    vb_scene_info info = vb_scene_get_info(scene);
    assert_true(info.draws == draws && info.triangles == draws && scene->instances.count <= SLOTS);
    vb_scene_destroy(scene);
}

static void a_million_instances_come_and_go(void **state) {
    (void)state;
    enum { COUNT = 1000000 };
    vb_scene *scene = new_scene();
    uint32_t mesh = add_mesh(scene, unit_triangle(), 1);
    for (uint32_t i = 0; i < COUNT; i++)
        add_instance(scene, mesh, translation(i, 0, 0));
    assert_int_equal(vb_scene_get_info(scene).triangles, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_true(vb_scene_remove_instance(scene, (vb_instance){i, 1}, NULL));
    assert_int_equal(vb_scene_get_info(scene).draws, 0);
    vb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_map_back_to_their_instance), cmocka_unit_test(a_removed_instance_stays_invalid),
        cmocka_unit_test(bad_instances_change_nothing),     cmocka_unit_test(the_journal_keeps_readers_up_to_date),
        cmocka_unit_test(a_million_instances_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
