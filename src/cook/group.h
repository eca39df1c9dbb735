// A group of clusters as one patch, ready to be simplified and measured against.
#ifndef VB_COOK_GROUP_H
#define VB_COOK_GROUP_H

#include "cook/deviation.h"
#include "cook/source.h"

enum { VB_GROUP_CLUSTERS = 16, VB_MAX_GROUP_CLUSTERS = VB_GROUP_CLUSTERS * 3 / 2 };

// What all groups of a level read.
typedef struct vb_level {
    const vb_draft *draft;
    uint32_t number;  // of the level being made
    uint32_t *owners; // for each of the primitive's points: `shared` if it is in several groups
    uint32_t shared;
    uint32_t *sources; // for each point, a source triangle that has it
    bool is_one_group;
} vb_level;

typedef struct vb_group {
    vb_cluster *members[VB_MAX_GROUP_CLUSTERS];
    size_t member_count;
    LodBound bound;  // holds the members' own. Its radius is the unit of `positions` and `measured`
    double thinning; // the area that the members have lost

    vb_patch patch;
    // For each vertex of the patch.
    vec3 *positions;
    uint32_t *points;           // the first with the same position
    uint32_t *primitive_points; // as in vb_cluster
    bool *locked;

    vb_measured_surface measured; // over `points`
} vb_group;

// Free the group whether or not it succeeds.
bool vb_group_create(const vb_level *level, vb_cluster *const *members, size_t member_count, vb_group *group,
                     vb_error *error);
void vb_group_free(vb_group *group);

#endif
