// The material function: from a fragment to the surface that lighting sees.
#ifndef SHADING_MATERIAL_GLSL
#define SHADING_MATERIAL_GLSL

#include "render/shading/layers.glsl"

// At a pixel centre outside the triangle, vertex colours can leave their range.
vec4 base_color_of(Fragment fragment) {
    return MATERIAL(fragment).base_color * clamp(fragment.at.color, 0, 1) * sample_texture(fragment, TEXTURE_BASE_COLOR);
}

Surface evaluate_material(Fragment fragment) {
    vec4 base_color = base_color_of(fragment);
    Surface surface = bare_surface(base_color.rgb, shading_normal(fragment, TEXTURE_NORMAL, vec2(0)));
    surface.alpha = base_color.a;
    uint features = MATERIAL(fragment).features & FEATURES;
    surface.lit = has_feature(FEATURE_LIT) && (features & FEATURE_LIT) != 0;
    if (!surface.lit)
        return surface;

    surface.layers = features & LAYER_FEATURES;
    vec4 packed = sample_texture(fragment, TEXTURE_METALLIC_ROUGHNESS);
    float roughness = MATERIAL(fragment).roughness;
    if (has_layer(surface, FEATURE_SPECULAR_GLOSSINESS)) {
        surface.dielectric_f0 = min(MATERIAL(fragment).reflectance * packed.rgb, 1);
        roughness = mix(1, roughness, packed.a);
    } else {
        surface.metallic = MATERIAL(fragment).metallic * packed.b;
        roughness *= packed.g;
    }
    surface.roughness = filtered_roughness(roughness, fragment, TEXTURE_NORMAL, surface.normal);
    surface.occlusion = mix(1, sample_texture(fragment, TEXTURE_OCCLUSION).r, MATERIAL(fragment).occlusion_strength);
    surface.emissive = MATERIAL(fragment).emissive * sample_texture(fragment, TEXTURE_EMISSIVE).rgb;
    add_layers(surface, fragment);
    return surface;
}

#endif
