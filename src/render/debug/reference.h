// The forward frame that the validating view trusts: the camera's views again, with no occlusion culling.
#ifndef VB_RENDER_DEBUG_REFERENCE_H
#define VB_RENDER_DEBUG_REFERENCE_H

#include "render/light/light.h"
#include "render/picture.h"
#include "render/post/post.h"

typedef struct vb_reference {
    vb_picture picture;
    vb_post post;
    vb_buffer triangles, colors; // what it shows, in a form that the camera's shaders can read
} vb_reference;

// Without a picture to compare, it holds no memory.
bool vb_reference_prepare(vb_reference *reference, vb_gpu *gpu, const vb_picture *compared, const vb_resident *resident,
                          const vb_settings *settings, vb_error *error);
void vb_reference_begin(vb_commands *commands, const vb_reference *reference, const Frame *others);
// Once the camera's frame is finished, whose light masks it overwrites. It leaves its own uniforms in use.
void vb_reference_record(vb_commands *commands, const vb_reference *reference, const vb_geometry *geometry,
                         const vb_light_stage *light);

#endif
