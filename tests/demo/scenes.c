// The generated scenes hold what the benchmarks define, and bad requests are explained.
#include "demo/load.h"
#include "demo/same_scene.h"

static void town_meets_its_counts(void **state) {
    (void)state;
    vb_scene *scene = load("demo:town");
    vb_scene_info info = vb_scene_get_info(scene);
    assert_true(info.instances >= 137730);
    assert_int_equal(info.draws, info.instances);

    assert_int_equal(info.materials, 64);
    size_t uses[64] = {0};
    for (size_t i = 0; i < scene->primitives.count; i++)
        uses[scene->primitives.items[i].data.material] += scene->primitives.items[i].draw_count;
    for (size_t i = 0; i < info.materials; i++) {
        const vb_texture *textures = scene->materials.items[i].textures;
        assert_true(uses[i] > 0);
        assert_int_not_equal(textures[VB_TEXTURE_BASE_COLOR].image, VB_NONE);
        assert_int_not_equal(textures[VB_TEXTURE_NORMAL].image, VB_NONE);
        assert_int_not_equal(textures[VB_TEXTURE_METALLIC_ROUGHNESS].image, VB_NONE);
    }

    assert_int_equal(info.lights, 1 + 256);
    assert_int_equal(scene->lights.items[0].type, VB_LIGHT_DIRECTIONAL);
    for (size_t i = 1; i < info.lights; i++)
        assert_true(scene->lights.items[i].type == VB_LIGHT_POINT && scene->lights.items[i].range > 0);
    vb_scene_destroy(scene);
}

static void jungle_meets_its_counts(void **state) {
    (void)state;
    vb_scene *scene = load("demo:jungle");
    size_t plants = 0, translucent = 0;
    for (size_t i = 0; i < scene->primitives.count; i++) {
        const vb_scene_primitive *primitive = &scene->primitives.items[i];
        const vb_material *material = &scene->materials.items[primitive->data.material];
        plants += material->alpha_mode == VB_ALPHA_MASK && material->two_sided ? primitive->draw_count : 0;
        translucent += material->diffuse_transmission > 0 ? primitive->draw_count : 0;
    }
    assert_true(plants >= 200000);
    assert_true(translucent > 0);
    assert_int_equal(scene->lights.count, 1);
    assert_int_equal(scene->lights.items[0].type, VB_LIGHT_DIRECTIONAL);
    vb_scene_destroy(scene);
}

static void smallest_scenes_are_small_and_repeat(void **state) {
    (void)state;
    const char *const sources[] = {"demo:town:1", "demo:jungle:1"};
    for (size_t i = 0; i < VB_COUNT_OF(sources); i++) {
        vb_scene *first = load(sources[i]), *second = load(sources[i]);
        assert_true(first->instances.count > 1000 && first->instances.count < 5000);
        assert_same_scene(first, second);
        assert_same_array(first->flight.items, second->flight.items, first->flight.count * sizeof(vb_camera));
        vb_scene_destroy(first);
        vb_scene_destroy(second);
    }
}

static void bad_requests_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"demo:", "demo:town, demo:jungle, demo:spheres and demo:worlds"},
        {"demo:tow", "no \"demo:tow\""},
        {"demo:towns:2", "no \"demo:towns:2\""},
        {"demo:town:", "from 1 to 24, not \"\""},
        {"demo:town:0", "not \"0\""},
        {"demo:town:25", "not \"25\""},
        {"demo:town:2:2", "not \"2:2\""},
        {"demo:jungle:-1", "from 1 to 30, not \"-1\""},
        {"demo:jungle:1.5", "not \"1.5\""},
        {"demo:spheres:1001", "from 1 to 1000"},
        {"demo:spheres:4294967297", "from 1 to 1000"},
        {"demo:spheres:99999999999999999999999", "from 1 to 1000"},
        {NULL, "no scene"},
    };
    vb_error error;
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        assert_null(vb_scene_load(cases[i][0], NULL, &error));
        assert_error(&error, VB_ERROR_ARGUMENT, cases[i][1]);
    }
    assert_null(vb_scene_load("demo-missing.glb", NULL, &error));
    assert_error(&error, VB_ERROR_IO, "demo-missing.glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(town_meets_its_counts),
        cmocka_unit_test(jungle_meets_its_counts),
        cmocka_unit_test(smallest_scenes_are_small_and_repeat),
        cmocka_unit_test(bad_requests_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
