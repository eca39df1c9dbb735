// Counts the pixels in each role and, for the debug views, tints the picture. VARIANT is 1 for rates, 2 for roles.
#version 460
#include "render/shared/screen.glsl"

#include "render/shared/roles.glsl"

void main() {
    uvec2 pixel = screen_pixel();
    bool covered = in_picture(pixel) && load_id(SCREEN_VIEW, pixel, 0) != 0;
    uint role = covered ? role_byte(SCREEN_VIEW, pixel) : ROLE_FULL, kind = role & ROLE_MASK;
    uint counts = subgroupAdd(uint(covered) << 8 * kind);
    if (LANE < 4 && byte_of(counts, LANE) != 0)
        atomicAdd(WRITABLE(RoleCounts, frame.rate.counts).at[0].pixels[gl_WorkGroupID.x % ROLE_COUNT_SHARDS][LANE],
                  byte_of(counts, LANE));
    if (VARIANT == 0 || !covered)
        return;

    const vec3 RED = vec3(1, 0.15, 0.1), YELLOW = vec3(1, 0.85, 0.1), GREEN = vec3(0.1, 0.9, 0.2),
               BLUE = vec3(0.1, 0.35, 1);
    vec3 tint = kind == ROLE_FULL ? RED : kind == ROLE_REUSED ? BLUE : GREEN;
    if (VARIANT == 1 && kind == ROLE_FULL && (role & RATED_COARSE) != 0)
        tint = YELLOW;
    if (VARIANT == 2 && kind == ROLE_COPY)
        tint = 0.15 * GREEN;
    uint at = (SCREEN_VIEW * frame.target.size.y + pixel.y) * frame.target.size.x + pixel.x;
    float shade = dot(unpackUnorm4x8(WRITABLE(uint, frame.post.outputs[OUTPUT_COLOR]).at[at]).rgb, vec3(1.0 / 3));
    WRITABLE(uint, frame.post.outputs[OUTPUT_COLOR]).at[at] = packUnorm4x8(vec4(tint * (0.4 + 0.6 * shade), 1));
}
