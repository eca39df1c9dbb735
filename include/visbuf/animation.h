// Things that move: a file's animations, the poses of skinned and morphed instances, and wind.
// Each call costs in proportion to what it moves.
#ifndef VISBUF_ANIMATION_H
#define VISBUF_ANIMATION_H

#include "scene.h"

// ---- Time

// Poses the chosen animation, with the cameras and lights that it carries, and drives the wind and the
// placements that have no time of their own. An animation starts
// again once the time is past its duration. Until the first call, a scene is in its rest pose and no wind blows.
VB_API bool vb_scene_set_time(vb_scene *scene, double seconds, vb_error *error);

// `name` is an animation's name, its index in decimal, or "all" to play them together. A new scene has its first
// chosen. If the scene has a time, it is posed again.
VB_API bool vb_scene_choose_animation(vb_scene *scene, const char *name, vb_error *error);

typedef struct vb_animation_info {
    const char *name; // never NULL; valid as long as the scene
    double duration;  // seconds
} vb_animation_info;

// False if there is no such animation.
VB_API bool vb_scene_animation_info(const vb_scene *scene, uint32_t animation, vb_animation_info *info);

// ---- Poses. Each instance has its own, and starts with its mesh as it was given.

// Each matrix takes the mesh as it was given to the instance's own space: in glTF's terms, a joint's transform times
// its inverse bind matrix. There must be one for every joint that the mesh names.
VB_API bool vb_scene_set_joints(vb_scene *scene, vb_instance instance, const vb_transform *joints, uint32_t count,
                                vb_error *error);
// Targets past `count` get a weight of 0.
VB_API bool vb_scene_set_morph_weights(vb_scene *scene, vb_instance instance, const float *weights, uint32_t count,
                                       vb_error *error);

// ---- Wind, which bends whatever has a material with `sway`

typedef struct vb_wind {
    float direction[3]; // the way that it blows; X in a new scene
    float strength;     // multiplies each material's sway; 1 in a new scene
    float frequency;    // gusts a second; 0.4 in a new scene
} vb_wind;

VB_API bool vb_scene_set_wind(vb_scene *scene, const vb_wind *wind, vb_error *error);

#endif
