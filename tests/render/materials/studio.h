// What the tests of materials and environments share: the shading paths, and simple maps.
#ifndef VB_TESTS_STUDIO_H
#define VB_TESTS_STUDIO_H

#include "support/gpu.h"

static const struct {
    const char *name;
    vb_path path;
    vb_lighting lighting;
    vb_resolve resolve;
} shading_paths[] = {
    {"visibility", VB_PATH_VISIBILITY, VB_LIGHTING_FUSED, VB_RESOLVE_SCREEN},
    {"deferred", VB_PATH_VISIBILITY, VB_LIGHTING_DEFERRED, VB_RESOLVE_SCREEN},
    {"forward", VB_PATH_FORWARD, VB_LIGHTING_FUSED, VB_RESOLVE_AUTO},
};

static inline vb_settings through_path(vb_settings settings, size_t path) {
    settings.path = shading_paths[path].path;
    settings.lighting = shading_paths[path].lighting;
    settings.resolve = shading_paths[path].resolve;
    return settings;
}

static inline void set_map(vb_scene *scene, const vb_image *map, float intensity, float rotation) {
    vb_error error;
    if (!vb_scene_set_environment(scene, map, intensity, rotation, &error))
        fail_msg("%s", error.message);
}

static inline void set_white_map(vb_scene *scene) {
    float white[] = {1, 1, 1};
    set_map(scene, &(vb_image){1, 1, 3, VB_FLOAT32, white}, 1, 0);
}

// Within `share` of the expected value, and `slack` besides. False for NaN.
static inline bool is_near(double value, double expected, double share, double slack) {
    return fabs(value - expected) <= share * fabs(expected) + slack;
}

static inline void assert_near(double value, double expected, double share) {
    if (!is_near(value, expected, share, 0))
        fail_msg("%g is not within %g%% of %g", value, 100 * share, expected);
}

#endif
