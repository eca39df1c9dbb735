// Users' shaders, linked into ours when a frame first needs them.
#ifndef VB_RENDER_CUSTOM_CUSTOM_H
#define VB_RENDER_CUSTOM_CUSTOM_H

#include "gpu/commands.h"
#include "scene/scene.h"

// A bit for each of the scene's shaders.
typedef uint64_t vb_shader_set;

typedef struct vb_custom {
    const vb_scene *scene;
    vb_shader_set opaque, transparent; // those that such materials use
    vb_shader_set offsets;
    struct vb_program *programs; // a list; pipelines are known by these addresses
} vb_custom;

// Drops the programs whose shaders have changed, with their pipelines, once no frame can be using them.
void vb_custom_follow(vb_custom *custom, vb_gpu *gpu, const vb_scene *scene);
// What a shader with these VB_TRAIT_ bits and this CUSTOM_NUMBER adds to a material's features.
uint32_t vb_custom_features(uint32_t traits, uint32_t number);
// The VB_TRAIT_ bits that any of them has.
uint32_t vb_custom_traits(const vb_custom *custom, vb_shader_set shaders);
// `host` with those shaders in it, each under its index plus 1. Like a pipeline, it is made in the rehearsal, which
// fails if that does.
const vb_shader *vb_custom_program(vb_commands *commands, vb_custom *custom, const vb_shader *host,
                                   vb_shader_set shaders);
void vb_custom_free(vb_custom *custom);

#endif
