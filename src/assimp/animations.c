#include "assimp/parsed.h"

#include <string.h>

typedef struct timeline {
    vb_conversion *job;
    uint32_t node;
    double ticks_per_second;
} timeline;

static bool add_vectors(const timeline *line, vb_channel_path path, const struct aiVectorKey *keys, uint32_t count) {
    vb_channel channel = {.node = line->node, .path = path, .key_count = count};
    if (!vb_channel_allocate(line->job, &channel))
        return false;
    for (size_t i = 0; i < count; i++) {
        channel.times[i] = (float)(keys[i].mTime / line->ticks_per_second);
        vb_store3(channel.values + 3 * i, vb_vector_of(keys[i].mValue));
    }
    return vb_add_channel(line->job, channel);
}

static bool add_rotations(const timeline *line, const struct aiQuatKey *keys, uint32_t count) {
    vb_channel channel = {.node = line->node, .path = VB_MOVES_ROTATION, .key_count = count};
    if (!vb_channel_allocate(line->job, &channel))
        return false;
    for (size_t i = 0; i < count; i++) {
        channel.times[i] = (float)(keys[i].mTime / line->ticks_per_second);
        struct aiQuaternion turn = keys[i].mValue;
        memcpy(channel.values + 4 * i, (float[]){turn.x, turn.y, turn.z, turn.w}, sizeof(float[4]));
    }
    return vb_add_channel(line->job, channel);
}

static bool add_weights(const timeline *line, const struct aiMeshMorphKey *keys, uint32_t count) {
    vb_channel channel = {.node = line->node, .path = VB_MOVES_WEIGHTS, .key_count = count};
    if (!vb_channel_allocate(line->job, &channel))
        return false;
    for (size_t i = 0; i < count; i++) {
        channel.times[i] = (float)(keys[i].mTime / line->ticks_per_second);
        for (uint32_t j = 0; j < keys[i].mNumValuesAndWeights; j++)
            if (keys[i].mValues[j] < channel.width)
                channel.values[i * channel.width + keys[i].mValues[j]] = (float)keys[i].mWeights[j];
    }
    return vb_add_channel(line->job, channel);
}

static bool add_channels(const vb_parsed *parsed, const struct aiAnimation *from) {
    enum { FRAME_RATE_OF_3DS = 30 };
    timeline line = {parsed->job,
                     .ticks_per_second = from->mTicksPerSecond > 0 ? from->mTicksPerSecond : FRAME_RATE_OF_3DS};
    bool ok = true;
    for (uint32_t i = 0; ok && i < from->mNumChannels; i++) {
        const struct aiNodeAnim *keys = from->mChannels[i];
        line.node = vb_recall(parsed->node_numbers, keys->mNodeName.data);
        ok = line.node == VB_NONE || !vb_node_at(line.job, line.node)->has_parts ||
             (add_vectors(&line, VB_MOVES_TRANSLATION, keys->mPositionKeys, keys->mNumPositionKeys) &&
              add_rotations(&line, keys->mRotationKeys, keys->mNumRotationKeys) &&
              add_vectors(&line, VB_MOVES_SCALE, keys->mScalingKeys, keys->mNumScalingKeys));
    }
    for (uint32_t i = 0; ok && i < from->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *keys = from->mMorphMeshChannels[i];
        line.node = vb_recall(parsed->node_numbers, keys->mName.data);
        ok = line.node == VB_NONE || add_weights(&line, keys->mKeys, keys->mNumKeys);
    }
    return ok;
}

// Without clips, a COLLADA file's animations all play together.
bool vb_parsed_animations(const vb_parsed *parsed) {
    bool together = parsed->format == VB_COLLADA && !parsed->collada.has_clips;
    for (uint32_t i = 0; i < parsed->scene->mNumAnimations; i++) {
        const struct aiAnimation *from = parsed->scene->mAnimations[i];
        bool is_named = parsed->format != VB_3DS && !together;
        if ((!(together && i) && !vb_begin_animation(parsed->job, is_named ? from->mName.data : NULL)) ||
            !add_channels(parsed, from))
            return false;
    }
    return true;
}
