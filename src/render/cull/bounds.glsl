// The tests that draws, nodes and clusters all pass through. Each errs towards drawing.
#ifndef CULL_BOUNDS_GLSL
#define CULL_BOUNDS_GLSL

#include "render/deform/culling.glsl"
#include "render/light/sun/receivers.glsl"
#include "render/target/pixels.glsl"

// A box in clip space: its centre, and half of each edge.
struct ClipBox {
    vec4 center, x, y, z;
};

ClipBox clip_box(mat4 clip_from_object, Bounds bounds) {
    // Wider by the rounding that transforming a vertex can suffer.
    vec3 extent = bounds.extent + 5e-7 * (abs(bounds.center) + bounds.extent);
    return ClipBox(clip_from_object * vec4(bounds.center, 1), clip_from_object[0] * extent.x,
                   clip_from_object[1] * extent.y, clip_from_object[2] * extent.z);
}

float reach_along(ClipBox box, vec4 plane) {
    return abs(dot(box.x, plane)) + abs(dot(box.y, plane)) + abs(dot(box.z, plane));
}

bool is_behind(ClipBox box, vec4 plane) {
    return dot(box.center, plane) + reach_along(box, plane) < 0;
}

const vec4 NEAR_PLANE = vec4(0, 0, -1, 1);

bool outside_frustum(ClipBox box) {
    return is_behind(box, vec4(1, 0, 0, 1)) || is_behind(box, vec4(-1, 0, 0, 1)) || is_behind(box, vec4(0, 1, 0, 1)) ||
           is_behind(box, vec4(0, -1, 0, 1)) || is_behind(box, NEAR_PLANE);
}

// The cells of samples that a box can cover, and its nearest depth.
struct Footprint {
    ivec2 begin, end;
    float depth;
    bool compact;
};

Footprint project(ClipBox box) {
    vec3 lower = vec3(2), upper = vec3(-2);
    [[unroll]] for (int i = 0; i < 8; i++) {
        vec4 corner = box.center + ((i & 4) != 0 ? box.z : -box.z) + ((i & 2) != 0 ? box.y : -box.y) +
                      ((i & 1) != 0 ? box.x : -box.x);
        vec3 ndc = corner.xyz * (1 / corner.w);
        lower = min(lower, ndc);
        upper = max(upper, ndc);
    }
    if (dot(box.center, NEAR_PLANE) <= reach_along(box, NEAR_PLANE)) {
        if (outside_frustum(box))
            return Footprint(ivec2(0), ivec2(0), -1, false);
        lower = vec3(-2);
        upper = vec3(2);
    }
    vec2 most_pixels = (upper.xy - lower.xy) * frame.target.half_size + 2.1;
    bool compact = max(most_pixels.x, most_pixels.y) < COMPACT_SIDE && most_pixels.x * most_pixels.y < LARGE_PIXELS &&
                   lower.z > 1e-5 * upper.z && upper.z < 0.999 && (OPTIONS & OPTION_FROZEN_CULLING) == 0;
    // The margins cover snapping, and rounding here and in the rasterisers.
    vec2 scale = frame.target.half_subpixels, margin = 2 + scale * 1e-6;
    return Footprint(next_cell(ivec2((clamp(lower.xy, -2, 2) + 1) * scale - margin)),
                     next_cell(ivec2((clamp(upper.xy, -2, 2) + 1) * scale + margin)), upper.z * (1 + 1e-5),
                     compact);
}

bool covers_samples(Footprint footprint) {
    return all(lessThan(footprint.begin, footprint.end)) && footprint.depth >= 0;
}

vec2 pixels_across(Footprint footprint) {
    return vec2(footprint.end - footprint.begin) / (1 << CELLS_PER_PIXEL_BITS);
}

// Works in the primitive's own space, where no scale or mirror can bend the cone.
bool faces_away(Bounds bounds, vec4 eye) {
    vec4 cone = unpackSnorm4x8(bounds.cone);
    vec3 from_eye = bounds.center * eye.w - eye.xyz;
    return cone.w < 1 && dot(from_eye, cone.xyz) >= cone.w * length(from_eye) + bounds.radius * eye.w;
}

bool can_be_seen(Bounds bounds, Placement placement, out ClipBox box, out Footprint footprint) {
    bounds = deformed_bounds(bounds, placement);
    if ((placement.flags & FLAG_TWO_SIDED) == 0 && faces_away(bounds, placement.eye))
        return false;
    box = clip_box(placement.clip_from_object, bounds);
    footprint = project(box);
    if ((OPTIONS & OPTION_RECEIVERS) != 0 && covers_samples(footprint))
        return is_over_a_receiver(placement.view, footprint.begin, footprint.end, footprint.depth);
    return covers_samples(footprint);
}

// Reads the finest level in which the footprint spans at most 4 x 4 texels. A tie is not occluded: it may win.
bool is_occluded(uint view, Footprint footprint) {
    uvec2 first = uvec2(footprint.begin >> CELLS_PER_PIXEL_BITS) / BLOCK_SIDE;
    uvec2 last = uvec2(footprint.end - 1 >> CELLS_PER_PIXEL_BITS) / BLOCK_SIDE;
    uint span = max(last.x - first.x, last.y - first.y);
    uint index = findMSB(max(divide_up(span, 3), 1) - 1) + 1;
    first >>= index;
    last >>= index;
    PyramidLevel level = frame.pyramid.levels[index];
    uint farthest = ~0u, start = level.offset + view * level.view_stride;
    [[unroll]] for (uint y = 0; y < 4; y++) {
        [[unroll]] for (uint x = 0; x < 4; x++) {
            uvec2 texel = min(first + uvec2(x, y), last);
            farthest = min(farthest, frame.pyramid.depths.at[start + texel.y * level.width + texel.x]);
        }
    }
    return footprint.depth < uintBitsToFloat(farthest);
}

// Only a guess: the second phase tests again whatever this hides.
bool was_occluded(uint view, ClipBox box) {
    mat4 reproject = VIEW(view).previous_from_clip;
    Footprint before =
        project(ClipBox(reproject * box.center, reproject * box.x, reproject * box.y, reproject * box.z));
    return !covers_samples(before) || is_occluded(view, before);
}

// The least and greatest w of a sphere, which are the errors that its nearest and farthest points can afford.
// Precise, because a cluster and its parent must reach the same verdict on the bound that they share.
vec2 lod_allowance(Placement placement, LodBound bound) {
    mat4 m = placement.clip_from_object;
    precise float w = m[0].w * bound.center.x + m[1].w * bound.center.y + m[2].w * bound.center.z + m[3].w;
    precise float reach = bound.radius * sqrt(m[0].w * m[0].w + m[1].w * m[1].w + m[2].w * m[2].w);
    precise vec2 allowance = max(vec2(w - reach, w + reach), 0) / placement.lod_scale;
    return min(allowance, 0.5 * LOD_NEVER);
}

// Nodes and levels are skipped only by a clear margin, so that rounding never overrules a cluster.
vec2 widened(vec2 allowance) {
    return allowance + vec2(-1e-4, 1e-4) * allowance.y;
}

#endif
