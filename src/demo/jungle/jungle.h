// A rainforest valley. A stream winds along Z at height 0; each plant's mesh is rooted at its origin.
#ifndef VB_DEMO_JUNGLE_JUNGLE_H
#define VB_DEMO_JUNGLE_JUNGLE_H

#include "demo/shapes.h"

// Those before BARK name both a material and the plant that is made of it.
typedef enum vb_jungle_material {
    GRASS,
    SEDGE,
    FERN,
    TARO,
    BROMELIAD,
    SHRUB,
    BANANA,
    TREE_FERN,
    PALM,
    CANOPY_TREE,
    BARK,
    FOREST_FLOOR,
    MOSSY_ROCK,
    STREAM,
    JUNGLE_MATERIALS
} vb_jungle_material;

enum { PLANT_KINDS = BARK, PLANT_VARIANTS = 3 };

typedef struct vb_plant {
    uint32_t leaves;
    uint32_t trunk; // VB_NONE if it has none
} vb_plant;

void vb_jungle_paint(vb_builder *builder);
vb_plant vb_jungle_model_plant(vb_builder *builder, vb_jungle_material kind);

#endif
