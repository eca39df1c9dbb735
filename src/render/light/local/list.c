// The lights as shaders see them.
#include "render/light/local/local.h"

double vb_light_power(const vb_light *light) {
    double luminous = light->intensity * vb_dot(VB_VEC3(light->color), (vb_vec3){0.2126, 0.7152, 0.0722});
    if (light->type == VB_LIGHT_DIRECTIONAL)
        return luminous;
    return luminous * 2 * VB_PI * (light->type == VB_LIGHT_SPOT ? 1 - cos((double)light->outer_angle) : 2);
}

bool vb_light_list_add(vb_light_list *list, const vb_light *light, vb_error *error) {
    return vb_light_power(light) == 0 || vb_push(list, error, *light);
}

static Light pack_light(const vb_light *source) {
    Light light = {.cone_offset = 1};
    vb_store3(light.direction, vb_normalize(VB_VEC3(source->direction)));
    vb_store3(light.intensity, vb_scale(VB_VEC3(source->color), source->intensity));
    if (source->type == VB_LIGHT_DIRECTIONAL) {
        light.flags = LIGHT_IS_DIRECTIONAL;
        return light;
    }
    vb_split_position(VB_VEC3(source->position), light.position_high, light.position_low);
    light.inverse_range = source->range > 0 ? 1 / source->range : 0;
    if (source->type == VB_LIGHT_SPOT) {
        double outer = cos((double)source->outer_angle),
               scale = 1 / fmax(cos((double)source->inner_angle) - outer, 0.001);
        light.cone_scale = (float)scale;
        light.cone_offset = (float)(-outer * scale);
    }
    return light;
}

static void measure_reach(vb_local_lights *local, const vb_light_list *list) {
    size_t ranged = 0;
    double sum = 0;
    local->reach = VB_EMPTY_BOX;
    for (size_t i = 0; i < list->count; i++) {
        const vb_light *light = &list->items[i];
        if (light->type == VB_LIGHT_DIRECTIONAL || light->range == 0)
            continue;
        vb_vec3 center = VB_VEC3(light->position), extent = {light->range, light->range, light->range};
        local->reach = vb_box_union(local->reach, (vb_box){vb_sub(center, extent), vb_add(center, extent)});
        sum += log((double)light->range);
        ranged++;
    }
    local->mean_range = ranged ? exp(sum / (double)ranged) : 0;
}

typedef struct {
    const vb_local_lights *local;
    const vb_light_list *list;
} upload;

static void record_upload(vb_commands *commands, const void *context) {
    const vb_local_lights *local = ((const upload *)context)->local;
    const vb_light_list *list = ((const upload *)context)->list;
    Light *staged = vb_stage(commands, &local->lights, 0, list->count * sizeof(Light));
    for (size_t i = 0; staged && i < list->count; i++)
        staged[i] = pack_light(&list->items[i]);
    for (uint32_t i = 0; staged && i < local->shadowed_count; i++)
        staged[local->shadowed[i].index].flags = local->shadowed[i].flags;
}

bool vb_local_load(vb_local_lights *local, vb_gpu *gpu, const vb_light_list *list, vb_error *error) {
    measure_reach(local, list);
    vb_local_choose_shadows(local, list);
    if (!vb_buffer_fit(gpu, &local->lights, "lights", list->count * sizeof(Light), error))
        return false;
    local->data.lights = local->lights.address;
    local->data.count = (uint32_t)list->count;
    return list->count == 0 || vb_gpu_run(gpu, record_upload, &(upload){local, list}, error);
}
