// Points and lines as clusters of quads, whose corners the device works out for each view.
#ifndef VB_COOK_QUADS_H
#define VB_COOK_QUADS_H

#include "cook/cook.h"

// The primitive has tangents only with normals. On failure nothing is left to free.
bool vb_quads_cook(const vb_primitive *primitive, vb_cooked *cooked, vb_error *error);

#endif
