// Small scenes for the tests of the scene module.
#ifndef VB_TESTS_SCENE_SCENES_H
#define VB_TESTS_SCENE_SCENES_H

#include "scene/scene.h"
#include "support/test.h"

// It faces +Z.
static inline vb_primitive unit_triangle(void) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    return (vb_primitive){.vertex_count = 3, .triangle_count = 1, .positions = positions, .material = VB_NONE};
}

static inline vb_scene *new_scene(void) {
    vb_error error;
    vb_scene *scene = vb_scene_create(&error);
    assert_succeeds(scene, error);
    return scene;
}

// A mesh of up to 4 copies of the primitive.
static inline uint32_t add_mesh(vb_scene *scene, vb_primitive primitive, uint32_t copies) {
    vb_error error;
    vb_primitive primitives[] = {primitive, primitive, primitive, primitive};
    uint32_t mesh = vb_scene_add_mesh(scene, &(vb_mesh){"mesh", primitives, copies}, &error);
    assert_succeeds(mesh != VB_NONE, error);
    return mesh;
}

static inline vb_instance add_instance(vb_scene *scene, uint32_t mesh, vb_transform transform) {
    vb_error error;
    vb_instance instance;
    vb_instance_desc desc = {.mesh = mesh, .transform = &transform};
    assert_succeeds(vb_scene_add_instance(scene, &desc, &instance, &error), error);
    return instance;
}

static inline vb_transform translation(double x, double y, double z) {
    return (vb_transform){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
}

#endif
