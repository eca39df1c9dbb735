// Generated meshes for the cook's tests.
#ifndef VB_TESTS_COOK_MESHES_H
#define VB_TESTS_COOK_MESHES_H

#include "base/maths.h"
#include "base/memory.h"
#include "cook/cook.h"
#include "support/test.h"

// All zeros is an empty mesh.
typedef struct test_mesh {
    VB_ARRAY(float) positions, normals, uvs;
    VB_ARRAY(uint32_t) indices;
} test_mesh;

uint32_t add_vertex(test_mesh *mesh, vb_vec3 position, vb_vec3 normal, double u, double v);
void add_triangle(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c);

// Closed, with a UV seam, and degenerate triangles at the poles. `bumps` and `noise` are fractions of the radius.
typedef struct sphere_shape {
    vb_vec3 center;
    double radius, bumps, noise;
    uint32_t rows; // there are 4 rows^2 triangles
} sphere_shape;

void add_sphere(test_mesh *mesh, sphere_shape shape);
// A closed, stepped ring about the Y axis, of radius 1, with 16 `segments` triangles.
void add_flange(test_mesh *mesh, vb_vec3 center, uint32_t segments);
// The unit square of the plane z = 0, facing +Z, with a whole image upright on it.
void add_sheet(test_mesh *mesh, uint32_t side);
// Square cards, scattered at all angles in the unit cube.
void add_cards(test_mesh *mesh, uint32_t count, double size);
// Gives each triangle vertices of its own, with its face's normal.
void flatten(test_mesh *mesh);
void free_mesh(test_mesh *mesh);

// With the normals and the first UV set, if `attributes` has their bits.
vb_primitive primitive_of(const test_mesh *mesh, uint32_t attributes);

#endif
