// Compact forms of directions and colours.
#ifndef SHARED_PACKING_GLSL
#define SHARED_PACKING_GLSL

#include "render/shared/common.glsl"

// Octahedral directions: Cigolle et al. 2014. The magnitudes of the unpacked one's parts add up to `size`.
vec3 unpack_direction(uint word, float size) {
    vec2 folded = vec2(bitfieldExtract(int(word), 0, 16), int(word) >> 16) * (size / 32767);
    float z = size - abs(folded.x) - abs(folded.y), fold = abs(min(z, 0));
    return vec3(folded - uintBitsToFloat(floatBitsToUint(fold) | floatBitsToUint(folded) & 0x80000000u), z);
}

vec3 unpack_direction(uint word) {
    return unpack_direction(word, 1);
}

uint pack_direction(vec3 direction) {
    vec3 d = direction / sum3(abs(direction));
    return packSnorm2x16(d.z >= 0 ? d.xy : (1 - abs(d.yx)) * mix(vec2(1), vec2(-1), lessThan(d.xy, vec2(0))));
}

// No NaN, nothing negative, and small enough to sum.
vec3 sanitized(vec3 radiance) {
    return mix(vec3(0), min(radiance, 1e30), greaterThan(radiance, vec3(0)));
}

// Three floats of 20 bits, with all 8 of the exponent so that no light overflows, and a count of up to 15.
uvec2 pack_radiance(vec3 radiance, uint count) {
    uvec3 bits = floatBitsToUint(sanitized(radiance)) + 0x400u >> 11;
    return uvec2(bits.r | bits.b << 20, bits.g | bits.b >> 12 << 20 | count << 28);
}

// The count comes back in w.
vec4 unpack_radiance(uvec2 words) {
    uvec3 bits = uvec3(words, words.x >> 20 | words.y >> 20 << 12) & 0xFFFFFu;
    return vec4(uintBitsToFloat(bits << 11), words.y >> 28);
}

vec3 srgb_from_linear(vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1 / 2.4)) - 0.055, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 srgb) {
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// The zero vector stays zero.
vec3 unit(vec3 v) {
    return v * inversesqrt(fma(v.x, v.x, fma(v.y, v.y, fma(v.z, v.z, 1e-36))));
}

#endif
