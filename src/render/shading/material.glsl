// The material function: from a fragment to the surface that lighting sees. Notation follows the glTF specification.
#ifndef SHADING_MATERIAL_GLSL
#define SHADING_MATERIAL_GLSL

#include "render/shading/texture.glsl"

struct Surface {
    vec3 base_color;
    vec3 normal; // of unit length, on the side that was drawn
    float metallic, roughness, occlusion;
    vec3 emissive;
    bool lit;
};

// At a pixel centre outside the triangle, vertex colours can leave their range.
vec4 base_color_of(Fragment fragment) {
    return MATERIAL(fragment).base_color * clamp(fragment.at.color, 0, 1) * sample_texture(fragment, TEXTURE_BASE_COLOR);
}

bool passes_mask(Fragment fragment) {
    return base_color_of(fragment).a >= MATERIAL(fragment).alpha_cutoff;
}

// The shading normal `pixels` away from the fragment, on its own triangle.
vec3 shading_normal(Fragment fragment, vec2 pixels) {
    vec3 normal = unit(fragment.at.normal + fragment.normal_dx * pixels.x + fragment.normal_dy * pixels.y);
    Lookup map = look_up(fragment, TEXTURE_NORMAL);
    if (has_feature(FEATURE_NORMAL_MAP) && map.binding != 0) {
        vec3 bump = sample_at(map, map.uv + map.dx * pixels.x + map.dy * pixels.y).xyz * 2 - 1;
        bump.xy *= MATERIAL(fragment).normal_scale;
        vec3 tangent = unit(fragment.at.tangent.xyz - normal * dot(normal, fragment.at.tangent.xyz));
        vec3 bitangent = cross(normal, tangent) * (fragment.at.tangent.w < 0 ? -1 : 1);
        normal = unit(mat3(tangent, bitangent, normal) * bump);
    }
    return fragment.front ? normal : -normal;
}

// Specular antialiasing: widens the lobe by the normal's variance over the pixel. Tokuyoshi and Kaplanyan 2019.
float filtered_roughness(float roughness, Fragment fragment, vec3 normal) {
    vec3 dx, dy;
#ifdef HARDWARE_DERIVATIVES
    if (HARDWARE_DERIVATIVES) {
        dx = dFdx(normal);
        dy = dFdy(normal);
    } else
#endif
    {
        dx = shading_normal(fragment, vec2(1, 0)) - normal;
        dy = shading_normal(fragment, vec2(0, 1)) - normal;
    }
    const float PIXEL_VARIANCE = 1 / (2 * PI), WIDEST = 0.18;
    float alpha = roughness * roughness;
    float widening = min(2 * PIXEL_VARIANCE * (dot(dx, dx) + dot(dy, dy)), WIDEST);
    return sqrt(sqrt(min(alpha * alpha + widening, 1)));
}

Surface evaluate_material(Fragment fragment) {
    Surface surface;
    surface.base_color = base_color_of(fragment).rgb;
    surface.normal = shading_normal(fragment, vec2(0));
    surface.lit = has_feature(FEATURE_LIT) && (MATERIAL(fragment).features & FEATURE_LIT) != 0;
    if (!surface.lit)
        return Surface(surface.base_color, surface.normal, 0, 1, 1, surface.base_color, false);

    vec4 packed = sample_texture(fragment, TEXTURE_METALLIC_ROUGHNESS);
    surface.metallic = MATERIAL(fragment).metallic * packed.b;
    surface.roughness = filtered_roughness(MATERIAL(fragment).roughness * packed.g, fragment, surface.normal);
    surface.occlusion = mix(1, sample_texture(fragment, TEXTURE_OCCLUSION).r, MATERIAL(fragment).occlusion_strength);
    surface.emissive = MATERIAL(fragment).emissive * sample_texture(fragment, TEXTURE_EMISSIVE).rgb;
    return surface;
}

#endif
