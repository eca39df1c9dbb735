// Every light but the sun: their list and their froxels.
#ifndef VB_RENDER_LIGHT_LOCAL_LOCAL_H
#define VB_RENDER_LIGHT_LOCAL_LOCAL_H

#include "render/light/maps.h"

typedef struct vb_local_lights {
    VB_ARRAY(vb_light) lights;
    uint32_t lamp_count;                // those that are not directional
    uint64_t version, uploaded_version; // of the list
    vb_box reach;                       // of the lights that have a range
    double mean_range;                  // of the same
    vb_buffer list, masks, groups;
    LocalData data;
} vb_local_lights;

// ---- list.c

// Luminous flux, or illuminance if it is directional.
double vb_light_power(const vb_light *light);
// Lists `first` and then the others, but for the sun and those that are off.
bool vb_local_list(vb_local_lights *local, const vb_light *first, const vb_light *others, size_t count,
                   const vb_light *sun, vb_error *error);
// Uploads the list if it is new.
void vb_local_begin(vb_commands *commands, const vb_local_lights *local);
void vb_local_free(vb_local_lights *local);

// ---- froxels.c

bool vb_local_prepare(vb_local_lights *local, const vb_light_context *context, vb_error *error);
Slicing vb_local_slicing(const vb_local_lights *local, const vb_camera_frame *camera);
// False if there was nothing to record.
bool vb_local_cull(vb_commands *commands, const vb_local_lights *local, const vb_target *camera);

#endif
