#ifndef VB_TESTS_DEMO_LOAD_H
#define VB_TESTS_DEMO_LOAD_H

#include "scene/scene.h"
#include "support/test.h"

static inline vb_scene *load(const char *source) {
    vb_error error;
    vb_scene *scene = vb_scene_load(source, NULL, &error);
    assert_succeeds(scene, error);
    return scene;
}

#endif
