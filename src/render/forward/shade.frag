// The forward path's shading pass, at equal depth. VARIANT is READS_ALL, plus 1 for alpha-masked triangles.
#version 460
#include "render/common.glsl"

#include "render/raster/fragment.glsl"
#include "render/shading/gbuffer.glsl"
#include "render/shading/lighting.glsl"
#include "render/target/samples.glsl"

layout(early_fragment_tests) in;

layout(location = ATTACHMENT_RADIANCE) out vec4 radiance;
layout(location = ATTACHMENT_ID) out uvec2 id;
layout(location = ATTACHMENT_GBUFFER) out uvec4 gbuffer[4];

uvec4 halves_of(uvec2 words) {
    return uvec4(unpack_halves(words.x), unpack_halves(words.y));
}

// The first sample that passed the depth test. The mask from the rasteriser may also hold some that failed.
uint first_sample(uint view) {
    uint covered = gl_SampleMaskIn[0], best = max(findLSB(covered), 0);
    if (!MSAA)
        return 0;
    vec2 slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    [[unroll]] for (int i = 3; i >= 0; i--) {
        float own = gl_FragCoord.z + dot(slope, sample_position(pixel, i) - gl_FragCoord.xy);
        if ((covered & 1u << i) != 0 && load_depth(view, pixel, i) <= own * (1 + 1e-5))
            best = i;
    }
    return best;
}

void main() {
    Fragment fragment = gather_fragment();
    uint view = PLACEMENT(fragment.placement).view, leader = first_sample(view);
    Surface surface = evaluate_material(fragment);
    // The pre-pass left no depth in a hole, but another surface can be at exactly this depth.
    if (VARIANT > READS_ALL && !is_inside_mask(fragment))
        discard;
    ShadingPoint point = ShadingPoint(fragment.at.position, surface.normal, view, fragment.pixel, leader);
    if (LIGHT && !DEFERRED)
        radiance = vec4(min(sanitized(light_surface(surface, point)), frame.forward.brightest), 1);
    if (IDS)
        id = unpack_halves(placement_and_id.y);
    if (GBUFFER) {
        GBufferTexel texel = pack_surface(surface, fragment, point);
        gbuffer[0] = halves_of(uvec2(texel.albedo, texel.normal));
        gbuffer[1] = halves_of(uvec2(texel.material, floatBitsToUint(texel.distance)));
        gbuffer[2] = halves_of(texel.emissive);
        gbuffer[3] = halves_of(floatBitsToUint(texel.velocity));
    }
}
