// With deferred lighting, a thread finds the terms that a coarse quad shares. VARIANT is those terms.
#version 460
#include "render/shared/screen.glsl"

#include "render/rate/deferred.glsl"

void main() {
    uvec2 pixel = screen_pixel() * 2;
    if (!in_picture(pixel) || (role_byte(SCREEN_VIEW, pixel) & ROLE_MASK) != ROLE_PRIMARY)
        return;
    GBufferTexel texel = load_gbuffer(SCREEN_VIEW, pixel, 0);
    Surface surface = unpack_surface(texel);
    vec3 radiance = light_terms(surface, SCREEN_VIEW, pixel, 0, texel.distance, VARIANT);
    WRITABLE(uvec2, frame.rate.coarse_radiance).at[quad_index(SCREEN_VIEW, pixel)] =
        pack_radiance(radiance / reflectance_to_share(surface), 0);
}
