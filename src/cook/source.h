// Level 0: a primitive's own triangles as clusters, over welded and packed vertices.
#ifndef VB_COOK_SOURCE_H
#define VB_COOK_SOURCE_H

#include "cook/clusters.h"
#include "cook/progress.h"

#include <visbuf/scene.h>

// A primitive while it is being cooked.
typedef struct vb_draft {
    vb_cluster_list clusters; // level by level
    uint32_t *attributes;
    uint32_t attribute_mask, attribute_stride, vertex_count;
} vb_draft;

// The primitive has triangles, and tangents only with normals. `source_indices` are its indices in the scene.
// Free the draft whether or not it succeeds.
bool vb_draft_create(const vb_primitive *primitive, const uint32_t *source_indices, vb_cook_share *share,
                     vb_draft *draft, vb_error *error);
void vb_draft_free(vb_draft *draft);

#endif
