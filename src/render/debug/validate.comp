// Marks and counts the pixels where the picture is not the reference frame's.
#version 460
#include "render/debug/picture.glsl"

#include "render/debug/ids.glsl"

const vec3 OTHER_COLOR = vec3(1, 0.9, 0), OTHER_TRIANGLE = vec3(0.1, 0.4, 1), OTHER_COLOR_AND_TRIANGLE = vec3(1, 0, 0);

uint largest_step(uint a, uint b) {
    vec4 steps = abs(unpackUnorm4x8(a) - unpackUnorm4x8(b)) * 255;
    return uint(max(max3(steps.rgb), steps.a) + 0.5);
}

void main() {
    uvec2 pixel = screen_pixel();
    if (!in_picture(pixel))
        return;
    uint at = pixel_index(SCREEN_VIEW, pixel), shown = read_picture();
    uint step = largest_step(shown, frame.debug.reference_colors.at[at]);
    uvec4 ids = load_ids(SCREEN_VIEW, pixel);
    bool other_triangle = false;
    [[unroll]] for (uint i = 0; i < SAMPLES; i++)
        other_triangle = other_triangle || triangle_key(ids[i]) != frame.debug.reference_triangles.at[at * SAMPLES + i];

    uint nearest = nearest_id(SCREEN_VIEW, pixel);
    float grey =
        sqrt(luminance(unpackUnorm4x8(shown).rgb)) * (nearest == 0 || is_in_visibility_route(nearest) ? 0.6 : 0.2);
    if (step > 1)
        write_picture(other_triangle ? OTHER_COLOR_AND_TRIANGLE : OTHER_COLOR);
    else
        write_picture(other_triangle ? OTHER_TRIANGLE : vec3(grey));

    uvec2 sums = subgroupAdd(uvec2(step > 1, other_triangle));
    step = subgroupMax(step);
    if (subgroupElect() && (step | sums.y) != 0) {
        atomicAdd(TALLIES.different_colors, sums.x);
        atomicAdd(TALLIES.different_triangles, sums.y);
        atomicMax(TALLIES.largest_step, step);
    }
}
