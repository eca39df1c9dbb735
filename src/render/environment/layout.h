#ifndef VB_RENDER_ENVIRONMENT_LAYOUT_H
#define VB_RENDER_ENVIRONMENT_LAYOUT_H

#include "render/target/layout.h"

SHARED_STRUCT(EnvironmentData) {
    float exposure; // a factor, applied before radiance is stored
    uint padding;
};

#endif
