// An exported scene plays as the scene that it was.
#include "demo/same_scene.h"
#include "import/pointing.h"
#include "support/posing.h"

#include <visbuf/model.h>

// Means over the vertices that are shown, which do not depend on the order of draws.
typedef struct {
    vb_vec3 position, square;
    size_t count;
} moments;

static moments measure(const vb_scene *scene) {
    moments sums = {0};
    for (size_t draw = 0; draw < scene->draws.count; draw++) {
        for (size_t i = 0; vb_draw_is_shown(scene, draw) && i < vb_draw_primitive(scene, draw)->data.vertex_count;
             i++) {
            const vb_vec3 at = world_vertex(scene, draw, i);
            sums.position = vb_add(sums.position, at);
            sums.square =
                vb_add(sums.square, (vb_vec3){at.x * at.x, at.y * at.y + at.x * at.z, at.z * at.z - at.x * at.y});
            sums.count++;
        }
    }
    const double share = 1 / (double)VB_MAX(sums.count, 1);
    return (moments){vb_scale(sums.position, share), vb_scale(sums.square, share), sums.count};
}

static void assert_close(vb_vec3 a, vb_vec3 b) {
    assert_near(a, b, 1e-5 * (1 + vb_length(a)));
}

static void assert_same_moment(const vb_scene *a, const vb_scene *b) {
    const moments x = measure(a), y = measure(b);
    assert_int_equal(x.count, y.count);
    assert_close(x.position, y.position);
    assert_close(x.square, y.square);
    for (size_t i = 0; a->graph.properties.count && i < a->materials.count; i++) {
        vb_material own = a->materials.items[i], other = b->materials.items[i];
        assert_same_material(a, &own, b, &other);
    }
    assert_int_equal(a->lights.count, b->lights.count);
    for (size_t i = 0; i < a->lights.count; i++) {
        const vb_light *own = &a->lights.items[i], *other = &b->lights.items[i];
        assert_close(VB_VEC3(own->position), VB_VEC3(other->position));
        assert_close(VB_VEC3(own->color), VB_VEC3(other->color));
        assert_close((vb_vec3){own->intensity, own->range, own->outer_angle},
                     (vb_vec3){other->intensity, other->range, other->outer_angle});
    }
    assert_int_equal(a->cameras.count, b->cameras.count);
    for (size_t i = 0; i < a->cameras.count; i++) {
        const vb_camera *own = &a->cameras.items[i].camera, *other = &b->cameras.items[i].camera;
        assert_close(VB_VEC3(own->eye), VB_VEC3(other->eye));
        assert_close((vb_vec3){own->fov, own->ortho_height, own->near_plane},
                     (vb_vec3){other->fov, other->ortho_height, other->near_plane});
    }
}

static vb_scene *round_trip(const vb_scene *scene) {
    vb_error error;
    assert_succeeds(vb_scene_export(scene, "exported.glb", &error), error);
    vb_bytes file;
    assert_succeeds(vb_file_read("exported.glb", SIZE_MAX, &file, &error), error);
    keep_seed(file.data, file.size);
    vb_bytes_free(&file);
    vb_scene *copy = vb_import_file("exported.glb", NULL, &error);
    assert_succeeds(copy, error);
    return copy;
}

static void assert_same_play(vb_scene *a, vb_scene *b) {
    const double shares[] = {0.37, 1, 0, 1.6}, duration = vb_scene_get_info(b).duration;
    for (size_t i = 0; i < VB_COUNT_OF(shares); i++) {
        vb_error error;
        assert_succeeds(vb_scene_set_time(a, shares[i] * duration, &error) &&
                            vb_scene_set_time(b, shares[i] * duration, &error),
                        error);
        assert_same_moment(a, b);
    }
}

// The second copy is of the scene as the first playing left it.
static void assert_survives(vb_scene *scene) {
    vb_scene *copy = round_trip(scene);
    assert_same_moment(scene, copy);
    assert_int_equal(scene->graph.animations.count, copy->graph.animations.count);
    for (size_t i = 0; i < scene->graph.animations.count; i++) {
        const vb_animation *own = &scene->graph.animations.items[i], *other = &copy->graph.animations.items[i];
        assert_string_equal(own->name, other->name);
        assert_true(own->duration == other->duration);
        assert_true(vb_graph_choose(scene, i, i + 1, NULL) && vb_graph_choose(copy, i, i + 1, NULL));
        assert_same_play(scene, copy);
    }
    vb_scene *posed = round_trip(scene);
    assert_true(vb_graph_rest(copy, &copy->graph, NULL));
    assert_same_moment(copy, posed);
    vb_scene_destroy(posed);
    vb_scene_destroy(copy);
}

