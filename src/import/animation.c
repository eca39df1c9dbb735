// Animations. A channel that cannot be played is left out with a warning, since the model is still worth drawing.
#include "import/accessor.h"
#include "import/graph.h"
#include "import/json.h"
#include "scene/check.h"

#include <string.h>

// Fills in the node, the path and the width. False if there is nothing to move.
static bool read_target(const vb_gltf *gltf, const json_t *target, const vb_hierarchy *hierarchy, const vb_graph *graph,
                        vb_channel *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const char *path = vb_json_string(gltf, target, "path");
    uint32_t index = vb_json_index(gltf, target, "node", gltf->nodes), found = 0;
    while (found < VB_COUNT_OF(paths) && !(path && strcmp(path, paths[found]) == 0))
        found++;
    const vb_graph_node *node = index == VB_NONE ? NULL : &graph->nodes.items[hierarchy->nodes[index].rank];
    if (!node || found == VB_COUNT_OF(paths) || (found != VB_MOVES_WEIGHTS && !node->has_parts)) {
        vb_gltf_warn(gltf, VB_WARN_CHANNEL_TARGETS);
        return false;
    }
    const uint32_t widths[] = {3, 4, 3, node->weight_count};
    *channel = (vb_channel){.node = hierarchy->nodes[index].rank, .path = found, .width = widths[found]};
    return channel->width > 0;
}

static float *read_all(const vb_gltf *gltf, const json_t *sampler, const char *key, uint32_t width, size_t *count) {
    vb_accessor accessor;
    if (!vb_json_require(gltf, sampler, key) || !vb_accessor_open(gltf, sampler, key, width, width, &accessor))
        return NULL;
    *count = (size_t)accessor.elements.count * width;
    return vb_accessor_floats(gltf, &accessor, (vb_selection){.count = accessor.elements.count}, width);
}

// False if they cannot be played. The caller frees them.
static bool read_keys(const vb_gltf *gltf, const json_t *sampler, vb_channel *channel) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    size_t keys = 0, values = 0;
    channel->interpolation = (vb_interpolation)vb_json_choice(gltf, sampler, "interpolation", interpolations);
    channel->times = read_all(gltf, sampler, "input", 1, &keys);
    channel->values =
        read_all(gltf, sampler, "output", channel->path == VB_MOVES_WEIGHTS ? 1 : channel->width, &values);
    channel->key_count = (uint32_t)keys;
    if (!channel->times || !channel->values)
        return false;
    bool sound = keys > 0 && values == keys * channel->width * (channel->interpolation == VB_CUBIC_SPLINE ? 3 : 1) &&
                 vb_first_non_finite(channel->times, keys) == keys &&
                 vb_first_non_finite(channel->values, values) == values;
    for (size_t i = 1; sound && i < keys; i++)
        sound = channel->times[i - 1] <= channel->times[i];
    if (!sound)
        vb_gltf_warn(gltf, VB_WARN_CHANNEL_KEYS);
    return sound;
}

static bool read_animation(const vb_gltf *gltf, const json_t *json, const vb_hierarchy *hierarchy, vb_graph *graph) {
    const json_t *channels = vb_json_objects(gltf, json, "channels"),
                 *samplers = vb_json_objects(gltf, json, "samplers");
    if (!vb_reserve(&graph->animations, 1, gltf->error) ||
        !vb_reserve(&graph->channels, json_array_size(channels), gltf->error))
        return false;
    vb_animation *animation = &graph->animations.items[graph->animations.count++];
    *animation = (vb_animation){vb_copy_name(vb_json_name(json), gltf->error), .first_channel = graph->channels.count};
    for (size_t i = 0; i < json_array_size(channels) && vb_gltf_ok(gltf); i++) {
        const json_t *source = json_array_get(channels, i);
        vb_channel channel = {0};
        if (read_target(gltf, vb_json_object(gltf, source, "target"), hierarchy, graph, &channel) &&
            vb_json_require(gltf, source, "sampler") &&
            read_keys(gltf, vb_json_follow(gltf, source, "sampler", samplers), &channel)) {
            graph->channels.items[graph->channels.count++] = channel;
            animation->duration = fmax(animation->duration, channel.times[channel.key_count - 1]);
        } else {
            free(channel.times);
            free(channel.values);
        }
    }
    animation->end_channel = graph->channels.count;
    return vb_gltf_ok(gltf);
}

// Each channel has its own copy of its keys. What is wrong with a channel is left for reading it to find.
static bool claim_keys(const vb_gltf *gltf, const json_t *animation) {
    static const char *const keys[] = {"input", "output"};
    vb_gltf lenient = *gltf;
    lenient.json = NULL; // so that no fault is searched for
    const json_t *channels = json_object_get(animation, "channels"), *samplers = json_object_get(animation, "samplers");
    uint64_t floats = 0;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        lenient.error = &(vb_error){0};
        const json_t *sampler = vb_json_follow(&lenient, json_array_get(channels, i), "sampler", samplers);
        vb_accessor accessor;
        for (size_t key = 0; key < VB_COUNT_OF(keys); key++)
            if (json_object_get(sampler, keys[key]) && vb_accessor_open(&lenient, sampler, keys[key], 1, 4, &accessor))
                floats += (uint64_t)accessor.elements.count * accessor.elements.width;
    }
    return vb_gltf_claim_memory(gltf, animation, floats * sizeof(float));
}

bool vb_animations_read(const vb_gltf *gltf, const vb_hierarchy *hierarchy, vb_graph *graph) {
    for (size_t i = 0; i < json_array_size(gltf->animations); i++)
        if (!claim_keys(gltf, json_array_get(gltf->animations, i)))
            return false;
    for (size_t i = 0; i < json_array_size(gltf->animations); i++)
        if (!read_animation(gltf, json_array_get(gltf->animations, i), hierarchy, graph))
            return false;
    return vb_gltf_ok(gltf);
}
