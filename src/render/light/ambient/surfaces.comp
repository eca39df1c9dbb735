// The distance and the normal at each texel.
#version 460
#include "render/shared/screen.glsl"

#include "render/light/ambient/texels.glsl"
#include "render/light/plane.glsl"

void main() {
    ivec2 texel = ivec2(screen_pixel());
    if (!is_texel(texel))
        return;
    uint at = texel_index(SCREEN_VIEW, texel);
    float depth = load_depth(SCREEN_VIEW, TEXEL_PIXELS * texel, 0);
    WRITABLE(float, frame.light.ambient.distances).at[at] =
        depth > 0 ? distance_at_depth(SCREEN_VIEW, depth) : NO_SURFACE;
    if (depth > 0)
        WRITABLE(uint, frame.light.ambient.normals).at[at] =
            pack_direction(normal_at(SCREEN_VIEW, TEXEL_PIXELS * texel, 0, depth));
}
