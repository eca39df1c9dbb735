// Shaders move these records as 16-byte words, and so depend on where each member lies.
#include "render/layout.h"

#include <stddef.h>

#define WORDS(type, count) _Static_assert(sizeof(type) == (count) * sizeof(uint32_t), #type " has changed its size")
#define AT_WORD(type, member, word) \
    _Static_assert(offsetof(type, member) == (word) * sizeof(uint32_t), #type "." #member " has moved")

// shared/heap.glsl
WORDS(Bounds, sizeof(uvec4[BOUNDS_VECTORS]) / 4);
AT_WORD(Bounds, extent, 3);
AT_WORD(Bounds, cone, 6);
AT_WORD(Bounds, self, 8);
AT_WORD(Bounds, parent, 13);
AT_WORD(Bounds, first_joint, 18);
WORDS(BoundedCluster, sizeof(uvec4[BOUNDS_VECTORS + 1]) / 4);
AT_WORD(Cluster, first_triangle, 1);
AT_WORD(Cluster, counts, 2);

// shared/vertex.glsl
WORDS(Draw, 16);
AT_WORD(Draw, position_high, 9);
AT_WORD(Draw, part, 15);
WORDS(ClusterVertex, 4);
AT_WORD(ClusterVertex, index, 3);
WORDS(SwayingCluster, 4);
AT_WORD(SwayingCluster, first_vertex, 2);
WORDS(Run, 4);

// cull/records.glsl
WORDS(Placement, 32);
AT_WORD(Placement, draw, 16);
AT_WORD(Placement, material, 19);
AT_WORD(Placement, attributes, 20);
AT_WORD(Placement, lod_scale, 23);
AT_WORD(Placement, eye, 24);
AT_WORD(Placement, clusters, 28);
AT_WORD(Placement, end, 31);

// cull/clusters.comp
WORDS(Slot, 4);
AT_WORD(Slot, first_vertex, 1);
AT_WORD(Slot, detail, 3);
WORDS(CompactCluster, 4);
AT_WORD(CompactCluster, placement, 1);
AT_WORD(CompactCluster, first_triangle, 3);
AT_WORD(Counters, occluded_clusters, 8);
AT_WORD(Counters, transparent_clusters, 12);

// light/ambient/trace.comp
WORDS(AmbientTrace, 4);
AT_WORD(AmbientTrace, normal, 1);
AT_WORD(AmbientTrace, weights, 3);
