// Surfaces into the G-buffer and back, for both paths.
#ifndef SHADING_GBUFFER_GLSL
#define SHADING_GBUFFER_GLSL

#include "render/shading/lighting.glsl"

vec2 velocity_of(Vertex point, uint view) {
    vec4 now = VIEW(view).clip_from_world * vec4(point.position, 1);
    vec4 before = VIEW(view).previous_clip_from_world * vec4(point.previous_position, 1);
    return now.w > 0 && before.w > 0 ? 0.5 * (now.xy / now.w - before.xy / before.w) : vec2(0);
}

GBufferTexel pack_surface(Surface surface, Fragment fragment, ShadingPoint point) {
    uint view = PLACEMENT(fragment.placement).view;
    return GBufferTexel(packUnorm4x8(vec4(srgb_from_linear(surface.base_color), 1)), pack_direction(surface.normal),
                        packUnorm4x8(vec4(surface.occlusion, surface.roughness, surface.metallic, surface.lit)),
                        dot(fragment.at.position, VIEW(view).forward), pack_radiance(surface.emissive, 0),
                        velocity_of(fragment.at, view));
}

Surface unpack_surface(GBufferTexel texel) {
    vec4 material = unpackUnorm4x8(texel.material);
    return Surface(linear_from_srgb(unpackUnorm4x8(texel.albedo).rgb), unit(unpack_direction(texel.normal)), material.z,
                   material.y, material.x, unpack_radiance(texel.emissive).rgb, material.w != 0);
}

#endif
