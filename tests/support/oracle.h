// What a picture must show, found by casting rays in double precision. It shares no code with the renderer.
#ifndef VB_TESTS_ORACLE_H
#define VB_TESTS_ORACLE_H

#include "support/gpu.h"

// A camera, with Y up, and the picture that it takes.
typedef struct pinhole {
    vb_camera camera;
    uint32_t width, height;
    vb_vec3 right, down, forward; // of unit length
    double pixel_size;            // at a distance of 1
} pinhole;

pinhole make_pinhole(const vb_camera *camera, uint32_t width, uint32_t height);
// Between the world and (x, y, distance along the view axis), where x and y are pixels from the top left corner.
vb_vec3 unproject(const pinhole *view, vb_vec3 place);
vb_vec3 project(const pinhole *view, vb_vec3 point);
// Vulkan's standard position of a sample within its pixel, in x and y.
vb_vec3 sample_offset(uint32_t samples, uint32_t index);

typedef struct oracle_counts {
    uint32_t background, front, back; // pixels, by what they show
    uint32_t borderline;              // those where snapping could as well have missed their triangle
    uint32_t well_shaped;             // those whose barycentrics were held to 2e-5
} oracle_counts;

// Checks every pixel's IDs, and whichever of depth, barycentrics and the G-buffer's targets but velocity it has.
// The camera gives its near plane. Textures have no transform, repeat, and are filtered linearly with no mips.
oracle_counts assert_matches_oracle(const picture *p, const vb_scene *scene, const vb_camera *camera, uint32_t samples);

#endif
