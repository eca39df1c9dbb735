// Projects the cascades onto each sample. Samples of a pixel that are close in depth share one result.
#version 460
#include "render/target/screen.glsl"

#include "render/light/sun/shadow.glsl"

// In pixels' widths.
const float SAME_SURFACE = 3;

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    vec4 depths = vec4(0), distances = vec4(0);
    [[unroll]] for (uint i = 0; i < SAMPLES; i++) {
        depths[i] = load_depth(SCREEN_VIEW, pixel, i);
        distances[i] = distance_at_depth(SCREEN_VIEW, max(depths[i], 1e-30));
    }
    uint bytes = ~0u;
    [[dont_unroll]] for (uint pending = mask_of(greaterThan(depths, vec4(0))); pending != 0;) {
        uint index = MSAA ? findLSB(pending) : 0;
        float distance = uintBitsToFloat(pick(floatBitsToUint(distances), index));
        vec3 position = point_at(SCREEN_VIEW, sample_position(pixel, index), distance);
        float shadow = shadow_at(SCREEN_VIEW, pixel, index, uintBitsToFloat(pick(floatBitsToUint(depths), index)), position, vec3(0));
        float tolerance = SAME_SURFACE * pixel_size_at(SCREEN_VIEW, distance);
        uint sharing = pending & (mask_of(lessThan(abs(distances - distance), vec4(tolerance))) | 1u << index);
        bytes -= (sharing * 0x204081u & 0x1010101u) * uint(clamp(shadow, 0, 1) * 255 + 0.5);
        pending = MSAA ? pending ^ sharing : 0;
    }
    if (MSAA)
        WRITABLE(uint, frame.light.sun.mask).at[pixel_index(SCREEN_VIEW, pixel)] = bytes;
    else
        WRITABLE(uint8_t, frame.light.sun.mask).at[pixel_index(SCREEN_VIEW, pixel)] = uint8_t(bytes);
}
