// The sun's shadow at a point, from whichever cascades hold it.
#ifndef LIGHT_SUN_SHADOW_GLSL
#define LIGHT_SUN_SHADOW_GLSL

#include "render/cull/receivers.glsl"
#include "render/light/plane.glsl"
#include "render/light/sun/filter.glsl"
#include "render/light/sun/survey.glsl"

// The point is in that pixel's sample. With a `depth` of 0 it has the given normal, and is not in the depth buffer;
// otherwise its normal is rebuilt from there, if it comes to that. `only_mark` is for before the maps are drawn.
float shadow_at(uint view, uvec2 pixel, uint index, float depth, vec3 position, vec3 normal, bool only_mark) {
    vec3 point = position * sun_axes(view);
    float distance = dot(position, VIEW(view).forward);
    float shadow = 0, undecided = 1, pixel_size = pixel_size_at(view, distance);
    uint next = 0;
    [[unroll]] for (uint i = 0; i < MAX_CASCADES - 1; i++)
        next += uint(distance >= frame.light.sun.cascades.at[view].reaches[i]);
    float weight = min((1 - distance / frame.light.sun.cascades.at[view].reaches[next]) / FADING_SHARE, 1);
    [[dont_unroll]] do {
        Cascade cascade = frame.light.sun.cascades.at[view].items[next];
        uint map = view * frame.light.sun.cascade_count + next++;
        vec3 at = point * cascade.scale + cascade.offset;
        // For rounding, for a plane that is rebuilt from pixels, and for casters at another level of detail.
        at.z += 1e-6 * sum3(abs(point)) * cascade.scale + (LOD ? 1.5 : 0.5) * max(pixel_size * cascade.scale, 1);
        Receiver receiver = Receiver(map, at, vec2(0), LIGHTING(view, spread));
        float search_radius, own = only_mark ? 0 : settled_shadow(receiver, search_radius);
        if (only_mark)
            mark_receiver(map, at);
        if (own < 0) {
            lift(receiver, (depth > 0 ? normal_at(view, pixel, index, depth) : normal) * sun_axes(view));
            own = soft_shadow(receiver, search_radius);
        }
        shadow += own * weight * undecided;
        undecided *= 1 - weight;
        weight = 1;
    } while (undecided > 0);
    return shadow;
}

#endif
