// The light that falls on the scene.
#ifndef VB_RENDER_LIGHT_LIGHT_H
#define VB_RENDER_LIGHT_LIGHT_H

#include "render/resident/resident.h"

typedef struct vb_light_stage {
    LightData data;
} vb_light_stage;

void vb_light_prepare(vb_light_stage *light, const vb_scene *scene, const vb_settings *settings);

#endif
