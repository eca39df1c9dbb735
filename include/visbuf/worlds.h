// Many worlds in one scene. They share its assets, and each has instances, lights and an environment of its own.
//
// A world is a number below VB_MAX_WORLDS, and need not be created. A camera names one, and sees that world and what is
// in every world, which is where things are unless they are put elsewhere. No view depends on any other world.
#ifndef VISBUF_WORLDS_H
#define VISBUF_WORLDS_H

#include "scene.h"

enum { VB_MAX_WORLDS = 1 << 21 };
#define VB_EVERY_WORLD VB_NONE

// ---- What is in a world. `world` may be VB_EVERY_WORLD. See also vb_instance_desc and vb_placement_desc.

VB_API bool vb_scene_set_instance_world(vb_scene *scene, vb_instance instance, uint32_t world, vb_error *error);
VB_API uint32_t vb_world_add_light(vb_scene *scene, uint32_t world, const vb_light *light, vb_error *error);
VB_API bool vb_scene_set_light_world(vb_scene *scene, uint32_t light, uint32_t world, vb_error *error);
VB_API bool vb_scene_get_light_world(const vb_scene *scene, uint32_t light, uint32_t *world, vb_error *error);

// As vb_scene_exposure, which is that of world 0.
VB_API float vb_world_exposure(const vb_scene *scene, uint32_t world);
// The scene's first camera of that world, or else one that frames all that can be seen there.
VB_API vb_camera vb_world_default_camera(const vb_scene *scene, uint32_t world, double aspect);

// ---- Environments. A world has the scene's until it is given its own.

// The map is as for vb_scene_set_environment. However many worlds use it, it is stored and filtered once.
VB_API uint32_t vb_scene_add_environment_map(vb_scene *scene, const vb_image *map, vb_error *error);
// The map goes as soon as no world uses it, and until then its number stays good.
VB_API bool vb_scene_release_environment_map(vb_scene *scene, uint32_t map, vb_error *error);

typedef struct vb_environment {
    uint32_t map; // VB_NONE: the built-in daylight
    float intensity, rotation;
} vb_environment;

// One for each world; VB_EVERY_WORLD stands for the scene's own. With NULL, the worlds go back to the scene's.
VB_API bool vb_scene_set_environments(vb_scene *scene, const uint32_t *worlds, uint32_t count,
                                      const vb_environment *environments, vb_error *error);
// The one that the world's views show.
VB_API bool vb_scene_get_environment(const vb_scene *scene, uint32_t world, vb_environment *environment,
                                     vb_error *error);

#endif
