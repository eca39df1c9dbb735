// The forward frame that the validating view trusts: the camera's views again, with no occlusion culling.
#ifndef VB_RENDER_DEBUG_REFERENCE_H
#define VB_RENDER_DEBUG_REFERENCE_H

#include "render/post/post.h"
#include "render/resolve/resolve.h"
#include "render/transparent/transparent.h"
#include "render/visibility.h"

struct vb_frame;

typedef struct vb_reference {
    vb_visibility visibility;
    vb_resolve_stage resolve;
    vb_transparent transparent;
    vb_post post;
    vb_buffer triangles, colors; // what it shows, in a form that the camera's shaders can read
} vb_reference;

bool vb_reference_prepare(vb_reference *reference, vb_gpu *gpu, const struct vb_frame *frame,
                          const vb_settings *settings, bool wanted, vb_error *error);
// Sizes its lists for what a finished frame wanted. Sets `incomplete` if that frame lost geometry.
bool vb_reference_review(vb_reference *reference, const Counters *counters, bool *incomplete, vb_error *error);

void vb_reference_begin(vb_commands *commands, const vb_reference *reference, uint32_t block, const Frame *others);
// Once the camera's frame is finished, whose light masks it overwrites. It leaves its own uniforms in use.
void vb_reference_record(vb_commands *commands, const vb_reference *reference, const struct vb_frame *frame,
                         uint32_t block);

#endif
