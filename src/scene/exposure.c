// How far to stop down for a scene's own lights.
#include "scene/scene.h"

#include <float.h>

// In lux. The built-in daylight gives about the first. Scenes are left alone up to the second, and from the third they
// are brought down to daylight. A lamp lights only what is near it that brightly, so it is given more room.
static const double DAYLIGHT = 4, TOLERATED = 32, GLARING = 128, LAMP_LENIENCE = 4;

// What a lamp casts on the surfaces nearest to it. Those are taken to lie beyond the scene's box, or half of its
// shortest side away within it, as in a room; and no nearer than a metre, unless the whole scene is small.
static double illuminance(const vb_light *light, vb_box bounds) {
    double intensity = light->intensity * fmaxf(light->color[0], fmaxf(light->color[1], light->color[2]));
    if (light->type == VB_LIGHT_DIRECTIONAL)
        return intensity;
    if (vb_box_is_empty(bounds))
        return 0;
    vb_vec3 position = VB_VEC3(light->position), size = vb_sub(bounds.upper, bounds.lower);
    vb_vec3 outside = vb_sub(position, vb_min3(vb_max3(position, bounds.lower), bounds.upper));
    double within = VB_MIN(size.x, VB_MIN(size.y, size.z)) / 2, least = VB_MAX(size.x, VB_MAX(size.y, size.z)) / 4;
    least = VB_MIN(least, 1);
    double squared = VB_MAX(vb_dot(outside, outside) + within * within, least * least);
    double ratio = light->range > 0 ? squared / ((double)light->range * light->range) : 0;
    return squared > 0 && ratio < 1 ? intensity * (1 - ratio * ratio) / squared : 0;
}

void vb_meter_lights(vb_scene *scene) {
    for (size_t i = 0; !vb_box_is_empty(scene->bounds) && i < scene->lights.count; i++)
        vb_entry_of(scene, VB_KIND_LIGHT, i)->reading =
            (float)fmin(illuminance(&scene->lights.items[i], scene->bounds), FLT_MAX);
}

float vb_scene_exposure(const vb_scene *scene) {
    if (!scene)
        return 0;
    double suns = 0, brightest_lamp = 0;
    for (size_t i = 0; i < scene->lights.count; i++) {
        const vb_light *light = &scene->lights.items[i];
        double reading = scene->registries[VB_KIND_LIGHT].entries.items[i].reading;
        reading = reading == VB_UNMETERED ? illuminance(light, scene->bounds) : reading;
        if (light->type == VB_LIGHT_DIRECTIONAL)
            suns += reading;
        else
            brightest_lamp = VB_MAX(brightest_lamp, reading);
    }
    double glare = suns + brightest_lamp / LAMP_LENIENCE;
    if (glare <= TOLERATED)
        return 0;
    double share = fmin(log2(glare / TOLERATED) / log2(GLARING / TOLERATED), 1);
    return (float)fmax(-share * log2((suns + brightest_lamp) / DAYLIGHT), -64);
}
