#ifndef VB_RENDER_DEBUG_LAYOUT_H
#define VB_RENDER_DEBUG_LAYOUT_H

#include "render/target/layout.h"

SHARED_STRUCT(DebugData) {
    uint view, padding;
};

#endif
