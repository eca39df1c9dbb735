// Lights the G-buffer: each triangle in each pixel once, whichever path wrote it.
#version 460
#include "render/shared/screen.glsl"

#include "render/rate/deferred.glsl"

// A copy has its primary's material, at its own distance. A texel that is already lit keeps radiance there instead.
GBufferTexel load_texel(uvec2 pixel, uint leader, bool is_copy) {
    GBufferTexel texel = load_gbuffer(SCREEN_VIEW, is_copy ? pixel & ~1u : pixel, leader);
    if (is_copy && texel.material >> 24 < TEXEL_ALREADY_LIT)
        texel.distance += distance_at_depth(SCREEN_VIEW, load_depth(SCREEN_VIEW, pixel, 0)) -
                          distance_at_depth(SCREEN_VIEW, load_depth(SCREEN_VIEW, pixel & ~1u, 0));
    return texel;
}

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    uint role = role_byte(SCREEN_VIEW, pixel), of_material = material_role(SCREEN_VIEW, pixel);
    uint shared_terms = (role & ROLE_MASK) >= ROLE_PRIMARY ? frame.rate.coarse_work & ALL_TERMS : 0;
    vec3 shared_light = shared_terms != 0 ? interpolated_radiance(SCREEN_VIEW, pixel, role) : vec3(0);

    uvec4 ids = ids_to_shade(load_ids(SCREEN_VIEW, pixel), of_material == ROLE_COPY ? ROLE_PRIMARY : of_material);
    uint leaders = leaders_of(ids);
    store_leaders(SCREEN_VIEW, pixel, leaders);
    [[dont_unroll]] while (leaders != 0) {
        uint leader = take_bit(leaders);
        GBufferTexel texel = load_texel(pixel, leader, of_material == ROLE_COPY);
        Surface surface = unpack_surface(texel);
        vec3 radiance = light_terms(surface, SCREEN_VIEW, pixel, leader, texel.distance, ALL_TERMS & ~shared_terms);
        if (ADAPTIVE_RATE)
            radiance += shared_light * reflectance_to_share(surface);
        store_radiance(SCREEN_VIEW, pixel, samples_showing(ids, pick(ids, leader)), radiance);
    }
}
