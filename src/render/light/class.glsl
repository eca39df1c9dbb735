// For classification: which lights cannot reach a sample.
#ifndef LIGHT_CLASS_GLSL
#define LIGHT_CLASS_GLSL

#include "render/target/pixels.glsl"

// `depth` is the sample's. Leaving out what the class names must not change the colour of the triangle that it leads.
uint light_class(uint view, uvec2 pixel, uint sample_index, float depth) {
    return CLASS_NO_LOCAL_LIGHTS;
}

#endif
