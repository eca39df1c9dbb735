#include "render/environment/environment.h"

bool vb_environment_prepare(vb_environment_stage *environment, vb_gpu *gpu, const vb_scene *scene,
                            const vb_settings *settings, bool wanted, vb_error *error) {
    (void)gpu, (void)wanted, (void)error;
    environment->has_sun = true;
    for (size_t i = 0; i < scene->lights.count; i++)
        environment->has_sun &= scene->lights.items[i].type != VB_LIGHT_DIRECTIONAL;
    environment->sun = (vb_light){.direction = {-0.35f, -0.8f, -0.5f}, .color = {1, 0.95f, 0.88f}, .intensity = 2.5f};
    environment->data.exposure = exp2f(settings->exposure);
    return true;
}

void vb_environment_free(vb_environment_stage *environment) {
    (void)environment;
}
