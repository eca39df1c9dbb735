// The LOD graph: group the clusters, simplify each group inside its locked border, split it again, and repeat.
#ifndef VB_COOK_LOD_H
#define VB_COOK_LOD_H

#include "cook/source.h"

// Adds the coarser levels to a draft that has only level 0.
bool vb_lod_build(vb_draft *draft, vb_cook_share *share, vb_error *error);

#endif
