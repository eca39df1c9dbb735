// Custom shaders: a function of your own in GLSL, compiled to SPIR-V with glslc. See surface.glsl and offset.glsl.
#ifndef VISBUF_SHADER_H
#define VISBUF_SHADER_H

#include "scene.h"

enum { VB_MAX_CUSTOM_SHADERS = 64, VB_MAX_SHADER_BYTES = 1 << 20 };

// Checks and copies `size` bytes of SPIR-V, at any alignment. Returns an index for a vb_material's `shader` or
// `offset_shader`, or VB_NONE on failure.
VB_API uint32_t vb_scene_add_shader(vb_scene *scene, const void *spirv, size_t size, vb_error *error);
// The same, from a file.
VB_API uint32_t vb_scene_load_shader(vb_scene *scene, const char *path, vb_error *error);

#endif
