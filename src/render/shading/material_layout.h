// Materials as shaders see them.
#ifndef VB_RENDER_SHADING_MATERIAL_LAYOUT_H
#define VB_RENDER_SHADING_MATERIAL_LAYOUT_H

#include "base/shared.h"

// A shader compiles in the code of its features, and serves any material that has no others.
#define FEATURE_LIT 0x1u
#define FEATURE_TEXTURES 0x2u
#define FEATURE_NORMAL_MAP 0x4u
#define FEATURE_UV_MAPPING 0x8u // the second UV set, or a texture transform
#define FEATURE_VERTEX_COLOR 0x10u
#define ALL_FEATURES 0x1Fu
#define MASK_FEATURES (FEATURE_TEXTURES | FEATURE_UV_MAPPING | FEATURE_VERTEX_COLOR) // those that alpha depends on

// In the order of vb_texture_slot.
#define TEXTURE_BASE_COLOR 0
#define TEXTURE_METALLIC_ROUGHNESS 1
#define TEXTURE_NORMAL 2
#define TEXTURE_OCCLUSION 3
#define TEXTURE_EMISSIVE 4
#define TEXTURE_SLOTS 5

// A texture is one word: its binding, or 0; a flag; and the index of its UvTransform, of which 0 changes nothing.
#define TEXTURE_BINDING_MASK 0x7FFFu
#define TEXTURE_IS_SMOOTH 0x8000u // filtered anisotropically
#define TEXTURE_TRANSFORM_SHIFT 16

SHARED_STRUCT(UvTransform) {
    vec2 u_axis, v_axis, offset;
    uint uv_set, padding;
};

SHARED_STRUCT(Material) {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    uint features;
    uint textures[TEXTURE_SLOTS];
    uint padding[2];
};

DECLARE_POINTER(Material, 16);
DECLARE_POINTER(UvTransform, 16);

#endif
