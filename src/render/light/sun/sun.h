// The brightest directional light, and its shadow.
#ifndef VB_RENDER_LIGHT_SUN_SUN_H
#define VB_RENDER_LIGHT_SUN_SUN_H

#include "render/light/maps.h"

// What the cascades of every camera are cut from.
typedef struct vb_sun_scene {
    vb_box bounds;
    uint64_t triangles;
    uint32_t side;
    vb_camera_frame whole; // the sun's view of all of it
} vb_sun_scene;

typedef struct vb_sun {
    vb_sun_scene scene;
    VB_ARRAY(vb_camera_frame) views;
    vb_buffer cell_ranges, nearby_ranges, mask, receivers;
    SunData data;
} vb_sun;

// A light that is off means no sun.
void vb_sun_set(vb_sun *sun, const vb_light *light, float angular_radius);
bool vb_sun_prepare(vb_sun *sun, vb_maps *maps, const vb_light_context *context, vb_error *error);
// Fills in each camera's cascades.
void vb_sun_aim(vb_sun *sun, vb_maps *maps, const vb_target *camera, LightView *views);
void vb_sun_free(vb_sun *sun);

// In this order, with barriers between; the maps are drawn after the first. False if there was nothing to record.
bool vb_sun_mark_receivers(vb_commands *commands, const vb_sun *sun, const vb_target *camera);
bool vb_sun_reduce(vb_commands *commands, const vb_maps *maps);
bool vb_sun_dilate(vb_commands *commands, const vb_maps *maps);
bool vb_sun_mask(vb_commands *commands, const vb_maps *maps, const vb_target *camera);

// ---- cascades.c

// Gives from 1 to MAX_CASCADES views, finest first. The last may be `scene->whole`.
uint32_t vb_fit_cascades(const vb_sun_scene *scene, const vb_camera_frame *camera, double aspect,
                         vb_camera_frame *cascades);

#endif
