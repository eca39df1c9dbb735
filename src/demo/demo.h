// The generated scenes. Each fills an empty scene, and gives the same result every time.
#ifndef VB_DEMO_DEMO_H
#define VB_DEMO_DEMO_H

#include "scene/scene.h"

enum { VB_FLIGHT_FRAMES = 1800 };

// `size` counts spheres on a side.
bool vb_demo_spheres(vb_scene *scene, uint32_t size, vb_error *error);
// `size` counts blocks on a side.
bool vb_demo_town(vb_scene *scene, uint32_t size, vb_error *error);
// `size` counts plots of 20 metres on a side.
bool vb_demo_jungle(vb_scene *scene, uint32_t size, vb_error *error);
// `size` counts worlds.
bool vb_demo_worlds(vb_scene *scene, uint32_t size, vb_error *error);

#endif
