// Occlusion of the environment's light.
#ifndef VB_RENDER_LIGHT_AMBIENT_AMBIENT_H
#define VB_RENDER_LIGHT_AMBIENT_AMBIENT_H

#include "render/light/maps.h"

typedef struct vb_ambient {
    vb_buffer rays, distances, normals, traces, results;
    uint32_t rays_map_count; // what `rays` was written for
    AmbientData data;
} vb_ambient;

bool vb_ambient_prepare(vb_ambient *ambient, vb_maps *maps, const vb_light_context *context, vb_error *error);

// In this order, with barriers between. The trace needs the maps. False if there was nothing to record.
bool vb_ambient_surfaces(vb_commands *commands, const vb_ambient *ambient, const vb_target *camera);
bool vb_ambient_trace(vb_commands *commands, const vb_ambient *ambient, const vb_target *camera);
bool vb_ambient_blur(vb_commands *commands, const vb_ambient *ambient, const vb_target *camera);

// ---- sky.c

// The rays, and maps of the whole scene along them.
bool vb_sky_prepare(vb_ambient *ambient, vb_maps *maps, const vb_light_context *context, vb_error *error);

#endif
