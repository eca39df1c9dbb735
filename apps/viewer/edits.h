// Changes to materials and lights that can be taken back, and new lights.
#ifndef VB_VIEW_EDITS_H
#define VB_VIEW_EDITS_H

#include "navigation.h"
#include "stage.h"

bool vb_edit_material(vb_stage *stage, uint32_t material, const vb_material *values, vb_error *error);
bool vb_edit_light(vb_stage *stage, uint32_t light, const vb_light *values, vb_error *error);

// `kind` is VB_KIND_MATERIAL or VB_KIND_LIGHT.
bool vb_is_edited(const vb_stage *stage, vb_kind kind, uint32_t number);
bool vb_revert(vb_stage *stage, vb_kind kind, uint32_t number, vb_error *error);

// A white light at the eye, which shines the way that the camera looks and lights the pivot well.
vb_light vb_light_from_camera(vb_light_type type, const vb_navigation *navigation);

#endif
