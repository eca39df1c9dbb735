// Assembles a generated scene: shapes gather into a mesh, and finished meshes are placed as instances.
//
// The first failure is kept and later calls add nothing, so modelling code checks only once, in vb_builder_finish.
#ifndef VB_DEMO_BUILDER_H
#define VB_DEMO_BUILDER_H

#include "demo/noise.h"
#include "scene/scene.h"

enum { VB_BUILDER_MATERIALS = 64 };

typedef struct vb_builder_vertex {
    vb_vec3 position, normal, tint;
    double u, v; // in metres
    bool used;
    uint32_t number; // among those that are used
} vb_builder_vertex;

typedef struct vb_builder {
    vb_scene *scene;
    vb_error *error;
    bool failed;
    vb_random random;
    vb_transform site;                          // instances are placed relative to this
    vb_transform pen;                           // shapes are drawn relative to this
    vb_vec3 tint;                               // the colour of new vertices
    double texture_sizes[VB_BUILDER_MATERIALS]; // the metres that each material's maps cover
    VB_ARRAY(vb_builder_vertex) vertices;
    VB_ARRAY(uint32_t) indices;
} vb_builder;

vb_builder vb_builder_start(vb_scene *scene, uint64_t seed, vb_error *error);
bool vb_builder_finish(vb_builder *builder);

void vb_builder_vertex_at(vb_builder *builder, vb_vec3 position, double u, double v);
// Adds the triangle's area-weighted normal to its corners. One with no area is left out.
void vb_builder_triangle(vb_builder *builder, size_t a, size_t b, size_t c);

// These turn the shapes drawn so far into a mesh, and reset the pen and the tint.
uint32_t vb_builder_mesh(vb_builder *builder, const char *name, uint32_t material);
// One mesh for each of `count` consecutive materials. Their numbers are consecutive too; this returns the first.
uint32_t vb_builder_meshes(vb_builder *builder, const char *name, uint32_t first_material, uint32_t count);
// A mesh that stands once, at the site.
void vb_builder_landmark(vb_builder *builder, const char *name, uint32_t material);

void vb_builder_place(vb_builder *builder, uint32_t mesh, vb_transform frame);
void vb_builder_light(vb_builder *builder, const vb_light *light);
void vb_builder_sun(vb_builder *builder, vb_vec3 towards_sun, vb_vec3 color, float lux);

// Each of these changes a frame along its own axes. Stretch last: a turn after it would shear.
vb_transform vb_moved(vb_transform frame, double x, double y, double z);
vb_transform vb_turned(vb_transform frame, double about_y);
vb_transform vb_tilted(vb_transform frame, double about_x);
vb_transform vb_rolled(vb_transform frame, double about_z);
vb_transform vb_stretched(vb_transform frame, double x, double y, double z);

static inline vb_transform vb_scaled(vb_transform frame, double scale) {
    return vb_stretched(frame, scale, scale, scale);
}

static inline vb_transform vb_frame_at(vb_vec3 origin) {
    return vb_moved(VB_IDENTITY, origin.x, origin.y, origin.z);
}

#endif
