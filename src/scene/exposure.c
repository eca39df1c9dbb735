// How far to stop down for a scene's own lights.
#include "scene/world.h"

#include <float.h>

// In lux. The built-in daylight gives about the first. Scenes are left alone up to the second, and from the third they
// are brought down to daylight. A lamp lights only what is near it that brightly, so it is given more room.
static const double DAYLIGHT = 4, TOLERATED = 32, GLARING = 128, LAMP_LENIENCE = 4;

static double strength(const vb_light *light) {
    return light->intensity * fmaxf(light->color[0], fmaxf(light->color[1], light->color[2]));
}

typedef struct nearest {
    vb_vec3 position;
    double least;   // a distance; and a thing smaller than this is taken for a bulb or a shade
    double squared; // of the distance to the nearest surface so far
} nearest;

static double squared_gap(vb_vec3 position, vb_box box) {
    vb_vec3 outside = vb_sub(position, vb_min3(vb_max3(position, box.lower), box.upper));
    return vb_dot(outside, outside);
}

// Surfaces are taken to lie half of the box's shortest side within it, as in a room.
static double squared_distance(vb_vec3 position, vb_box box) {
    vb_vec3 size = vb_box_size(box);
    double within = VB_MIN(size.x, VB_MIN(size.y, size.z)) / 2;
    return squared_gap(position, box) + within * within;
}

static bool approach(void *user, const vb_box *box, uint32_t draw) {
    nearest *search = user;
    if (vb_box_longest_side(*box) < search->least)
        return false;
    if (draw != VB_NONE)
        search->squared = fmin(search->squared, squared_distance(search->position, *box));
    return squared_gap(search->position, *box) < search->squared;
}

// What a lamp casts on the draw that is nearest to it, or else on the world's box. That is no nearer than a metre,
// unless the whole world is small.
static double illuminance(const vb_light *light, const vb_scene *scene, uint32_t world, vb_box bounds) {
    double intensity = strength(light);
    if (light->type == VB_LIGHT_DIRECTIONAL)
        return intensity;
    if (vb_box_is_empty(bounds))
        return 0;
    nearest search = {VB_VEC3(light->position), fmin(vb_box_longest_side(bounds) / 4, 1), INFINITY};
    vb_walk_world(scene, world, approach, &search);
    double squared = isinf(search.squared) ? squared_distance(search.position, bounds) : search.squared;
    squared = fmax(squared, search.least * search.least);
    double ratio = light->range > 0 ? squared / ((double)light->range * light->range) : 0;
    return squared > 0 && ratio < 1 ? intensity * (1 - ratio * ratio) / squared : 0;
}

void vb_meter_lights(vb_scene *scene) {
    for (size_t i = 0; !vb_box_is_empty(scene->bounds) && i < scene->lights.count; i++)
        if (scene->light_worlds.items[i] == VB_EVERY_WORLD && !scene->world_instances)
            vb_entry_of(scene, VB_KIND_LIGHT, i)->reading =
                (float)fmin(illuminance(&scene->lights.items[i], scene, 0, scene->bounds), FLT_MAX);
}

// The lux from all suns together, and from the brightest lamp.
typedef struct brightness {
    double suns, lamp;
    double unmetered; // the greatest intensity among the lamps that have no reading, which `lamp` leaves out
} brightness;

// With no bounds, lamps that have no reading are set aside.
static brightness meter(const vb_scene *scene, uint32_t world, const vb_box *bounds) {
    brightness found = {0};
    const uint32_t firsts[] = {vb_first_light(scene, VB_EVERY_WORLD), vb_first_light(scene, world)};
    for (int list = 0; list < (world == VB_EVERY_WORLD ? 1 : 2); list++) {
        for (uint32_t i = firsts[list]; i != VB_NONE; i = scene->light_links.items[i].next) {
            const vb_light *light = &scene->lights.items[i];
            double reading = scene->registries[VB_KIND_LIGHT].entries.items[i].reading;
            if (light->type == VB_LIGHT_DIRECTIONAL)
                found.suns += reading == VB_UNMETERED ? strength(light) : reading;
            else if (reading != VB_UNMETERED)
                found.lamp = fmax(found.lamp, reading);
            else if (bounds)
                found.lamp = fmax(found.lamp, illuminance(light, scene, world, *bounds));
            else
                found.unmetered = fmax(found.unmetered, strength(light));
        }
    }
    return found;
}

// A lamp is taken to be at least a quarter of the world's longest side away, up to a metre. So once that side is known
// to be long enough, a weak lamp cannot matter, and the rest of the world's draws need not be visited.
static brightness meter_world(const vb_scene *scene, uint32_t world) {
    brightness found = meter(scene, world, NULL);
    if (found.unmetered == 0)
        return found;
    double room = (TOLERATED - found.suns) * LAMP_LENIENCE;
    double enough = found.lamp <= room && found.unmetered <= room ? 4 * sqrt(found.unmetered / room) : INFINITY;
    vb_box bounds = vb_world_bounds(scene, world, enough);
    return vb_box_longest_side(bounds) >= enough ? found : meter(scene, world, &bounds);
}

float vb_scene_exposure(const vb_scene *scene) {
    return vb_world_exposure(scene, 0);
}

float vb_world_exposure(const vb_scene *scene, uint32_t world) {
    if (!scene)
        return 0;
    brightness found = meter_world(scene, world);
    double glare = found.suns + found.lamp / LAMP_LENIENCE;
    if (glare <= TOLERATED)
        return 0;
    double share = fmin(log2(glare / TOLERATED) / log2(GLARING / TOLERATED), 1);
    return (float)fmax(-share * log2((found.suns + found.lamp) / DAYLIGHT), -64);
}
