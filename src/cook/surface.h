// Finds the nearest point of a few thousand triangles.
#ifndef VB_COOK_SURFACE_H
#define VB_COOK_SURFACE_H

#include "base/error.h"
#include "cook/layout.h"

typedef struct vb_face {
    // A matrix that takes (x, y, z, 1) to the distance inside the edge that faces each corner, then the height.
    vec4 columns[4];
    vec3 inverse_altitudes; // turn those distances into the corners' weights; 0 if it is too thin to have a plane
    uint32_t neighbours[3]; // across each edge, or VB_NONE
} vb_face;

// Positions are near unit size, and equal ones have the same number, below 65535.
typedef struct vb_surface {
    vec3 *positions;
    uint32_t (*triangles)[3];
    uint32_t point_count, triangle_count;

    vb_face *faces;
    uint32_t *point_faces;                     // for each position, a triangle that has it, or VB_NONE
    struct vb_box_row *face_boxes, *run_boxes; // a run is the triangles of one row of `face_boxes`
} vb_surface;

typedef struct vb_spot {
    uint32_t face;
    vec3 weights;
    float distance;
} vb_spot;

// Fills in the second group of fields from the first. Free them whether or not it succeeds.
bool vb_surface_prepare(vb_surface *surface, vb_error *error);
void vb_surface_free(vb_surface *surface);

typedef struct vb_query {
    vec3 point;
    vb_spot spot;
} vb_query;

enum { VB_QUERY_BATCH = 64 };

// Walks each spot from its face towards its point. Quick, but it can stop short of the nearest spot.
void vb_surface_walk(const vb_surface *surface, vb_query *queries, size_t count);
// Improves a walked query's spot until it is the nearest, or no further than `enough`. `likely` is any face.
void vb_surface_search(const vb_surface *surface, vb_query *query, uint32_t likely, float enough);

#endif
