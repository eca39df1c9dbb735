// Reads the sun's shadow mask.
#ifndef LIGHT_SUN_MASK_GLSL
#define LIGHT_SUN_MASK_GLSL

#include "render/shared/pixels.glsl"

float sun_visibility(uint view, uvec2 pixel, uint sample_index) {
    if (frame.light.sun.maps.capacity == 0)
        return frame.light.sun.exists;
    return uint(frame.light.sun.mask.at[pixel_index(view, pixel) * SAMPLES + sample_index]) * (1.0 / 255);
}

#endif
