// The hardware rasteriser's way into the visibility buffer.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#include "render/common.glsl"

#include "render/raster/fragment.glsl"
#include "render/raster/write.glsl"

void main() {
    vec2 slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    if (VARIANT == READS_MASK && !is_inside_mask(gather_fragment()))
        demote;
    if (helperInvocationEXT())
        return;
    uint view = PLACEMENT(placement_and_id.x).view;
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    [[unroll]] for (uint i = 0; i < SAMPLES; i++) {
        float depth = gl_FragCoord.z + dot(slope, sample_position(pixel, i) - gl_FragCoord.xy);
        if ((gl_SampleMaskIn[0] & 1 << i) != 0 && depth > 0)
            write_sample(pixel_index(view, pixel) * SAMPLES + i, depth, placement_and_id.y);
    }
}
