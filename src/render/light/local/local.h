// Every light but the sun: their list, their froxels, and the shadows of the strongest.
#ifndef VB_RENDER_LIGHT_LOCAL_LOCAL_H
#define VB_RENDER_LIGHT_LOCAL_LOCAL_H

#include "render/light/maps.h"

enum { VB_SHADOWED_LIGHTS = 4 };

typedef VB_ARRAY(vb_light) vb_light_list;

typedef struct vb_shadowed_light {
    vb_light light;
    uint32_t index, flags; // in the list
} vb_shadowed_light;

typedef struct vb_local_lights {
    vb_buffer lights, masks, groups;
    vb_box reach;      // of the lights that have a range
    double mean_range; // of the same
    vb_shadowed_light shadowed[VB_SHADOWED_LIGHTS];
    uint32_t shadowed_count, map_count;
    LocalData data;
} vb_local_lights;

// ---- list.c

// Luminous flux, or illuminance if it is directional.
double vb_light_power(const vb_light *light);
// Leaves out a light that is off.
bool vb_light_list_add(vb_light_list *list, const vb_light *light, vb_error *error);
// Replaces the device's lights, and waits for that.
bool vb_local_load(vb_local_lights *local, vb_gpu *gpu, const vb_light_list *list, vb_error *error);

// ---- shadows.c

void vb_local_choose_shadows(vb_local_lights *local, const vb_light_list *list);
bool vb_local_prepare_shadows(vb_local_lights *local, vb_maps *maps, const vb_light_context *context, vb_error *error);

// ---- froxels.c

bool vb_local_prepare(vb_local_lights *local, vb_maps *maps, const vb_light_context *context, vb_error *error);
Slicing vb_local_slicing(const vb_local_lights *local, const vb_camera_frame *camera);
// False if there was nothing to record.
bool vb_local_cull(vb_commands *commands, const vb_local_lights *local, const vb_target *camera);

#endif
