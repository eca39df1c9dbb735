// The light from all around the scene, which is also its background.
#ifndef VB_RENDER_ENVIRONMENT_ENVIRONMENT_H
#define VB_RENDER_ENVIRONMENT_ENVIRONMENT_H

#include "render/resident/resident.h"

typedef struct vb_environment_stage {
    // A sun that has been taken out of the environment, to light and shadow as a directional light does.
    bool has_sun;
    vb_light sun;
    EnvironmentData data;
} vb_environment_stage;

// `wanted` is false if nothing is lit.
bool vb_environment_prepare(vb_environment_stage *environment, vb_gpu *gpu, const vb_scene *scene,
                            const vb_settings *settings, bool wanted, vb_error *error);
void vb_environment_free(vb_environment_stage *environment);

#endif
