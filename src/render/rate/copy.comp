// Gives the other pixels of a coarse quad its first pixel's G-buffer texel, at their own distance.
#version 460
#include "render/target/screen.glsl"

#include "render/rate/roles.glsl"

void main() {
    uvec2 pixel = screen_pixel();
    uint role = in_picture(pixel) ? material_role(SCREEN_VIEW, pixel) : ROLE_FULL;
    if (role != ROLE_COPY)
        return;
    GBufferTexel texel = WRITABLE(GBufferTexel, frame.resolve.gbuffer).at[result_index(SCREEN_VIEW, pixel & ~1u, 0)];
    // A texel that is already lit keeps its radiance where the distance would be.
    if (texel.material >> 31 == 0)
        texel.distance += distance_at_depth(SCREEN_VIEW, load_depth(SCREEN_VIEW, pixel, 0)) -
                          distance_at_depth(SCREEN_VIEW, load_depth(SCREEN_VIEW, pixel & ~1u, 0));
    WRITABLE(GBufferTexel, frame.resolve.gbuffer).at[result_index(SCREEN_VIEW, pixel, 0)] = texel;
}
