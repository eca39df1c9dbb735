// The cameras of a generated scene.
#ifndef VB_DEMO_FLIGHT_H
#define VB_DEMO_FLIGHT_H

#include "demo/builder.h"

typedef struct vb_view {
    vb_vec3 eye, target;
} vb_view;

// `fov` is in degrees.
void vb_builder_camera(vb_builder *builder, const char *name, vb_view view, double fov);
// A smooth flight from the first key to the last. Keys are evenly spaced in time, and it cuts their corners.
void vb_builder_flight(vb_builder *builder, const vb_view *keys, int count, double fov);

#endif
