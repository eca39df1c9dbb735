// Lays out a primitive's skin and morph targets for the device.
#ifndef VB_COOK_RIG_H
#define VB_COOK_RIG_H

#include "cook/cook.h"

// Gives the cooked primitive its rig, and its clusters their lists of joints.
bool vb_rig_cook(const vb_primitive *primitive, vb_cooked *cooked, vb_error *error);

#endif
