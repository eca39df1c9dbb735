#include "render/light/light.h"

void vb_light_prepare(vb_light_stage *light, const vb_scene *scene, const vb_settings *settings) {
    vb_light sun = {.direction = {-0.35f, -0.8f, -0.5f}, .color = {1, 0.95f, 0.88f}, .intensity = 2.5f};
    for (size_t i = scene->lights.count; i-- > 0;)
        if (scene->lights.items[i].type == VB_LIGHT_DIRECTIONAL)
            sun = scene->lights.items[i];
    light->data.exposure = exp2f(settings->exposure);
    vb_store3(light->data.to_sun, vb_scale(vb_normalize(VB_VEC3(sun.direction)), -1));
    vb_store3(light->data.sun_illuminance, vb_scale(VB_VEC3(sun.color), sun.intensity));
}
