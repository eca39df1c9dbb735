// Finishes each pixel of this frame alone, for temporal antialiasing to read with its neighbours.
#version 460
#include "render/shared/screen.glsl"

#include "render/antialias/temporal.glsl"
#include "render/resolve/average.glsl"

void main() {
    uvec2 pixel = screen_pixel();
    vec4 plain;
    if (in_picture(pixel))
        WRITABLE(uvec2, frame.antialias.current).at[pixel_index(SCREEN_VIEW, pixel)] =
            compress(finished_pixel(SCREEN_VIEW, pixel, plain));
}
