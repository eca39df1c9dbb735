// The light that comes through glass: KHR_materials_transmission and KHR_materials_volume.
#ifndef TRANSPARENT_TRANSMISSION_GLSL
#define TRANSPARENT_TRANSMISSION_GLSL

#include "render/shading/lighting.glsl"
#include "render/transparent/behind.glsl"

struct Passage {
    vec3 share;  // of what is behind
    bool bent;   // false where that is simply the rest of the pixel
    vec3 exit;   // where the light left the far side
    float angle; // that roughness spreads it over, in radians
};

Passage passage_through(Surface surface, Fragment fragment, ShadingPoint point) {
    Bsdf bsdf = bsdf_of(surface, to_eye(point));
    vec3 share = surface.base_color * surface.transmission * (1 - surface.metallic) *
                 max(1 - max3(total_reflectance(bsdf.dielectric, bsdf.albedo)), 0);
    if (has_layer(surface, FEATURE_CLEARCOAT))
        share *= 1 - clearcoat_reflectance(surface.clearcoat, bsdf.v);
    if (has_layer(surface, FEATURE_SHEEN))
        share *= under_sheen(surface.sheen, bsdf.n_v);

    // Thickness is in the mesh's own units, and attenuation in the world's.
    mat3 linear = frame.scene.draws.at[PLACEMENT(fragment.placement).draw].linear;
    float thickness = MATERIAL(fragment).thickness * sample_texture(fragment, TEXTURE_THICKNESS).g;
    thickness *= pow(abs(determinant(linear)), 1.0 / 3);
    float inverse_ior = MATERIAL(fragment).inverse_ior;
    vec3 path = refract(-bsdf.v, surface.normal, inverse_ior) * thickness;
    // The front face has accounted for the whole volume.
    if (thickness > 0 && !fragment.front)
        return Passage(share, false, point.position, 0);
    share *= exp(-MATERIAL(fragment).absorption * thickness);

    // A facet that tilts by some angle turns the ray by (1 - 1 / ior) times that, at each of two faces.
    float angle = 2 * abs(1 - inverse_ior) * surface.roughness * surface.roughness;
    return Passage(share, thickness > 0 || angle > 0.002, point.position + path, angle);
}

// How far the opaque surface is behind the glass, as a share of its distance from the eye.
float gap_behind(ShadingPoint point) {
    float depth = load_depth(point.view, point.pixel, point.sample_index);
    float glass = dot(point.position, VIEW(point.view).forward);
    if (VIEW(point.view).orthographic != 0)
        return depth > 0 ? (distance_at_depth(point.view, depth) - glass) : length(VIEW(point.view).down);
    return depth > 0 ? 1 - glass / distance_at_depth(point.view, depth) : 1;
}

vec3 backdrop_along(Passage passage, ShadingPoint point) {
    vec4 clip = VIEW(point.view).clip_from_world * vec4(passage.exit, 1);
    vec2 uv = clip.w > 0 ? 0.5 * clip.xy / clip.w + 0.5 : (point.pixel + 0.5) / frame.target.size;
    float pixels = passage.angle * max(gap_behind(point), 0) * frame.target.half_size.y / length(VIEW(point.view).down);
    uv = frame.transparent.backdrop_origin + uv * frame.transparent.backdrop_share;
    pixels *= frame.transparent.backdrop_share;
    float level = log2(max(pixels, 1));
    return blurred_backdrop(point.view, uv, level, 0.5 * min(pixels, 1));
}

#endif
