// The depth pre-pass of alpha-masked triangles and, in the CUSTOM build, of materials that write depth. Others need no
// fragment shader.
#version 460
#include "render/shared/common.glsl"

#include "render/raster/fragment.glsl"

void main() {
    Fragment fragment = gather_fragment();
#ifdef CUSTOM
    vec2 slope = depth_slope();
    evaluate_material(fragment);
    gl_FragDepth = written_depth(slope);
#endif
    if (TESTS_MASK && !is_inside_mask(fragment))
        discard;
}
