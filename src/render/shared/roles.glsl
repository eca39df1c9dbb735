// What variable-rate and temporal shading decided for each pixel.
#ifndef SHARED_ROLES_GLSL
#define SHARED_ROLES_GLSL

#include "render/shared/results.glsl"

uint quad_index(uint view, uvec2 pixel) {
    return (view * frame.target.view_pixels + (pixel.y & ~1u) * frame.target.row_pixels) / 4 + pixel.x / 2;
}

// With its flags.
uint role_byte(uint view, uvec2 pixel) {
    if (!ADAPTIVE_RATE && !TEMPORAL_RATE)
        return ROLE_FULL;
    return byte_of(frame.rate.roles.at[quad_index(view, pixel)], pixel.y % 2 * 2 + pixel.x % 2);
}

bool is_coarse(uint work) {
    return ADAPTIVE_RATE && (frame.rate.coarse_work & work) != 0;
}

// The role as the resolve sees it.
uint material_role(uint view, uvec2 pixel) {
    uint role = role_byte(view, pixel) & ROLE_MASK;
    return role == ROLE_REUSED || is_coarse(COARSE_MATERIAL) ? role : ROLE_FULL;
}

// Makes a pixel's IDs say what the resolve has to shade. A primary's first triangle stands for all its samples.
uvec4 ids_to_shade(uvec4 ids, uint role) {
    return role == ROLE_FULL ? ids : role == ROLE_PRIMARY ? (MSAA ? ids.xxxx : ids) : uvec4(0);
}

vec3 quad_radiance(uint view, uvec2 first_pixel) {
    if (DEFERRED)
        return unpack_radiance(frame.rate.coarse_radiance.at[quad_index(view, first_pixel)]).rgb;
    return load_radiance(view, first_pixel, 0).rgb;
}

// For a pixel of a coarse quad: bilinear between the quads that join, which leaves no blocks.
vec3 interpolated_radiance(uint view, uvec2 pixel, uint role) {
    uvec2 first = pixel & ~1u;
    bvec3 wanted = bvec3(pixel.x != first.x, pixel.y != first.y, pixel.x != first.x && pixel.y != first.y);
    vec4 sum = vec4(quad_radiance(view, first), 1);
    [[unroll]] for (uint i = 0; i < 3; i++) {
        uvec2 next = first + uvec2(i != 1, i != 0) * 2;
        bool joins = wanted[i] && (role & JOINS_RIGHT << i) != 0;
        if (joins && (!DEFERRED || (role_byte(view, next) & ROLE_MASK) == ROLE_PRIMARY))
            sum += vec4(quad_radiance(view, next), 1);
    }
    return sum.rgb / sum.a;
}

// True if the pixel has one radiance for all its samples, which its IDs and leaders then do not describe.
bool shared_radiance(uint view, uvec2 pixel, out vec3 radiance) {
    uint role = role_byte(view, pixel), kind = role & ROLE_MASK;
    if (kind == ROLE_FULL || kind != ROLE_REUSED && !is_coarse(COARSE_MATERIAL))
        return false;
    radiance =
        kind == ROLE_COPY && !DEFERRED ? interpolated_radiance(view, pixel, role) : load_radiance(view, pixel, 0).rgb;
    return true;
}

#endif