static void every_animated_file_of_the_corpus_survives(void **state) {
    (void)state;
    FILE *index = fopen(corpus_file("INDEX.tsv"), "r");
    int files = 0;
    for (char line[2048]; index && fgets(line, sizeof line, index);) {
        line[strcspn(line, "\t")] = '\0';
        if (!strstr(line, "khronos/") && !strstr(line, "assetgen/Animation"))
            continue;
        vb_scene *scene = vb_import_file(corpus_file(line), NULL, NULL);
        if (scene && scene->graph.animations.count) {
            assert_survives(scene);
            files++;
        }
        vb_scene_destroy(scene);
    }
    assert_true(index && fclose(index) == 0 && files > 20);
}

static void pointers_survive(void **state) {
    void (*const files[])(document *) = {animate_material, animate_lights_and_cameras, animate_visibility,
                                         animate_one_weight};
    document *doc = *state;
    for (size_t i = 0; i < 2 * VB_COUNT_OF(files); i++) {
        document_reset(doc);
        files[i / 2](doc);
        set(doc, "nodes/0/scale", "[3, 3, 3]");
        load(doc);
        assert_succeeds(vb_scene_settle(doc->scene, &(vb_load_options){.normalize = i % 2}, &doc->error), doc->error);
        assert_survives(doc->scene);
    }
}

static void gpu_instances_and_keys_at_one_time_survive(void **state) {
    document *doc = *state;
    animate_one_weight(doc);
    set(doc, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "%d",
        add_floats(doc, (const float[]){0, 0, 0, 0, 9, 0}, 2, "VEC3"));
    set(doc, "animations/0/samplers/0/input", "%d", add_floats(doc, (const float[]){2, 2}, 2, "SCALAR"));
    load(doc);
    assert_survives(doc->scene);
    vb_scene *copy = round_trip(doc->scene);
    const float *times = copy->graph.channels.items[0].times;
    assert_true(times[0] < times[1] && times[1] == 2);
    vb_scene_destroy(copy);
}

// The third vertex has no joint, and follows the mesh's own node.
static void placements_of_a_skinned_model_play_together(void **state) {
    document *doc = *state;
    set(doc, PRIMITIVE "attributes/JOINTS_0", "%d",
        add_accessor(doc, (const uint8_t[12]){[4] = 1}, 3, "VEC4", VB_COMPONENT_UINT8));
    set(doc, PRIMITIVE "attributes/WEIGHTS_0", "%d", add_floats(doc, (const float[12]){[0] = 1, [4] = 1}, 3, "VEC4"));
    set(doc, "nodes", "[{'mesh': 0, 'skin': 0}, {'children': [2], 'name': 'hip'}, {'translation': [0, 1, 0]}]");
    set(doc, "skins", "[{'joints': [1, 2]}]");
    point(doc, "/nodes/1/rotation", 0, 0, 0, 1, 0, 0, 2, 1);
    point(doc, "/nodes/0/translation", 0, 0, 0, 0, 0, 5);
    load(doc);
    vb_scene *scene = vb_scene_create(NULL);
    const uint32_t model = vb_scene_adopt_model(scene, doc->scene, NULL);
    doc->scene = scene;
    for (uint32_t i = 0; i < 3; i++) {
        const vb_transform place = {{{1, 0.5 * i, 0, 4.0 * i}, {0, 1, 0, 0}, {0, 0, i ? -2 : 1, 0}}};
        assert_int_equal(vb_scene_place(scene, &(vb_placement_desc){model, .transform = &place}, NULL), i);
    }
    assert_true(vb_scene_remove_placement(scene, 1, NULL));
    vb_scene *copy = round_trip(scene);
    vb_joint_info joint;
    assert_true(copy->graph.animations.count == 1 && vb_scene_get_info(copy).duration == 2);
    assert_true(vb_scene_joint_info(copy, (vb_instance){0, copy->instances.items[0].generation}, 0, &joint));
    assert_string_equal(joint.name, "hip");
    assert_same_play(scene, copy);
    vb_scene_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_animated_file_of_the_corpus_survives),
        document_test(pointers_survive),
        document_test(gpu_instances_and_keys_at_one_time_survive),
        document_test(placements_of_a_skinned_model_play_together),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
