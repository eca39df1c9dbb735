// Boxes, spheres and normal cones. All are worked out in doubles and rounded outwards.
#ifndef VB_COOK_BOUNDS_H
#define VB_COOK_BOUNDS_H

#include "cook/clusters.h"

// As a source cluster that has no parent.
Bounds vb_cluster_bounds(const vb_cluster *cluster);
// The bounds of a node of these; at least one.
Bounds vb_bounds_merge(const Bounds *parts, size_t count);

// The radius about `center` that holds the sphere, with room for a shader's rounding.
float vb_radius_around(const vec3 center, const LodBound *sphere);

#endif
