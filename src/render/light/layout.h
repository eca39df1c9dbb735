#ifndef VB_RENDER_LIGHT_LAYOUT_H
#define VB_RENDER_LIGHT_LAYOUT_H

#include "render/target/layout.h"

SHARED_STRUCT(LightData) {
    vec3 to_sun;
    float exposure; // a factor, applied before radiance is stored
    vec3 sun_illuminance;
    uint padding;
};

#endif
