// Keeps what the reference frame shows, for validate.comp.
#version 460
#include "render/debug/picture.glsl"

#include "render/debug/ids.glsl"

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    uint at = pixel_index(SCREEN_VIEW, pixel);
    WRITABLE(uint, frame.debug.reference_colors).at[at] = read_picture();
    [[unroll]] for (uint i = 0; i < SAMPLES; i++)
        WRITABLE(uvec2, frame.debug.reference_triangles).at[at * SAMPLES + i] =
            triangle_key(load_id(SCREEN_VIEW, pixel, i));
}
