// The material's textures and the instance's parameters, for custom shaders.
#ifndef VISBUF_TEXTURES_GLSL
#define VISBUF_TEXTURES_GLSL

#include "marks.glsl"

// As vb_texture_slot.
const uint VB_TEXTURE_BASE_COLOR = 0, VB_TEXTURE_METALLIC_ROUGHNESS = 1, VB_TEXTURE_NORMAL = 2,
           VB_TEXTURE_OCCLUSION = 3, VB_TEXTURE_EMISSIVE = 4, VB_TEXTURE_SPECULAR = 5, VB_TEXTURE_SPECULAR_COLOR = 6,
           VB_TEXTURE_CLEARCOAT = 7, VB_TEXTURE_CLEARCOAT_ROUGHNESS = 8, VB_TEXTURE_CLEARCOAT_NORMAL = 9,
           VB_TEXTURE_SHEEN_COLOR = 10, VB_TEXTURE_SHEEN_ROUGHNESS = 11, VB_TEXTURE_ANISOTROPY = 12,
           VB_TEXTURE_IRIDESCENCE = 13, VB_TEXTURE_IRIDESCENCE_THICKNESS = 14, VB_TEXTURE_DIFFUSE_TRANSMISSION = 15,
           VB_TEXTURE_DIFFUSE_TRANSMISSION_COLOR = 16, VB_TEXTURE_TRANSMISSION = 17, VB_TEXTURE_THICKNESS = 18;

// Never bound: visbuf replaces each lookup with a call of its own sampling function.
layout(binding = VB_TEXTURES_BINDING) uniform sampler2DArray vb_textures;

// Where the material itself would sample that slot. An empty slot is white.
vec4 vb_sample(uint slot) {
    return textureGrad(vb_textures, vec3(0, 0, -1 - float(slot)), vec2(0), vec2(0));
}

// With these in place of the slot's UV set. Its sampler and its transform still apply.
vec4 vb_sample(uint slot, vec2 uv, vec2 uv_dx, vec2 uv_dy) {
    return textureGrad(vb_textures, vec3(uv, slot), uv_dx, uv_dy);
}

vec4 vb_instance_parameters() {
    return textureGrad(vb_textures, vec3(0, 0, VB_INSTANCE_PARAMETERS_SLOT), vec2(0), vec2(0));
}

#endif
