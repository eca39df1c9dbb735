// From exposed radiance to linear display colour.
#ifndef POST_TONEMAP_GLSL
#define POST_TONEMAP_GLSL

#include "render/shared/common.glsl"

// Khronos PBR Neutral: base colours under white light come out as they are, and highlights fade to white.
vec3 neutral(vec3 color) {
    const float FRESNEL = 0.04, KNEE = 0.8 - FRESNEL, DESATURATION = 0.15;
    float darkest = min3(color);
    color -= darkest < 2 * FRESNEL ? darkest - darkest * darkest / (4 * FRESNEL) : FRESNEL;
    float peak = max3(color);
    if (peak <= KNEE)
        return color;
    float compressed = 1 - (1 - KNEE) * (1 - KNEE) / (peak + 1 - 2 * KNEE);
    return mix(vec3(compressed), color * (compressed / peak), 1 / (DESATURATION * (peak - compressed) + 1));
}

// Stephen Hill's fit of the ACES reference and output transforms, brightened as in the Khronos viewers.
vec3 aces(vec3 color) {
    const mat3 INTO = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 OUT_OF = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = INTO * min(color / 0.6, 1e9);
    return OUT_OF * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081));
}

vec3 tonemap(vec3 radiance) {
    uint curve = frame.post.tonemap;
    return clamp(curve == TONEMAP_NEUTRAL ? neutral(radiance)
                 : curve == TONEMAP_ACES  ? aces(radiance)
                                          : radiance,
                 0, 1);
}

#endif
