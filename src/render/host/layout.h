#ifndef VB_RENDER_HOST_LAYOUT_H
#define VB_RENDER_HOST_LAYOUT_H

#include "render/target/layout.h"

SHARED_STRUCT(HostData) {
    uint depth, padding;
};

#endif
