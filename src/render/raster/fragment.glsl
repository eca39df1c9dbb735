// Gathers a fragment shader's inputs into the Fragment that a material takes.
#ifndef RASTER_FRAGMENT_GLSL
#define RASTER_FRAGMENT_GLSL

const bool ONE_MATERIAL_AT_A_TIME = false;
#define HARDWARE_DERIVATIVES (!QUAD_DERIVATIVES)
#include "render/shading/material.glsl"

#define VARYING in
#include "render/raster/varyings.glsl"

// Differences from the quad's top left pixel, whatever the hardware's own derivatives do.
#define QUAD_DX(value) (subgroupQuadBroadcast(value, 1) - subgroupQuadBroadcast(value, 0))
#define QUAD_DY(value) (subgroupQuadBroadcast(value, 2) - subgroupQuadBroadcast(value, 0))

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
