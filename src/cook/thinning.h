// What it costs when leaves, blades or pebbles shrink and vanish.
#ifndef VB_COOK_THINNING_H
#define VB_COOK_THINNING_H

#include "cook/surface.h"

// The area on screen that small disconnected parts lose between the two surfaces, which share their positions.
bool vb_measure_thinning(const vb_surface *before, const vb_surface *after, double *area, vb_error *error);

#endif
