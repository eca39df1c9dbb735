// A shader that evaluates materials is built more than once, since a driver may read all of its SPIR-V at every start.
#ifndef VB_RENDER_SHADING_BUILDS_H
#define VB_RENDER_SHADING_BUILDS_H

#include "render/target/target.h"

typedef struct vb_builds {
    const vb_shader *plain; // WITHOUT_LAYERS
    const vb_shader *layered;
} vb_builds;

// Declares them: resolve/shade.comp's are resolve_shade_comp.
#define VB_BUILDS(name)      \
    VB_SHADER(name##_plain); \
    VB_SHADER(name);         \
    static const vb_builds name = {&vb_shader_##name##_plain, &vb_shader_##name}

// The least build that has the features.
static inline const vb_shader *vb_choose_build(const vb_builds *builds, uint32_t features) {
    return features & LAYER_FEATURES ? builds->layered : builds->plain;
}

#endif
