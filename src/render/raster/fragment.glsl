// Gathers a fragment shader's inputs into the Fragment that a material takes.
#ifndef RASTER_FRAGMENT_GLSL
#define RASTER_FRAGMENT_GLSL

const bool ONE_MATERIAL_AT_A_TIME = false;
#define HARDWARE_DERIVATIVES (!QUAD_DERIVATIVES)
#include "render/shading/material.glsl"
#include "render/target/pixels.glsl"

#define VARYING in
#include "render/raster/varyings.glsl"

// VARIANT is READS_NOTHING or READS_ALL, plus 1 for alpha-masked triangles.
const bool TESTS_MASK = (VARIANT & READS_MASK) != 0;

// Differences from the quad's top left pixel, whatever the hardware's own derivatives do.
#define QUAD_DX(value) (subgroupQuadBroadcast(value, 1) - subgroupQuadBroadcast(value, 0))
#define QUAD_DY(value) (subgroupQuadBroadcast(value, 2) - subgroupQuadBroadcast(value, 0))

// The triangle's depth at a sample. `slope` is that of gl_FragCoord.z, taken while the whole quad is still running.
float depth_at_sample(vec2 slope, uint index) {
    return gl_FragCoord.z + dot(slope, sample_position(uvec2(gl_FragCoord.xy), index) - gl_FragCoord.xy);
}

vec2 depth_slope() {
    return vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
}

#ifdef CUSTOM
// For gl_FragDepth, which all samples share. The pixel's centre can be off the triangle, and nearer than culling allows.
float written_depth(vec2 slope) {
    return pushed_depth(PLACEMENT(placement_and_id.x).view, depth_at_sample(slope, max(findLSB(gl_SampleMaskIn[0]), 0)));
}
#endif

Fragment gather_fragment() {
    Fragment fragment;
    fragment.at = Vertex(position, GBUFFER ? previous_position : position, normal, tangent, uvs,
                         has_feature(FEATURE_VERTEX_COLOR) ? color : vec4(1));
    if (QUAD_DERIVATIVES) {
        fragment.uvs_dx = QUAD_DX(uvs);
        fragment.uvs_dy = QUAD_DY(uvs);
        fragment.normal_dx = QUAD_DX(normal);
        fragment.normal_dy = QUAD_DY(normal);
    } else {
        fragment.uvs_dx = dFdx(uvs);
        fragment.uvs_dy = dFdy(uvs);
        fragment.normal_dx = dFdx(normal);
        fragment.normal_dy = dFdy(normal);
    }
    fragment.front = gl_FrontFacing;
    fragment.placement = placement_and_id.x;
    fragment.pixel = uvec2(gl_FragCoord.xy);

    // With y down, this product points at the eye.
    vec3 face = cross(unit(dFdy(position)), unit(dFdx(position)));
    uint flags = PLACEMENT(fragment.placement).flags;
    // Two-sided draws share one state, mirrored or not.
    if ((flags & (FLAG_TWO_SIDED | FLAG_MIRRORED)) == (FLAG_TWO_SIDED | FLAG_MIRRORED))
        fragment.front = !fragment.front;
    if ((flags & ATTRIBUTE_NORMAL) == 0)
        fragment.at.normal = fragment.front ? face : -face;
    return fragment;
}

#endif
