// Measures how far a simplified surface is from the source, in both directions.
#ifndef VB_COOK_DEVIATION_H
#define VB_COOK_DEVIATION_H

#include "cook/surface.h"

// A surface, and how far from the source it is around each of its triangles and positions.
typedef struct vb_measured_surface {
    vb_surface surface;
    float *face_errors, *point_errors;
} vb_measured_surface;

// With room for the triangles, but none yet, and errors of 0. Free it whether or not it succeeds.
bool vb_measured_surface_create(vec3 *positions, uint32_t point_count, uint32_t triangle_capacity,
                                vb_measured_surface *measured, vb_error *error);
void vb_measured_surface_free(vb_measured_surface *measured);

// `after` was simplified from `before`; both are prepared. Fills in its errors, and gives a bound on them all.
bool vb_measure_deviation(const vb_measured_surface *before, const vb_measured_surface *after, float *distance,
                          vb_error *error);

#endif
