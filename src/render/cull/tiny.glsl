// Tests a cluster that spans only a few samples against each of them. That costs one lane a little, where drawing the
// cluster would keep a whole subgroup busy.
#ifndef CULL_TINY_GLSL
#define CULL_TINY_GLSL

#include "render/cull/bounds.glsl"
#include "render/shared/samples.glsl"

const int TINY_SAMPLES = 16;

bool is_tiny(Footprint footprint) {
    ivec2 size = footprint.end - footprint.begin;
    return !MSAA && footprint.compact && size.x * size.y <= TINY_SAMPLES;
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// Seen along the sample's ray, the box is a hexagon with sides along its three edges. `margin` is in clip space.
bool ray_meets(ClipBox box, vec2 ndc, vec2 margin) {
    vec2 center = box.center.xy - ndc * box.center.w;
    vec2 x = box.x.xy - ndc * box.x.w, y = box.y.xy - ndc * box.y.w, z = box.z.xy - ndc * box.z.w;
    vec3 areas = abs(vec3(cross2(y, z), cross2(z, x), cross2(x, y)));
    vec3 reach = areas.yzx + areas.zxy + margin.yx * mat3x2(abs(x), abs(y), abs(z));
    return all(lessThanEqual(abs(vec3(cross2(center, x), cross2(center, y), cross2(center, z))), reach));
}

// Whether the box holds some sample's ray; with `in_front`, one that has nothing nearer so far. A tie may win.
bool meets_a_sample(uint view, ClipBox box, Footprint footprint, bool in_front) {
    vec2 margin = (2 / frame.target.half_subpixels + 2e-6) * (box.center.w + reach_along(box, vec4(0, 0, 0, 1)));
    ivec2 pixel = footprint.begin;
    bool meets;
    do {
        meets = ray_meets(box, ndc_of(vec2(pixel) + 0.5), margin) &&
                (!in_front || footprint.depth >= load_depth(view, uvec2(pixel), 0));
        pixel = pixel.x + 1 < footprint.end.x ? pixel + ivec2(1, 0) : ivec2(footprint.begin.x, pixel.y + 1);
    } while (!meets && pixel.y < footprint.end.y);
    return meets;
}

// A guess that needs no history: the side of a thing that is turned away tends to be behind the rest of it.
bool is_turned_away(Bounds bounds, vec4 eye) {
    return dot(bounds.center * eye.w - eye.xyz, unpackSnorm4x8(bounds.cone).xyz) > 0;
}

#endif
