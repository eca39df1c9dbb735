// What the three sizes of triangle share: snapping, facing, edges, depth, and writing a sample.
// VARIANT is 1 for alpha-masked triangles.
#ifndef RASTER_TRIANGLE_GLSL
#define RASTER_TRIANGLE_GLSL

#include "render/compute.glsl"

const bool ONE_MATERIAL_AT_A_TIME = true;
#include "render/raster/write.glsl"
#include "render/shading/material.glsl"
#include "render/shading/triangle.glsl"
#include "render/target/samples.glsl"

layout(push_constant) uniform Arguments {
    uint phase;
};

const uint LIST = VARIANT;
const bool MASKED = LIST == 1;

// Vertices within this many pixels of the picture's centre can be snapped. Triangles that reach further are clipped.
const float GUARD_BAND = 16000;

vec2 guard_band() {
    return GUARD_BAND / frame.target.half_size;
}

bool needs_clipping(vec4 clip) {
    return !(all(lessThanEqual(abs(clip.xy), guard_band() * clip.w)) && clip.z >= 0 && clip.z <= clip.w);
}

struct ScreenVertex {
    ivec2 position; // in subpixels
    float depth;
};

ScreenVertex snap(vec4 clip) {
    // Adding this leaves a rounded integer in a float's low bits.
    const float ROUNDER = 1.5 * (1 << 23);
    vec2 scale = frame.target.half_size * SUBPIXELS;
    precise vec3 ndc = clip.xyz * (1 / clip.w);
    precise vec2 rounded = fma(ndc.xy, scale, vec2(ROUNDER));
    return ScreenVertex(floatBitsToInt(rounded) + (ivec2(scale) - floatBitsToInt(ROUNDER)), ndc.z);
}

struct ScreenTriangle {
    ivec2 a, b, c;
    vec3 depths;
};

ScreenTriangle screen_triangle(ScreenVertex a, ScreenVertex b, ScreenVertex c) {
    return ScreenTriangle(a.position, b.position, c.position, vec3(a.depth, b.depth, c.depth));
}

int64_t twice_area(ScreenTriangle t) {
    ivec2 u = t.b - t.a, v = t.c - t.a;
    return int64_t(u.x) * int64_t(v.y) - int64_t(u.y) * int64_t(v.x);
}

// False if the triangle is culled. Otherwise its area is now positive. With y down, a front face's starts negative.
bool orient(inout ScreenTriangle t, uint flags) {
    int64_t area = twice_area(t);
    if (area < 0)
        t = ScreenTriangle(t.a, t.c, t.b, t.depths.xzy);
    return area != 0 && ((flags & FLAG_TWO_SIDED) != 0 || (area < 0) != ((flags & FLAG_MIRRORED) != 0));
}

ivec2 lower_corner(ScreenTriangle t) {
    return min(t.a, min(t.b, t.c));
}

ivec2 upper_corner(ScreenTriangle t) {
    return max(t.a, max(t.b, t.c));
}

// A point p is inside when dot(normal, p - origin) + bias >= 0 for all three edges. The bias is the top-left rule:
// a sample on an edge belongs to one of the two triangles that share it.
struct Edges {
    ivec3 normal_x, normal_y, origin_x, origin_y, bias;
};

Edges edges_of(ScreenTriangle t) {
    ivec3 x = ivec3(t.a.x, t.b.x, t.c.x), y = ivec3(t.a.y, t.b.y, t.c.y);
    ivec3 normal_x = y - y.yzx, normal_y = x.yzx - x;
    ivec3 leading = mix(normal_x, normal_y, equal(normal_x, ivec3(0)));
    return Edges(normal_x, normal_y, x, y, leading >> 31);
}

// Anchored at the farthest corner, where a float has the most depth precision to lose.
struct DepthPlane {
    ivec2 origin;
    vec2 slope;
    float farthest, nearest;
};

DepthPlane depth_plane(ScreenTriangle t, float area) {
    vec2 u = t.b - t.a, v = t.c - t.a, rise = t.depths.yz - t.depths.x;
    precise vec2 slope = vec2(rise.x * v.y - rise.y * u.y, rise.y * u.x - rise.x * v.x) * (1 / area);
    float farthest = min3(t.depths);
    ivec2 origin = t.depths.x == farthest ? t.a : t.depths.y == farthest ? t.b : t.c;
    return DepthPlane(origin, slope, farthest, max3(t.depths));
}

// Never outside its corners' range, which occlusion culling relies on.
float depth_at(DepthPlane plane, ivec2 subpixel) {
    vec2 offset = subpixel - plane.origin;
    precise float depth = fma(plane.slope.x, offset.x, fma(plane.slope.y, offset.y, plane.farthest));
    return clamp(depth, plane.farthest, plane.nearest);
}

// `source` is read only for masked triangles, whose alpha is tested at the pixel's centre as a fragment's is.
void draw_sample(uint view, uvec2 pixel, uint index, float depth, uint id, Triangle source) {
    if (MASKED && (depth < load_depth(view, pixel, index) || !passes_mask(interpolate(source, pixel))))
        return;
    write_sample(view, pixel, index, depth, id);
}

VisibleCluster visible_cluster(uint index) {
    return frame.cull.visible.at[MASKED ? frame.cull.slot_capacity - 1 - index : index];
}

#endif
