// The depth pre-pass of alpha-masked triangles. Opaque ones need no fragment shader.
#version 460
#include "render/common.glsl"

#include "render/raster/fragment.glsl"

void main() {
    if (!is_inside_mask(gather_fragment()))
        discard;
}
