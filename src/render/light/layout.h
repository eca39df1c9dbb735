#ifndef VB_RENDER_LIGHT_LAYOUT_H
#define VB_RENDER_LIGHT_LAYOUT_H

#include "render/target/layout.h"

// A pixel's light class says which lights cannot reach it. A shader has its class in the top bits of its features, and
// leaves their code out.
#define CLASS_NO_SUN 1u
#define CLASS_NO_LOCAL_LIGHTS 2u
#define LIGHT_CLASSES 4
#define LIGHT_CLASS_SHIFT 30

SHARED_STRUCT(LightData) {
    vec3 to_sun;
    vec3 sun_illuminance;
};

#endif
