#include "import/pointer.h"

#include "import/json.h"

#include <string.h>

static const char *after_step(const char *end) {
    return *end == '/' ? end + 1 : *end ? NULL : end;
}

bool vb_pointer_skip(const char **text, const char *steps) {
    const char *next = strncmp(*text, steps, strlen(steps)) == 0 ? after_step(*text + strlen(steps)) : NULL;
    *text = next ? next : *text;
    return next != NULL;
}

uint32_t vb_pointer_index(const char **text, size_t count) {
    const size_t digits = strspn(*text, "0123456789");
    const unsigned long long index = strtoull(*text, NULL, 10);
    if (!digits || index >= count || !after_step(*text + digits))
        return VB_NONE;
    *text = after_step(*text + digits);
    return (uint32_t)index;
}

static vb_pointer parse(const vb_gltf *gltf, const char *text) {
    const struct {
        const char *steps;
        const json_t *json;
    } lists[] = {[VB_IN_NODES] = {"/nodes", gltf->nodes},
                 [VB_IN_MATERIALS] = {"/materials", gltf->materials},
                 [VB_IN_LIGHTS] = {"/extensions/KHR_lights_punctual/lights", gltf->lights},
                 [VB_IN_CAMERAS] = {"/cameras", gltf->cameras}};
    for (vb_pointer_list list = VB_IN_NODES; list < VB_COUNT_OF(lists); list++) {
        const char *rest = text;
        const uint32_t index = vb_pointer_skip(&rest, lists[list].steps)
                                   ? vb_pointer_index(&rest, json_array_size(lists[list].json))
                                   : VB_NONE;
        if (index != VB_NONE)
            return (vb_pointer){list, index, json_array_get(lists[list].json, index), rest};
    }
    return (vb_pointer){0};
}

vb_pointer vb_channel_pointer(const vb_gltf *gltf, const json_t *channel) {
    const json_t *target = vb_json_object(gltf, channel, "target");
    const char *pointer = vb_json_string(gltf, vb_json_extension(gltf, target, "KHR_animation_pointer"), "pointer");
    if (pointer)
        return parse(gltf, pointer);
    const char *path = vb_json_string(gltf, target, "path");
    const uint32_t node = vb_json_index(gltf, target, "node", gltf->nodes);
    return path && node != VB_NONE ? (vb_pointer){VB_IN_NODES, node, json_array_get(gltf->nodes, node), path}
                                   : (vb_pointer){0};
}
