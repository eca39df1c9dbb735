// Reads the layers that the KHR_materials extensions add to a material.
#ifndef SHARED_LAYERS_GLSL
#define SHARED_LAYERS_GLSL

#include "render/shared/normals.glsl"
#include "render/shared/surface.glsl"

Clearcoat clearcoat_of(Fragment fragment) {
    vec3 normal = shading_normal(fragment, TEXTURE_CLEARCOAT_NORMAL, vec2(0),
                                 normal_texel(fragment, TEXTURE_CLEARCOAT_NORMAL, vec2(0)));
    float roughness = MATERIAL(fragment).clearcoat_roughness * sample_texture(fragment, TEXTURE_CLEARCOAT_ROUGHNESS).g;
    return Clearcoat(MATERIAL(fragment).clearcoat * sample_texture(fragment, TEXTURE_CLEARCOAT).r,
                     filtered_roughness(roughness, fragment, TEXTURE_CLEARCOAT_NORMAL, normal), normal);
}

Sheen sheen_of(Fragment fragment) {
    return Sheen(MATERIAL(fragment).sheen_color * sample_texture(fragment, TEXTURE_SHEEN_COLOR).rgb,
                 MATERIAL(fragment).sheen_roughness * sample_texture(fragment, TEXTURE_SHEEN_ROUGHNESS).a);
}

// Without a direction, as on a mesh with neither tangents nor UVs, the strength is 0.
Anisotropy anisotropy_of(Fragment fragment, vec3 normal) {
    vec3 texel = vec3(1, 0.5, 1);
    Lookup map = look_up(fragment, TEXTURE_ANISOTROPY);
    if (map.binding != 0)
        texel = sample_at(map, map.uv).rgb;
    vec2 turn = MATERIAL(fragment).anisotropy_direction, direction = mat2(turn, -turn.y, turn.x) * (texel.rg * 2 - 1);
    vec3 tangent = tangent_frame(fragment, unit(fragment.at.normal)) * vec3(direction, 0);
    tangent = unit(tangent - normal * dot(normal, tangent));
    return Anisotropy(dot(tangent, tangent) > 0.5 ? MATERIAL(fragment).anisotropy * texel.b : 0, tangent);
}

Iridescence iridescence_of(Fragment fragment) {
    vec2 range = MATERIAL(fragment).iridescence_thickness;
    float thickness = mix(range.x, range.y, sample_texture(fragment, TEXTURE_IRIDESCENCE_THICKNESS).g);
    float weight = MATERIAL(fragment).iridescence * sample_texture(fragment, TEXTURE_IRIDESCENCE).r;
    return Iridescence(thickness > 0 ? weight : 0, MATERIAL(fragment).iridescence_ior, thickness);
}

// In the world. It is given in the mesh's own units, so only a scale along the normal changes it.
float thickness_of(Fragment fragment) {
    mat3 linear = frame.scene.draws.at[fragment.subject.draw].linear;
    return MATERIAL(fragment).thickness * sample_texture(fragment, TEXTURE_THICKNESS).g *
           length(unit(fragment.at.normal) * linear);
}

DiffuseTransmission diffuse_transmission_of(Fragment fragment) {
    return DiffuseTransmission(MATERIAL(fragment).diffuse_transmission *
                                   sample_texture(fragment, TEXTURE_DIFFUSE_TRANSMISSION).a,
                               MATERIAL(fragment).diffuse_transmission_color *
                                   sample_texture(fragment, TEXTURE_DIFFUSE_TRANSMISSION_COLOR).rgb *
                                   exp(-MATERIAL(fragment).absorption * thickness_of(fragment)));
}

Transmission transmission_of(Fragment fragment) {
    float thickness = thickness_of(fragment);
    return Transmission(MATERIAL(fragment).transmission * sample_texture(fragment, TEXTURE_TRANSMISSION).r, thickness,
                        MATERIAL(fragment).inverse_ior, exp(-MATERIAL(fragment).absorption * thickness));
}

void add_layers(inout Surface surface, Fragment fragment) {
    if (has_layer(surface, FEATURE_SPECULAR)) {
        vec3 f0 = min(MATERIAL(fragment).reflectance * sample_texture(fragment, TEXTURE_SPECULAR_COLOR).rgb, 1);
        surface.specular = MATERIAL(fragment).specular * sample_texture(fragment, TEXTURE_SPECULAR).a;
        surface.dielectric_f0 = f0 * surface.specular;
    }
    if (has_layer(surface, FEATURE_CLEARCOAT))
        surface.clearcoat = clearcoat_of(fragment);
    if (has_layer(surface, FEATURE_SHEEN))
        surface.sheen = sheen_of(fragment);
    if (has_layer(surface, FEATURE_ANISOTROPY))
        surface.anisotropy = anisotropy_of(fragment, surface.normal);
    if (has_layer(surface, FEATURE_IRIDESCENCE))
        surface.iridescence = iridescence_of(fragment);
    if (has_layer(surface, FEATURE_DIFFUSE_TRANSMISSION))
        surface.diffuse_transmission = diffuse_transmission_of(fragment);
    if (has_layer(surface, FEATURE_TRANSMISSION))
        surface.transmission = transmission_of(fragment);
}

#endif
