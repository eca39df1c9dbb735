// The bins in which the survey gathers what a camera shows.
#ifndef LIGHT_SUN_SURVEY_GLSL
#define LIGHT_SUN_SURVEY_GLSL

#include "render/light/maps.glsl"

mat3 sun_axes(uint view) {
    return mat3(LIGHTING(view, right), LIGHTING(view, down), LIGHTING(view, to_sun));
}

// Of points on the sun's axes. Nothing above them matters, since a caster can be anywhere up there.
struct Extent {
    vec3 lower;
    vec2 upper;
};

const Extent NO_EXTENT = Extent(vec3(1e38), vec2(-1e38));

Extent joined(Extent a, Extent b) {
    return Extent(min(a.lower, b.lower), max(a.upper, b.upper));
}

bool is_empty(Extent extent) {
    return extent.lower.x > extent.upper.x;
}

uint ordered_bits(float value) {
    uint bits = floatBitsToUint(value);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

float from_ordered_bits(uint bits) {
    return uintBitsToFloat(bits ^ (uint(int(~bits) >> 31) | 0x80000000u));
}

uint first_word_of_bin(uint view, uint bin) {
    return (view * SURVEY_BINS + bin) * BIN_WORDS;
}

#endif
