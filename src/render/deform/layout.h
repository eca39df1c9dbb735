#ifndef VB_RENDER_DEFORM_LAYOUT_H
#define VB_RENDER_DEFORM_LAYOUT_H

#include "render/cull/layout.h"

SHARED_STRUCT(DeformData) {
    uint capacity, padding;
};

#endif
