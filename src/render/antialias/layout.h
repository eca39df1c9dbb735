#ifndef VB_RENDER_ANTIALIAS_LAYOUT_H
#define VB_RENDER_ANTIALIAS_LAYOUT_H

#include "render/target/layout.h"

// Each holds compressed colour and coverage, as four half floats a pixel.
SHARED_STRUCT(AntialiasData) {
    POINTER(uvec2) current;
    POINTER(uvec2) history;
    POINTER(uvec2) next_history;
    uint has_history, padding;
};

#endif
