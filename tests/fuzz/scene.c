#include "fuzz/fuzz.h"

#include "cook/invariants.h"
#include "scene/invariants.h"

// More would only be slow.
enum { MOST_TRIANGLES = 4096 };

static void cook(const vb_primitive *primitive, bool lod) {
    uint32_t tangent_uv_set = primitive->uvs[0] ? 0 : VB_NONE;
    vb_cooked cooked;
    vb_error error;
    if (primitive->topology == VB_TRIANGLES && !vb_has_rig(primitive))
        cooked = cook_checked(primitive, tangent_uv_set, lod);
    else
        assert_succeeds(
            vb_cook(&(vb_cook_input){primitive, tangent_uv_set}, 1, &(vb_cook_options){.lod = lod}, &cooked, &error),
            error);
    vb_cooked_free(&cooked);
}

static void play(vb_scene *scene) {
    vb_error error;
    bool ok = !vb_scene_get_info(scene).animations || vb_scene_choose_animation(scene, "all", &error);
    for (int step = 0; ok && step <= 4; step++) {
        ok = vb_scene_set_time(scene, vb_scene_get_info(scene).duration * step / 4, &error);
        check_scene(scene);
    }
    if (!ok)
        check_refusal(&error);
}

void exercise_scene(vb_scene *scene) {
    check_scene(scene);
    if (vb_scene_get_info(scene).draws <= MOST_TRIANGLES)
        play(scene);
    for (size_t i = 0, total = 0; i < scene->primitives.count; i++) {
        total += scene->primitives.items[i].data.triangle_count;
        if (total <= MOST_TRIANGLES)
            cook(&scene->primitives.items[i].data, true);
    }
    vb_scene_destroy(scene);
}
