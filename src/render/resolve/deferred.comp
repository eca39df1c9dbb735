// Lights the G-buffer: each triangle in each pixel once, whichever path wrote it.
#version 460
#include "render/target/screen.glsl"

#define WITHOUT_LAYERS
const bool ONE_MATERIAL_AT_A_TIME = false;
#include "render/resolve/results.glsl"
#include "render/shading/gbuffer.glsl"
#include "render/shading/lighting.glsl"

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    uvec4 ids = load_ids(SCREEN_VIEW, pixel);
    uint leaders = leaders_of(ids);
    store_leaders(SCREEN_VIEW, pixel, leaders);
    [[dont_unroll]] while (leaders != 0) {
        uint leader = take_bit(leaders);
        GBufferTexel texel = load_gbuffer(SCREEN_VIEW, pixel, leader);
        Surface surface = unpack_surface(texel);
        vec3 position = point_at(SCREEN_VIEW, vec2(pixel) + 0.5, texel.distance);
        vec3 radiance = light_surface(surface, ShadingPoint(position, surface.normal, SCREEN_VIEW, pixel, leader));
        store_radiance(SCREEN_VIEW, pixel, samples_showing(ids, pick(ids, leader)), radiance);
    }
}
