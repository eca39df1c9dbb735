// For classification: which lights cannot reach a sample.
#ifndef LIGHT_CLASS_GLSL
#define LIGHT_CLASS_GLSL

#include "render/light/local/froxels.glsl"
#include "render/light/sun/mask.glsl"

// `depth` is the sample's. Leaving out what the class names must not change the colour of the triangle that it leads.
uint light_class(uint view, uvec2 pixel, uint sample_index, float depth) {
    bool local_lights = frame.light.local.count != 0 && groups_in(froxel_at(view, pixel, depth)) != 0;
    return (sun_visibility(view, pixel, sample_index) > 0 ? 0 : CLASS_NO_SUN) |
           (local_lights ? 0 : CLASS_NO_LOCAL_LIGHTS);
}

#endif
