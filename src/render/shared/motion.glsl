// Where a sample's surface was in last frame's picture.
#ifndef SHARED_MOTION_GLSL
#define SHARED_MOTION_GLSL

#include "render/shared/triangle.glsl"

bool has_moved(uint placement) {
    return (PLACEMENT(placement).flags & (FLAG_DEFORMED | (WIND ? FLAG_SWAYS : 0))) != 0 ||
           has_just_moved(PLACEMENT(placement).draw);
}

// In pixels, and far outside the picture if it was behind the eye. With an `id` of 0, only the camera's motion counts.
vec2 previous_place(uint view, uvec2 pixel, float depth, uint id) {
    vec4 clip = VIEW(view).previous_from_clip * vec4(ndc_of(vec2(pixel) + 0.5), depth, 1);
    if (MOTION && id != 0 && has_moved(placement_of(slot_of(id))))
        clip =
            VIEW(view).previous_clip_from_world * vec4(interpolate(load_triangle(id), pixel).at.previous_position, 1);
    return clip.w > 0 ? (clip.xy / clip.w + 1) * frame.target.half_size : vec2(-1e6);
}

bool in_picture(vec2 place) {
    return all(greaterThanEqual(place, vec2(0))) && all(lessThan(place, vec2(frame.target.size)));
}

#endif
