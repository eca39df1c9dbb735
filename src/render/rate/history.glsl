// Names what a pixel shows in a way that lasts from frame to frame, which slots do not.
#ifndef RATE_HISTORY_GLSL
#define RATE_HISTORY_GLSL

#include "render/light/ambient/texels.glsl"
#include "render/light/sun/mask.glsl"
#include "render/shared/samples.glsl"
#include "render/shared/triangle.glsl"

// A byte that changes when something starts or stops hiding the sun or the sky from the pixel.
uint openness_of(uint view, uvec2 pixel) {
    float sky = 1;
    if (frame.light.ambient.size.x != 0)
        sky = unpack_openness(frame.light.ambient.results.at[texel_index(view, ivec2(pixel / 2))].y).w;
    return uint(170 * sun_visibility(view, pixel, 0) + 85 * sky + 0.5);
}

// Its triangle is 0 unless one fills the pixel.
PixelHistory identity_of(uint view, uvec2 pixel, uvec4 ids) {
    if (ids.x == 0 || MSAA && any(notEqual(ids, ids.xxxx)) || !is_resolved(ids.x))
        return PixelHistory(0, 0, uvec2(0));
    Slot slot = slot_of(ids.x);
    return PixelHistory(PLACEMENT(placement_of(slot)).draw | openness_of(view, pixel) << 24,
                        slot.first_triangle + (ids.x & TRIANGLE_MASK) + 1, uvec2(0));
}

// A shadow that has moved leaves nothing behind either.
bool is_same(PixelHistory now, PixelHistory before) {
    return now.triangle != 0 && now.triangle == before.triangle && (now.draw ^ before.draw) << 8 == 0 &&
           abs(int(now.draw >> 24) - int(before.draw >> 24)) <= 3;
}

#endif
