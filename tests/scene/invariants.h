// What must hold for every scene that a file gives.
#ifndef VB_TESTS_SCENE_INVARIANTS_H
#define VB_TESTS_SCENE_INVARIANTS_H

#include "scene/check.h"
#include "scene/scene.h"
#include "support/test.h"

static inline void check_primitive(const vb_scene *scene, const vb_primitive *primitive) {
    size_t floats = (size_t)primitive->vertex_count * 3;
    assert_true(primitive->triangle_count > 0 && primitive->material < scene->materials.count);
    assert_int_equal(vb_first_non_finite(primitive->positions, floats), floats);
    for (size_t corner = 0; corner < vb_index_count(primitive); corner++)
        assert_true(primitive->indices[corner] < primitive->vertex_count);
    for (size_t at = 0; primitive->normals && at < floats; at += 3)
        assert_double_equal(vb_length(VB_VEC3(primitive->normals + at)), 1, 1e-4);
}

// Shaders follow a primitive's joints and targets into its instance's pose, unchecked.
static inline void check_draw(const vb_scene *scene, const vb_scene_draw *draw) {
    assert_true(draw->instance < scene->instances.count && draw->primitive < scene->primitives.count);
    const vb_primitive *primitive = &scene->primitives.items[draw->primitive].data;
    const vb_pose *pose = scene->instances.items[draw->instance].pose;
    assert_true(!vb_has_rig(primitive) || (pose && primitive->target_count <= pose->target_count));
    for (size_t i = 0; pose && i < (size_t)primitive->vertex_count * primitive->influence_count; i++)
        assert_true(primitive->weights[i] == 0 || primitive->joints[i] < pose->joint_count);
}

static inline void check_scene(const vb_scene *scene) {
    for (size_t i = 0; i < scene->primitives.count; i++)
        check_primitive(scene, &scene->primitives.items[i].data);
    for (size_t i = 0; i < scene->draws.count; i++)
        check_draw(scene, &scene->draws.items[i]);
    for (size_t i = 0; i < scene->materials.count; i++) {
        for (size_t slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++) {
            const vb_texture *texture = &scene->materials.items[i].textures[slot];
            assert_true(texture->image == VB_NONE || (texture->image < scene->images.count && texture->uv_set < 2));
        }
    }
    vb_scene_info info = vb_scene_get_info(scene);
    vb_camera camera = vb_scene_default_camera(scene, 1);
    for (int axis = 0; axis < 3; axis++)
        assert_true(isfinite(info.upper[axis] - info.lower[axis]) && isfinite(camera.eye[axis] - camera.target[axis]));
}

#endif
