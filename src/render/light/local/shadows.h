// The shadows of point and spot lights. Each view chooses its own lamps; a lamp's maps depend on no view, so a world's
// views share them, and they are kept until the lamp or the scene changes.
#ifndef VB_RENDER_LIGHT_LOCAL_SHADOWS_H
#define VB_RENDER_LIGHT_LOCAL_SHADOWS_H

#include "render/light/lightings.h"

// Room for one lamp's maps.
typedef struct vb_lamp_slot {
    vb_listed_light lamp; // as they show it
    uint32_t index;       // in the list of lights, or VB_NONE
    uint64_t version;     // of the maps, from which on they show it
    uint64_t wanted;      // the last choice that had it
} vb_lamp_slot;

// Maps of one size.
typedef struct vb_lamp_grade {
    vb_maps maps;
    VB_ARRAY(vb_lamp_slot) slots;
    VB_ARRAY(uint32_t) slot_of_light; // VB_NONE for most
    uint32_t last_taken;
} vb_lamp_grade;

typedef struct vb_lamp_shadows {
    vb_lamp_grade grades[LAMP_GRADES];
    uint64_t casters_version, lights_version, choice_count;
    bool casters_changed;       // since the slots were last renewed
    VB_ARRAY(uint32_t) shadows; // as in LampShadowData
    VB_ARRAY(vb_camera_frame) views;
    vb_buffer shadow_buffer;
    LampShadowData data;
} vb_lamp_shadows;

bool vb_lamp_shadows_prepare(vb_lamp_shadows *lamps, const vb_local_lights *local, const vb_light_context *context,
                             vb_error *error);
// Chooses each view's lamps, and aims the maps that have to be drawn.
void vb_lamp_shadows_aim(vb_lamp_shadows *lamps, const vb_local_lights *local, const vb_lightings *lightings,
                         const vb_light_context *context);
void vb_lamp_shadows_begin(vb_commands *commands, const vb_lamp_shadows *lamps);
void vb_lamp_shadows_free(vb_lamp_shadows *lamps);

// ---- choice.c

enum { VB_FINE_LAMPS = 4, VB_SHADOWED_LAMPS = 32 }; // for a view

// Lists the lamps that reach the view, most telling first, up to VB_SHADOWED_LAMPS. Returns their count.
uint32_t vb_choose_lamps(const vb_listed_light *lights, uint32_t light_count, const vb_camera_frame *camera,
                         double aspect, uint32_t *chosen);

#endif
