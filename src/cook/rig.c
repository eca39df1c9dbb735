#include "cook/rig.h"

#include "base/memory.h"
#include "cook/attributes.h"

#include <string.h>

enum {
    MAX_RIG_WORDS = 1 << 30,
    MAX_LISTED_JOINTS = 16, // a cluster with more is culled by the box of its whole draw
};

// A target's array 0 is of positions, which are not among the attributes. The rest are in the same order.
static bool is_morphed(const Rig *rig, int array) {
    return (rig->morphed_attributes << 1 | 1) >> array & 1;
}

static Rig describe(const vb_primitive *primitive, uint32_t attribute_mask) {
    Rig rig = {.influence_count = primitive->influence_count,
               .target_count = primitive->target_count,
               .vertex_count = primitive->vertex_count};
    for (uint32_t i = 0; i < primitive->target_count; i++)
        for (int array = 1; array < VB_TARGET_ARRAYS; array++)
            rig.morphed_attributes |= (vb_target_array(&primitive->targets[i], array) ? 1u : 0) << (array - 1);
    rig.morphed_attributes &= attribute_mask & vb_attribute_mask(primitive);
    for (int array = 0; array < VB_TARGET_ARRAYS; array++)
        rig.offset_stride += is_morphed(&rig, array) ? vb_target_width(array) : 0;
    return rig;
}

static void write_target(const Rig *rig, const vb_morph_target *target, uint32_t *words) {
    for (int array = 0; array < VB_TARGET_ARRAYS; array++) {
        const float *offsets = vb_target_array(target, array);
        size_t width = is_morphed(rig, array) ? vb_target_width(array) : 0;
        for (size_t vertex = 0; offsets && width && vertex < rig->vertex_count; vertex++)
            memcpy(words + vertex * rig->offset_stride, offsets + vertex * width, width * sizeof *offsets);
        words += width;
    }
}

// Returns the list's new length, which stops growing once it is too long.
static uint32_t add_joint(uint32_t *list, uint32_t count, uint32_t joint) {
    for (uint32_t i = 0; i < VB_MIN(count, MAX_LISTED_JOINTS); i++)
        if (list[i] == joint)
            return count;
    if (count < MAX_LISTED_JOINTS)
        list[count] = joint;
    return count + 1;
}

// Returns 0 if the cluster has too many joints, or a vertex that has none.
static uint32_t list_joints(const vb_primitive *primitive, const vb_cooked *cooked, size_t cluster, uint32_t *list) {
    size_t end =
        cluster + 1 < cooked->cluster_count ? cooked->clusters[cluster + 1].first_vertex : cooked->vertex_count;
    size_t width = primitive->influence_count;
    uint32_t count = 0;
    for (size_t vertex = cooked->clusters[cluster].first_vertex; vertex < end; vertex++) {
        size_t source = cooked->attributes[(cooked->vertices[vertex].index + 1ull) * cooked->attribute_stride - 1];
        bool weighted = false;
        for (size_t i = source * width; i < (source + 1) * width; i++) {
            if (primitive->weights[i] > 0)
                count = add_joint(list, count, primitive->joints[i]);
            weighted |= primitive->weights[i] > 0;
        }
        if (!weighted || count > MAX_LISTED_JOINTS)
            return 0;
    }
    return count;
}

bool vb_rig_cook(const vb_primitive *primitive, vb_cooked *cooked, vb_error *error) {
    Rig *rig = &cooked->rig;
    *rig = describe(primitive, cooked->attribute_mask);
    uint64_t influences = (uint64_t)rig->vertex_count * rig->influence_count;
    uint64_t target_words = (uint64_t)rig->vertex_count * rig->offset_stride;
    uint64_t count = 2 * influences + target_words * rig->target_count;
    uint64_t most = count + (uint64_t)cooked->cluster_count * MAX_LISTED_JOINTS;
    if (most > MAX_RIG_WORDS)
        return vb_fail(error, VB_ERROR_LIMIT, "a primitive's skin and morph targets need more than the limit of 4 GiB");
    uint32_t *words = cooked->rig_words = vb_alloc(most, sizeof *words, error);
    if (!words)
        return false;
    for (size_t i = 0; i < influences; i++) {
        words[2 * i] = primitive->weights[i] > 0 ? primitive->joints[i] : 0;
        memcpy(&words[2 * i + 1], &primitive->weights[i], sizeof(float));
    }
    rig->first_offset = (uint32_t)(2 * influences);
    for (size_t i = 0; i < rig->target_count; i++)
        write_target(rig, &primitive->targets[i], words + rig->first_offset + i * target_words);
    for (size_t i = 0; i < cooked->cluster_count; i++) {
        cooked->cluster_bounds[i].first_joint = (uint32_t)count;
        count += cooked->cluster_bounds[i].joint_count = list_joints(primitive, cooked, i, words + count);
    }
    cooked->rig_word_count = count;
    return true;
}
