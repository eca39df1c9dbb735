// The sun's shadow at a point, from whichever cascades hold it.
#ifndef LIGHT_SUN_SHADOW_GLSL
#define LIGHT_SUN_SHADOW_GLSL

#include "render/light/plane.glsl"
#include "render/light/sun/filter.glsl"
#include "render/light/sun/receivers.glsl"

// A cascade fades into the next over this share of its side.
const float FADE = 1.0 / 16;

vec3 on_sun_axes(vec3 v) {
    return v * mat3(frame.light.sun.right, frame.light.sun.down, frame.light.sun.to_sun);
}

float cascade_weight(vec3 at) {
    float side = frame.light.sun.maps.side;
    return clamp((min3(vec3(min(at.xy, side - at.xy), at.z)) - SHARP_REACH) / (FADE * side), 0, 1);
}

// The point is in that pixel's sample. With a `depth` of 0 it has the given normal, and is not in the depth buffer;
// otherwise its normal is rebuilt from there, if it comes to that. `only_mark` is for before the maps are drawn.
float shadow_at(uint view, uvec2 pixel, uint index, float depth, vec3 position, vec3 normal, bool only_mark) {
    vec3 point = on_sun_axes(position);
    float distance = dot(position, VIEW(view).forward);
    float shadow = 0, undecided = 1, pixel_size = pixel_size_at(view, distance);
    uint count = LIGHT_VIEW(view).cascade_count, next = 0;
    [[dont_unroll]] do {
        Cascade cascade;
        vec3 at;
        float weight;
        [[dont_unroll]] do {
            cascade = LIGHT_VIEW(view).cascades[min(next++, count - 1)];
            at = point * cascade.scale + cascade.offset;
            weight = next >= count ? 1 : cascade_weight(at);
        } while (weight == 0);

        // For rounding, for a plane that is rebuilt from pixels, and for casters at another level of detail.
        at.z += 1e-6 * cascade.depth_span + (LOD ? 1.5 : 0.5) * max(pixel_size * cascade.scale, 1);
        Receiver receiver = Receiver(cascade.map, cascade.depth_span, at, vec2(0));
        float search_radius, own = only_mark ? 0 : settled_shadow(receiver, search_radius);
        if (only_mark)
            mark_receiver(cascade.map, at, cascade.depth_span);
        if (own < 0) {
            lift(receiver, on_sun_axes(depth > 0 ? normal_at(view, pixel, index, depth) : normal));
            own = soft_shadow(receiver, search_radius);
        }
        shadow += own * weight * undecided;
        undecided *= 1 - weight;
    } while (undecided > 0);
    return shadow;
}

#endif
