// Projects the cascades onto each sample. Samples of a pixel that are close in depth share one result.
#version 460
#include "render/target/screen.glsl"

#include "render/light/plane.glsl"
#include "render/light/sun/filter.glsl"

// A cascade fades into the next over this share of its side.
const float FADE = 1.0 / 16;
// In pixels' widths.
const float SAME_SURFACE = 3;

vec3 on_sun_axes(vec3 v) {
    return v * mat3(frame.light.sun.right, frame.light.sun.down, frame.light.sun.to_sun);
}

float cascade_weight(vec3 at) {
    float side = frame.light.sun.maps.side;
    return clamp((min3(vec3(min(at.xy, side - at.xy), at.z)) - SHARP_REACH) / (FADE * side), 0, 1);
}

float shadow_at(uvec2 pixel, uint index, float depth, float distance) {
    vec3 point = on_sun_axes(point_at(SCREEN_VIEW, sample_position(pixel, index), distance));
    float shadow = 0, undecided = 1, pixel_size = pixel_size_at(SCREEN_VIEW, distance);
    uint count = LIGHT_VIEW(SCREEN_VIEW).cascade_count, next = 0;
    [[dont_unroll]] do {
        Cascade cascade;
        vec3 at;
        float weight;
        [[dont_unroll]] do {
            cascade = LIGHT_VIEW(SCREEN_VIEW).cascades[min(next++, count - 1)];
            at = point * cascade.scale + cascade.offset;
            weight = next >= count ? 1 : cascade_weight(at);
        } while (weight == 0);

        // For rounding, for a plane that is rebuilt from pixels, and for casters at another level of detail.
        at.z += 1e-6 * cascade.depth_span + (LOD ? 1.5 : 0.5) * max(pixel_size * cascade.scale, 1);
        Receiver receiver = Receiver(cascade.map, cascade.depth_span, at, vec2(0));
        float search_radius, own = settled_shadow(receiver, search_radius);
        if (own < 0) {
            lift(receiver, on_sun_axes(normal_at(SCREEN_VIEW, pixel, index, depth)));
            own = soft_shadow(receiver, search_radius);
        }
        shadow += own * weight * undecided;
        undecided *= 1 - weight;
    } while (undecided > 0);
    return shadow;
}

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
        float shadow = shadow_at(pixel, index, uintBitsToFloat(pick(floatBitsToUint(depths), index)), distance);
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
