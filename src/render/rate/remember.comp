// Keeps each pixel's radiance for the next frame's reuse.comp.
#version 460
#include "render/shared/screen.glsl"

#include "render/rate/history.glsl"
#include "render/shared/roles.glsl"

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    PixelHistory now = identity_of(SCREEN_VIEW, pixel, load_ids(SCREEN_VIEW, pixel));
    uint role = role_byte(SCREEN_VIEW, pixel) & ROLE_MASK;
    if (role == ROLE_COPY)
        now.triangle = 0;
    if (now.triangle != 0) {
        vec4 radiance = load_radiance(SCREEN_VIEW, pixel, 0); // a reused pixel's count is its age
        now.radiance = pack_radiance(radiance.rgb, role == ROLE_REUSED ? uint(radiance.w) : 0);
    }
    WRITABLE(PixelHistory, frame.rate.history).at[pixel_index(SCREEN_VIEW, pixel)] = now;
}
