// The forward path's shading pass, at equal depth. VARIANT is READS_ALL, plus 1 for alpha-masked triangles.
#version 460
#include "render/common.glsl"

#include "render/raster/fragment.glsl"
#include "render/shading/gbuffer.glsl"
#include "render/shading/lighting.glsl"

layout(early_fragment_tests) in;

layout(location = ATTACHMENT_RADIANCE) out vec4 radiance;
layout(location = ATTACHMENT_ID) out uvec2 id;
layout(location = ATTACHMENT_GBUFFER) out uvec4 gbuffer[4];

uvec4 halves_of(uvec2 words) {
    return uvec4(unpack_halves(words.x), unpack_halves(words.y));
}

void main() {
    Fragment fragment = gather_fragment();
    Surface surface = evaluate_material(fragment);
    // The pre-pass left no depth in a hole, but another surface can be at exactly this depth.
    if (VARIANT > READS_ALL && !passes_mask(fragment))
        discard;
    if (!DEFERRED) {
        ShadingPoint point = ShadingPoint(fragment.at.position, PLACEMENT(fragment.placement).view, fragment.pixel);
        radiance = vec4(min(sanitized(light_surface(surface, point)), frame.forward.brightest), 1);
    }
    if (IDS)
        id = unpack_halves(placement_and_id.y);
    if (GBUFFER) {
        GBufferTexel texel = pack_surface(surface, fragment);
        gbuffer[0] = halves_of(uvec2(texel.albedo, texel.normal));
        gbuffer[1] = halves_of(uvec2(texel.material, floatBitsToUint(texel.distance)));
        gbuffer[2] = halves_of(texel.emissive);
        gbuffer[3] = halves_of(floatBitsToUint(texel.velocity));
    }
}
