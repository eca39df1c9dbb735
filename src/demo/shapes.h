// Shapes that a builder draws into its current mesh, with its pen and tint.
#ifndef VB_DEMO_SHAPES_H
#define VB_DEMO_SHAPES_H

#include "demo/builder.h"

// An outline, listed from the bottom up with the solid on its left.
typedef struct vb_profile_point {
    double out, up;
} vb_profile_point;

typedef struct vb_profile {
    const vb_profile_point *points;
    size_t count;
} vb_profile;

#define VB_PROFILE(...) \
    ((vb_profile){(const vb_profile_point[]){__VA_ARGS__}, VB_COUNT_OF(((const vb_profile_point[]){__VA_ARGS__}))})

// ---- Flat-shaded

// Counter-clockwise; every corner can be seen from the first.
void vb_shape_polygon(vb_builder *builder, const vb_vec3 *corners, size_t count);
void vb_shape_quad(vb_builder *builder, vb_vec3 a, vb_vec3 b, vb_vec3 c, vb_vec3 d);
// Between any two opposite corners.
void vb_shape_box(vb_builder *builder, vb_vec3 corner, vb_vec3 opposite);
// A regular prism about Y with a side facing +Z. The profile gives the distance to the sides.
void vb_shape_prism(vb_builder *builder, vb_vec3 base, int sides, vb_profile profile);
// Runs along X, standing out towards +Z, with closed ends.
void vb_shape_moulding(vb_builder *builder, double left, double right, vb_profile profile);
// Faces +Z: a rectangle `height` high on `base`, under a half circle.
void vb_shape_arched_panel(vb_builder *builder, vb_vec3 base, double radius, double height);
// The jambs and wedge stones around such a panel, `thickness` wide and standing out as far.
void vb_shape_archway(vb_builder *builder, vb_vec3 base, double radius, double height, double thickness);

// ---- Smooth-shaded

// Joins the last columns x rows vertices, given row by row. Seen from the front, rows run rightwards and stack upwards.
void vb_shape_grid(vb_builder *builder, int columns, int rows);
// Spins the profile about Y. Its sharp corners stay sharp.
void vb_shape_lathe(vb_builder *builder, vb_vec3 base, int segments, vb_profile profile);
void vb_shape_tube(vb_builder *builder, const vb_vec3 *path, int count, int sides, double radius, double end_radius);
void vb_shape_rod(vb_builder *builder, vb_vec3 from, vb_vec3 to, double radius);
// An ellipsoid whose radius wanders by the share `lumpiness`.
void vb_shape_blob(vb_builder *builder, vb_vec3 center, vb_vec3 radii, int segments, double lumpiness);

#endif
