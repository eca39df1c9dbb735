// The light from all around the scene, which is also its background.
#ifndef VB_RENDER_ENVIRONMENT_ENVIRONMENT_H
#define VB_RENDER_ENVIRONMENT_ENVIRONMENT_H

#include "render/environment/prefilter.h"
#include "render/resident/resident.h"

typedef struct vb_environment_stage {
    // A sun that has been taken out of the environment, to light and shadow as a directional light does.
    bool has_sun;
    vb_light sun;
    vb_transform world_from_map;
    EnvironmentData data; // its sun_radius is that sun's

    float scene_stops; // from vb_scene_exposure, at that version of the scene
    uint64_t metered_version;

    uint64_t version; // of the scene's map, which these two hold; 0 for none
    vb_panorama panorama;
    vb_prefiltered_map map;
} vb_environment_stage;

// Filters the scene's map if it is new, and waits for that. `wanted` is false if nothing is lit.
bool vb_environment_prepare(vb_environment_stage *environment, vb_gpu *gpu, const vb_scene *scene,
                            const vb_settings *settings, bool wanted, vb_error *error);

#endif
