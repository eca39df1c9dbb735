// Inside the oracle: what one triangle looks like along one ray.
#ifndef VB_TESTS_RAYS_H
#define VB_TESTS_RAYS_H

#include "support/oracle.h"

typedef struct world_triangle {
    const vb_scene *scene;
    const vb_primitive *primitive;
    const vb_material *material;
    const vb_transform *transform;
    const uint32_t *indices;
    vb_vec3 corners[3];
} world_triangle;

// Where each quantity starts in a reading. Albedo is sRGB-encoded.
enum {
    WEIGHTS = 0,
    DISTANCE = 3,
    FACING = 4,
    ALBEDO = 5,
    ALPHA = 8,
    NORMAL = 9,
    EMISSIVE = 12,
    OCCLUSION = 15,
    METALLIC = 16,
    QUANTITIES = 17
};

// The triangle's plane at a place in the picture. FACING is 1 for the front and -1 for the back.
typedef struct reading {
    double values[QUANTITIES];
    double slopes[QUANTITIES]; // the most that each changes over a pixel
} reading;

// False if the scene has no such triangle.
bool find_triangle(const vb_scene *scene, uint32_t draw, uint32_t number, world_triangle *triangle);
// Up to FACING.
reading read_geometry(const pinhole *view, const world_triangle *triangle, double x, double y);
reading read_surface(const pinhole *view, const world_triangle *triangle, double x, double y);

#endif
