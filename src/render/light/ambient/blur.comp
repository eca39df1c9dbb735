// Sums a whole pattern of texels, so that every result has the same rays and no noise.
// Texels on other surfaces are left out.
#version 460
#include "render/target/screen.glsl"

#include "render/light/ambient/texels.glsl"

// In texels' widths from the plane.
const float TOLERANCE = 3;

AmbientTrace load_trace(ivec2 texel) {
    uvec4 words = POINTER(uvec4)(frame.light.ambient.traces).at[WITHIN_BUFFER(texel_index(SCREEN_VIEW, texel), 16)];
    return AmbientTrace(uintBitsToFloat(words.x), words.y, words.z, words.w);
}

uint gather(ivec2 texel, AmbientTrace own) {
    TexelGrid grid = texel_grid(SCREEN_VIEW);
    vec3 normal = (biased_bytes(own.normal).xyz - BYTE_BIAS) / 127, steeper = normal * (2.0 / 127);
    // A point's height over the plane, in tolerances, is linear in its texel and its distance.
    vec3 scaled = normal / (TOLERANCE * TEXEL_PIXELS * pixel_size_at(SCREEN_VIEW, own.distance));
    vec4 plane = scaled * mat4x3(grid.right, grid.down, grid.origin, grid.forward);
    float own_height = dot(scaled, point_of(grid, texel, own.distance));

    ivec2 first = max(min(texel - 1, ivec2(frame.light.ambient.size) - PATTERN_SIDE), 0);
    float flat_share = float(grid.orthographic), facing_bias = -BYTE_BIAS * sum3(steeper);
    vec4 open = vec4(0); // the bias is taken from the sums, not from their terms
    vec2 weights = vec2(0);
    [[unroll]] for (int i = 0; i < PATTERN_SIDE * PATTERN_SIDE; i++) {
        ivec2 at = first + ivec2(i % PATTERN_SIDE, i / PATTERN_SIDE);
        AmbientTrace other = load_trace(at);
        float w = other.distance * (1 - flat_share) + flat_share, across = plane.x * at.x + (plane.y * at.y + plane.z);
        float height = across * w + (plane.w * other.distance - own_height);
        float facing = clamp(dot(steeper, biased_bytes(other.normal).xyz) + facing_bias, 0.125, 1);
        float weight = clamp(2 - abs(height), 0, 1) * facing;
        open += vec4(biased_bytes(other.direction).xyz, 1) * weight;
        weights += unpackHalf2x16(other.weights) * weight;
    }
    float visibility = weights.y > 0 ? min(weights.x / weights.y, 1) : 1;
    // Where little is blocked, the mean of so few rays is further from the truth than the normal is.
    float trust = min(8 * (1 - visibility), 1);
    return pack_openness(clamp((unit((open.xyz - BYTE_BIAS * open.w) / 127 + normal / 64) - normal) * trust, -1, 1),
                         visibility);
}

void main() {
    ivec2 texel = ivec2(screen_pixel());
    if (!is_texel(texel))
        return;
    uint at = texel_index(SCREEN_VIEW, texel), openness = pack_openness(vec3(0), 1);
    AmbientTrace own = load_trace(texel);
    if (own.distance != NO_SURFACE)
        openness = gather(texel, own);
    WRITABLE(uvec2, frame.light.ambient.results).at[at] = uvec2(floatBitsToUint(own.distance), openness);
}
