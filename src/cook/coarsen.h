// One step of the LOD graph: a group of clusters gets parents with fewer triangles, and a measured error.
#ifndef VB_COOK_COARSEN_H
#define VB_COOK_COARSEN_H

#include "cook/group.h"

static inline bool vb_is_worth_a_level(uint32_t level, uint64_t triangle_count) {
    const uint64_t coarsest = 12;
    return level < MAX_LOD_LEVELS && triangle_count > coarsest;
}

// Appends the parents, or nothing if the group does not simplify. A level's only group may go on to further levels.
bool vb_coarsen(const vb_level *level, vb_cluster *const *members, size_t member_count, vb_cluster_list *made,
                vb_error *error);

#endif
