#include "render/light/light.h"

bool vb_light_prepare(vb_light_stage *light, vb_gpu *gpu, const vb_light_inputs *inputs, vb_error *error) {
    (void)gpu, (void)error;
    vb_light sun = inputs->environment->sun;
    for (size_t i = inputs->scene->lights.count; i-- > 0;)
        if (inputs->scene->lights.items[i].type == VB_LIGHT_DIRECTIONAL)
            sun = inputs->scene->lights.items[i];
    light->classes = 1u << CLASS_NO_LOCAL_LIGHTS;
    vb_store3(light->data.to_sun, vb_scale(vb_normalize(VB_VEC3(sun.direction)), -1));
    vb_store3(light->data.sun_illuminance, vb_scale(VB_VEC3(sun.color), sun.intensity));
    return true;
}

void vb_light_aim(vb_light_stage *light, const vb_scene *scene, const vb_target *camera) {
    (void)light, (void)scene, (void)camera;
}

void vb_light_begin(vb_commands *commands, const vb_light_stage *light, uint32_t first_block, const Frame *others) {
    (void)commands, (void)light, (void)first_block, (void)others;
}

void vb_light_record(vb_commands *commands, const vb_light_stage *light, const vb_target *camera,
                     const vb_geometry *geometry, uint32_t camera_block, uint32_t first_block) {
    (void)commands, (void)light, (void)camera, (void)geometry, (void)camera_block, (void)first_block;
}

void vb_light_read_back(vb_commands *commands, const vb_light_stage *light, const vb_buffer *report, size_t offset) {
    (void)commands, (void)light, (void)report, (void)offset;
}

bool vb_light_review(vb_light_stage *light, const vb_light_report *report, vb_stats *stats, vb_error *error) {
    (void)light, (void)report, (void)stats, (void)error;
    return true;
}

void vb_light_free(vb_light_stage *light) {
    (void)light;
}
