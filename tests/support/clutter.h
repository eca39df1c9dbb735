// Seeded scenes, and the parts to make them from.
#ifndef VB_TESTS_CLUTTER_H
#define VB_TESTS_CLUTTER_H

#include "support/gpu.h"

// Within `reach` of the origin on each axis.
vb_vec3 random_point(uint64_t *seed, double reach);
// Turned any way, and scaled on each axis by from half to one and a half times `size`. Every other one mirrors.
vb_transform random_transform(uint64_t *seed, vb_vec3 center, double size);
vb_camera looking(vb_vec3 eye, vb_vec3 target, double fov, double near_plane);

// An unlit material, whose shader is the quickest to compile.
uint32_t add_unlit(vb_scene *scene, float red, float green, float blue);
// Each texel's channels are from `low` to `high`. It repeats, and is filtered linearly with no mips.
vb_texture random_texture(vb_scene *scene, uint64_t *seed, const uint8_t low[4], const uint8_t high[4]);

// A closed sphere whose radius is off 1 by up to `roughness` at each vertex. It has no attributes, so it is
// flat-shaded.
vb_primitive rock_primitive(uint64_t *seed, uint32_t rings, double roughness, uint32_t material);
vb_primitive inside_out(vb_primitive primitive);
// Between a rock's centre and one of its faces, and often very near that, where triangles must be clipped.
vb_vec3 point_inside(const vb_primitive *rock, uint64_t *seed);
// Unconnected triangles, with centres within `spread` of the origin and corners within `size` of those.
vb_primitive soup_primitive(uint64_t *seed, uint32_t count, double spread, double size, uint32_t material);

// Unlit things within about 6 of `center`: `count` rocks, balls and cards, some two-sided or masked, among a few walls.
// Some are there twice, in another colour, and each wall has posters in its own plane: so depths tie.
void add_clutter(vb_scene *scene, uint64_t seed, vb_vec3 center, uint32_t count);
// Looks at the clutter around the origin from that many degrees round it.
vb_camera around_clutter(double degrees, double distance);

#endif
