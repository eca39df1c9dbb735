// Surfaces into the G-buffer and back, for both paths.
#ifndef SHADING_GBUFFER_GLSL
#define SHADING_GBUFFER_GLSL

#include "render/shading/lighting.glsl"

// Precise, so that it is exactly 0 for what has not moved.
vec2 velocity_of(Vertex point, uint view) {
    vec4 now = VIEW(view).clip_from_world * vec4(point.position, 1);
    vec4 before = VIEW(view).previous_clip_from_world * vec4(point.previous_position, 1);
    precise vec2 change = now.xy / now.w - before.xy / before.w;
    return now.w > 0 && before.w > 0 ? 0.5 * change : vec2(0);
}

// The last byte of a texel's material says how it gets its light.
const uint TEXEL_UNLIT = 0, TEXEL_TO_BE_LIT = 1, TEXEL_ALREADY_LIT = 0x80;

// A texel that is already lit needs no distance. That float keeps the exponent of its radiance, and the three channels
// have 10 bits each in its fraction and in the rest of the material's last byte. Square roots favour the dark ones.
void store_lit(inout GBufferTexel texel, vec3 radiance) {
    uint exponent = (floatBitsToUint(max3(radiance)) >> 23) + 1;
    uvec3 steps = uvec3(sqrt(radiance / uintBitsToFloat(exponent << 23)) * 1023 + 0.5);
    uint bits = steps.r | steps.g << 10 | steps.b << 20;
    texel.distance = uintBitsToFloat(exponent << 23 | bits & 0x7FFFFFu);
    texel.material = bitfieldInsert(texel.material, TEXEL_ALREADY_LIT | bits >> 23, 24, 8);
}

vec3 load_lit(GBufferTexel texel) {
    uint word = floatBitsToUint(texel.distance), bits = word & 0x7FFFFFu | texel.material >> 24 << 23;
    vec3 roots = vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023) / 1023;
    return roots * roots * uintBitsToFloat(word & 0x7F800000u);
}

GBufferTexel pack_material(Surface surface, Fragment fragment) {
    uint view = fragment.subject.view;
    uint material = packUnorm4x8(vec4(surface.occlusion, surface.roughness, surface.metallic, 0));
    return GBufferTexel(packUnorm4x8(vec4(srgb_from_linear(surface.base_color), 1)), pack_direction(surface.normal),
                        material | (surface.lit ? TEXEL_TO_BE_LIT : TEXEL_UNLIT) << 24,
                        dot(fragment.at.position, VIEW(view).forward), pack_radiance(surface.emissive, 0),
                        velocity_of(fragment.at, view));
}

// The G-buffer has no room for layers, so a surface that has any is lit here.
GBufferTexel pack_surface(Surface surface, Fragment fragment, ShadingPoint point) {
    GBufferTexel texel = pack_material(surface, fragment);
    if (DEFERRED && has_layer(surface, LAYER_FEATURES))
        store_lit(texel, sanitized(outgoing_radiance(surface, point)));
    return texel;
}

// One that is already lit comes back as an unlit surface that emits its radiance.
Surface unpack_surface(GBufferTexel texel) {
    uint state = texel.material >> 24;
    vec4 material = unpackUnorm4x8(texel.material);
    Surface surface =
        bare_surface(linear_from_srgb(unpackUnorm4x8(texel.albedo).rgb), unit(unpack_direction(texel.normal)));
    surface.lit = state == TEXEL_TO_BE_LIT;
    surface.occlusion = material.x;
    surface.roughness = material.y;
    surface.metallic = material.z;
    surface.emissive = state >= TEXEL_ALREADY_LIT ? load_lit(texel) : unpack_radiance(texel.emissive).rgb;
    return surface;
}

#endif
