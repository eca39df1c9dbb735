// Simplifies what meshoptimizer must leave alone: corners of UV islands, hard edges on borders, non-manifold joints.
#ifndef VB_COOK_MERGE_H
#define VB_COOK_MERGE_H

#include "cook/simplify.h"

// Merges the ends of the shortest edges of `result` until it has about `goal` triangles. A vertex that moves keeps its
// attributes, so neither shape nor texture shifts by more than it moved.
bool vb_merge_short_edges(const vb_simplify_input *input, uint32_t goal, vb_simplified *result, vb_error *error);

#endif
