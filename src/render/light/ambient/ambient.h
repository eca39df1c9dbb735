// Occlusion of the environment's light, by what is near in the picture.
#ifndef VB_RENDER_LIGHT_AMBIENT_AMBIENT_H
#define VB_RENDER_LIGHT_AMBIENT_AMBIENT_H

#include "render/light/maps.h"

typedef struct vb_ambient {
    vb_buffer distances, normals, traces, results;
    AmbientData data;
} vb_ambient;

bool vb_ambient_prepare(vb_ambient *ambient, const vb_light_context *context, vb_error *error);

// In this order, with barriers between. False if there was nothing to record.
bool vb_ambient_surfaces(vb_commands *commands, const vb_ambient *ambient, const vb_target *camera);
bool vb_ambient_trace(vb_commands *commands, const vb_ambient *ambient, const vb_target *camera);
bool vb_ambient_blur(vb_commands *commands, const vb_ambient *ambient, const vb_target *camera);

#endif
