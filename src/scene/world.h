// Which world each instance and light is in, and what a view of one world sees.
//
// The draws that are in every world have their boxes in a hierarchy. Those of one world have none stored, so that
// moving them costs no more than copying a pose; their boxes are worked out when they are asked for.
#ifndef VB_SCENE_WORLD_H
#define VB_SCENE_WORLD_H

#include "scene/scene.h"

// Fails unless the number is below VB_MAX_WORLDS.
bool vb_check_world(uint32_t world, vb_error *error);
// Makes room for something to be put in that world, which may be VB_EVERY_WORLD.
bool vb_reserve_world(vb_scene *scene, uint32_t world, vb_error *error);

// An instance joins the world that its entry names, and leaves that.
void vb_instance_join_world(vb_scene *scene, uint32_t index);
void vb_instance_leave_world(vb_scene *scene, uint32_t index);
void vb_light_join_world(vb_scene *scene, uint32_t index, uint32_t world);
void vb_light_leave_world(vb_scene *scene, uint32_t index);

// The first of the instances that are in that world alone, or VB_NONE; the others follow through scene->instance_links.
static inline uint32_t vb_first_instance(const vb_scene *scene, uint32_t world) {
    return world < scene->worlds.count ? scene->worlds.items[world].first_instance : VB_NONE;
}

// The first of the lights that are in that world alone or, with VB_EVERY_WORLD, in all; the others follow through
// scene->light_links. VB_NONE if there is none.
static inline uint32_t vb_first_light(const vb_scene *scene, uint32_t world) {
    return world == VB_EVERY_WORLD       ? scene->first_shared_light
           : world < scene->worlds.count ? scene->worlds.items[world].first_light
                                         : VB_NONE;
}

// Its map is an index into scene->maps, or VB_NONE for the built-in daylight.
static inline vb_environment vb_world_environment(const vb_scene *scene, uint32_t world) {
    bool has_own = world < scene->worlds.count && scene->worlds.items[world].has_environment;
    return has_own ? scene->worlds.items[world].environment : scene->environment;
}

// Whether a view of that world would see the draw, which is not free.
static inline bool vb_draw_is_in(const vb_scene *scene, size_t draw, uint32_t world) {
    uint32_t own = vb_draw_instance(scene, draw)->world;
    return own == world || own == VB_EVERY_WORLD;
}

// As vb_bounds_walk, over the draws that are shown in that world.
void vb_walk_world(const vb_scene *scene, uint32_t world, vb_box_visitor *visit, void *user);
// The same over the draws that are in that world alone.
void vb_walk_own_draws(const vb_scene *scene, uint32_t world, vb_box_visitor *visit, void *user);
// The box around all that is shown in that world; or around a part of it, if that has a side as long as `enough`. With
// INFINITY, the cost follows the world's own draws.
vb_box vb_world_bounds(const vb_scene *scene, uint32_t world, double enough);

#endif
