#include "scene/world.h"

#include "scene/check.h"

bool vb_check_world(uint32_t world, vb_error *error) {
    return world < VB_MAX_WORLDS ||
           vb_fail(error, VB_ERROR_LIMIT, "there is no world %u: they are numbered 0 to %d", world, VB_MAX_WORLDS - 1);
}

bool vb_reserve_world(vb_scene *scene, uint32_t world, vb_error *error) {
    if (world == VB_EVERY_WORLD || world < scene->worlds.count)
        return true;
    if (!vb_check_world(world, error) || !vb_reserve(&scene->worlds, world + 1 - scene->worlds.count, error))
        return false;
    while (scene->worlds.count <= world)
        scene->worlds.items[scene->worlds.count++] =
            (vb_scene_world){.first_instance = VB_NONE, .first_light = VB_NONE};
    return true;
}

// ---- Members

static void join(vb_links *links, uint32_t *first, uint32_t index) {
    links[index] = (vb_links){VB_NONE, *first};
    if (*first != VB_NONE)
        links[*first].previous = index;
    *first = index;
}

static void leave(vb_links *links, uint32_t *first, uint32_t index) {
    vb_links own = links[index];
    *(own.previous == VB_NONE ? first : &links[own.previous].next) = own.next;
    if (own.next != VB_NONE)
        links[own.next].previous = own.previous;
}

void vb_instance_join_world(vb_scene *scene, uint32_t index) {
    uint32_t world = scene->instances.items[index].world;
    if (world == VB_EVERY_WORLD)
        return;
    join(scene->instance_links.items, &scene->worlds.items[world].first_instance, index);
    scene->world_instances++;
}

void vb_instance_leave_world(vb_scene *scene, uint32_t index) {
    uint32_t world = scene->instances.items[index].world;
    if (world == VB_EVERY_WORLD)
        return;
    leave(scene->instance_links.items, &scene->worlds.items[world].first_instance, index);
    scene->world_instances--;
}

static uint32_t *light_list(vb_scene *scene, uint32_t world) {
    return world == VB_EVERY_WORLD ? &scene->first_shared_light : &scene->worlds.items[world].first_light;
}

void vb_light_join_world(vb_scene *scene, uint32_t index, uint32_t world) {
    scene->light_worlds.items[index] = world;
    scene->light_worlds.count = scene->light_links.count = scene->lights.count;
    join(scene->light_links.items, light_list(scene, world), index);
    scene->world_lights += world != VB_EVERY_WORLD;
}

void vb_light_leave_world(vb_scene *scene, uint32_t index) {
    uint32_t world = scene->light_worlds.items[index];
    leave(scene->light_links.items, light_list(scene, world), index);
    scene->world_lights -= world != VB_EVERY_WORLD;
    scene->light_worlds.items[index] = VB_EVERY_WORLD;
}

// ---- Bounds

static void visit_instance(const vb_scene *scene, uint32_t index, vb_box_visitor *visit, void *user) {
    uint32_t draw = scene->instances.items[index].first_draw;
    for (; draw != VB_NONE && vb_draw_is_shown(scene, draw); draw = scene->draws.items[draw].next) {
        vb_box box = vb_draw_bounds(scene, draw);
        if (!vb_box_is_empty(box))
            visit(user, &box, draw);
    }
}

void vb_walk_own_draws(const vb_scene *scene, uint32_t world, vb_box_visitor *visit, void *user) {
    for (uint32_t i = vb_first_instance(scene, world); i != VB_NONE; i = scene->instance_links.items[i].next)
        visit_instance(scene, i, visit, user);
}

void vb_walk_world(const vb_scene *scene, uint32_t world, vb_box_visitor *visit, void *user) {
    vb_bounds_walk(&scene->draw_boxes, visit, user);
    vb_walk_own_draws(scene, world, visit, user);
}

static bool include(void *whole, const vb_box *box, uint32_t draw) {
    (void)draw;
    *(vb_box *)whole = vb_box_union(*(vb_box *)whole, *box);
    return true;
}

vb_box vb_world_bounds(const vb_scene *scene, uint32_t world, double enough) {
    vb_box box = scene->bounds;
    for (uint32_t i = vb_first_instance(scene, world); i != VB_NONE && vb_box_longest_side(box) < enough;
         i = scene->instance_links.items[i].next)
        visit_instance(scene, i, include, &box);
    return box;
}
