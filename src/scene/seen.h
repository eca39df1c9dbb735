// What can be seen of a scene: not what is hidden, wholly transparent, scaled to nothing or without area.
#ifndef VB_SCENE_SEEN_H
#define VB_SCENE_SEEN_H

#include "scene/world.h"

// A vertex of the draw in the world, as it is posed now, but for the wind and any offset shader.
vb_vec3 vb_draw_vertex(const vb_scene *scene, size_t draw, size_t vertex);
// Whether the draw's material and transform leave anything of it.
bool vb_draw_can_show(const vb_scene *scene, size_t draw);

// Framing looks at each vertex of a scene that has up to this many, and at the draws' boxes in a larger one.
enum { VB_FRAMED_VERTICES = 1 << 22 };

// Past `most_vertices`, it is around the boxes of the draws that can be seen.
vb_box vb_seen_bounds(const vb_scene *scene, uint32_t world, uint64_t most_vertices);
// Visits points in the world whose hull holds all that can be seen. In a large scene they are the corners of `seen`,
// which is what the call above gave.
typedef void vb_point_visitor(void *user, vb_vec3 point);
void vb_visit_seen_points(const vb_scene *scene, uint32_t world, const vb_box *seen, vb_point_visitor *visit,
                          void *user);

// Around what is shown in any world, and the vertices of posed draws, whose boxes are looser.
vb_box vb_tight_bounds(const vb_scene *scene);

#endif
