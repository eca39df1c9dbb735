#ifndef VB_RENDER_LIGHT_MAPS_LAYOUT_H
#define VB_RENDER_LIGHT_MAPS_LAYOUT_H

#include "render/target/layout.h"

// A map's side is a multiple of this, so its rows have no padding.
#define MAP_SIDE_STEP 32

// Square pictures of the scene's depth, as a light sees it.
SHARED_STRUCT(DepthMaps) {
    POINTER(float) depths;
    POINTER(View) views;
    uint side;
    uint capacity; // 0 if there are none
};

#endif
