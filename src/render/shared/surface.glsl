// What the material function hands to the lighting function. Notation follows the glTF specification.
#ifndef SHARED_SURFACE_GLSL
#define SHARED_SURFACE_GLSL

#include "render/shared/vertex.glsl"

const float DIELECTRIC_F0 = 0.04; // an index of refraction of 1.5

struct Clearcoat {
    float weight, roughness;
    vec3 normal;
};

struct Sheen {
    vec3 color;
    float roughness;
};

struct Anisotropy {
    float strength;
    vec3 tangent; // the rougher direction: of unit length, and square to the normal
};

struct Iridescence {
    float weight, ior;
    float thickness; // nanometres
};

struct DiffuseTransmission {
    float weight;
    vec3 color;
};

struct Transmission {
    float weight, thickness, inverse_ior;
    vec3 unabsorbed; // by that thickness
};

struct Surface {
    vec3 base_color;
    float alpha;
    vec3 normal; // of unit length, on the side that was drawn
    float metallic, roughness, occlusion;
    vec3 emissive;
    bool lit;
    vec3 dielectric_f0; // with `specular` applied
    float specular;

    uint layers; // FEATURE_ bits; the members below mean nothing without theirs
    Clearcoat clearcoat;
    Sheen sheen;
    Anisotropy anisotropy;
    Iridescence iridescence;
    DiffuseTransmission diffuse_transmission;
    Transmission transmission;
};

// A constant false in a shader without the feature, so that it pays nothing for the layer. WITHOUT_LAYERS also keeps
// their code out of the SPIR-V, which a driver may have to read at every start.
bool has_layer(Surface surface, uint feature) {
#ifdef WITHOUT_LAYERS
    return false;
#else
    return has_feature(feature) && (surface.layers & feature) != 0;
#endif
}

// Unlit, with no layers.
Surface bare_surface(vec3 base_color, vec3 normal) {
    return Surface(base_color, 1, normal, 0, 1, 1, base_color, false, vec3(DIELECTRIC_F0), 1, 0,
                   Clearcoat(0, 0, vec3(0)), Sheen(vec3(0), 0), Anisotropy(0, vec3(0)), Iridescence(0, 0, 0),
                   DiffuseTransmission(0, vec3(0)), Transmission(0, 0, 1, vec3(1)));
}

#endif
