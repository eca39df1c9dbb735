// Paints what each sample's ID stands for, in place of the lit colour.
#version 460
#include "render/debug/picture.glsl"

#include "render/debug/ids.glsl"

const vec3 BACKDROP = vec3(0.1);
const float OUTSIDE_ROUTE = 0.3; // of the brightness
const float EDGE_ON = 0.6;       // the same

// PCG: Jarzynski and Olano 2020.
uint hash(uint value) {
    uint state = value * 747796405u + 2891336453u, word = (state >> (state >> 28) + 4 ^ state) * 277803737u;
    return word >> 22 ^ word;
}

// `hue` is in turns.
vec3 tint(float hue, float saturation) {
    return mix(vec3(1), clamp(abs(fract(hue + vec3(0, 2, 1) / 3) * 6 - 3) - 1, 0, 1), saturation);
}

// Steps of the golden ratio keep the hues of nearby numbers far apart.
vec3 color_of(uint number) {
    return tint(float((number + 1) * 0x9E3779B9u) / 4294967296.0, mix(0.4, 0.9, unpackUnorm4x8(hash(number)).x));
}

// From blue, through green and yellow, to red at level 7 and purple from level 9 on.
vec3 color_of_level(uint level) {
    return tint(0.63 - min(level, 9) * 0.09, level % 2 == 0 ? 0.75 : 0.6);
}

vec3 color_of_quad(uint id, uvec2 pixel) {
    float helpers = (4 - bitCount(pixels_showing(load_quad(SCREEN_VIEW, pixel, true), id))) / 3.0;
    return is_shaded_in_quads(id) ? tint((1 - sqrt(helpers)) * 0.38, mix(0.55, 0.85, helpers))
                                  : tint(0.6, mix(0.9, 0.25, helpers));
}

vec3 flat_color(uint id, uvec2 pixel) {
    Slot slot = slot_of(id);
    uvec2 key = triangle_key(id);
    switch (frame.debug.view) {
    case DEBUG_MATERIAL:
        return color_of(PLACEMENT(placement_of(slot)).material);
    case DEBUG_TRIANGLE:
        return color_of(hash(key.x) + key.y);
    case DEBUG_CLUSTER:
        return color_of(hash(key.x) + hash(first_triangle_of(id)));
    case DEBUG_DRAW:
        return color_of(key.x);
    case DEBUG_INSTANCE:
        return color_of(frame.debug.instances.at[key.x]);
    case DEBUG_LOD:
        return color_of_level(byte_of(slot.detail, 2));
    case DEBUG_RASTER:
        return tint((slot.detail & SLOT_HARDWARE) != 0 ? 0.08 : 0.6, 0.8);
    default:
        return color_of_quad(id, pixel);
    }
}

vec3 color_of_fragment(uint id, uvec2 pixel) {
    Fragment fragment = interpolate(load_triangle(id), pixel);
    vec3 normal = unit(fragment.front ? fragment.at.normal : -fragment.at.normal), color = 0.5 + 0.5 * normal;
    vec3 ray = VIEW(SCREEN_VIEW).orthographic != 0 ? VIEW(SCREEN_VIEW).forward : unit(fragment.at.position);
    if (frame.debug.view != DEBUG_NORMALS)
        color = flat_color(id, pixel) * mix(EDGE_ON, 1, abs(dot(normal, ray)));
    return is_in_visibility_route(id) ? color : color * OUTSIDE_ROUTE;
}

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    uvec4 ids = shown_ids(SCREEN_VIEW, pixel, true);
    uint leaders = leaders_of(ids);
    vec3 color = BACKDROP;
    if (leaders != 0) [[dont_unroll]]
        do {
            uint id = pick(ids, take_bit(leaders));
            color += (color_of_fragment(id, pixel) - BACKDROP) * bitCount(samples_showing(ids, id)) / SAMPLES;
        } while (MSAA && leaders != 0);
    write_picture(color);
}
