// Where each of a material's values lies in glTF's JSON, for reading, animating and writing it.
#ifndef VB_IMPORT_LAYERS_H
#define VB_IMPORT_LAYERS_H

#include <visbuf/scene.h>

typedef struct vb_factor_key {
    const char *key;
    size_t offset, count; // of its floats in a vb_material
} vb_factor_key;

typedef struct vb_texture_key {
    const char *key;
    vb_texture_slot slot;
    vb_factor_key factor; // inside the reference to the texture
} vb_texture_key;

// The keys of one JSON object. Each list ends at its first NULL key.
typedef struct vb_layer {
    const char *name; // of an extension, or of a member of the material; NULL: the material itself
    vb_factor_key factors[5];
    vb_texture_key textures[4];
} vb_layer;

#define VB_GLOSSY "KHR_materials_pbrSpecularGlossiness"
#define VB_EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define VB_TEXTURE_TRANSFORM "KHR_texture_transform"

// The layers that apply to a material of its kind, and then NULL. Two values differ from the material's: the glossiness
// stands where the roughness does, and the emissive factor lacks its strength.
const vb_layer *vb_material_layer(const vb_material *material, size_t index);
bool vb_layer_is_extension(const vb_layer *layer);

static inline float *vb_factor_values(vb_material *material, vb_factor_key factor) {
    return (float *)((char *)material + factor.offset);
}

#endif
