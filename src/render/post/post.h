// The outputs, from what was drawn and shaded.
#ifndef VB_RENDER_POST_POST_H
#define VB_RENDER_POST_POST_H

#include "gpu/array.h"
#include "render/resident/mirror.h"
#include "render/target/target.h"

#define VB_COLOR_OUTPUTS (VB_OUTPUT_BIT(VB_OUTPUT_COLOR) | VB_OUTPUT_BIT(VB_OUTPUT_LINEAR))
#define VB_GEOMETRY_OUTPUTS                                                                                  \
    (VB_OUTPUT_BIT(VB_OUTPUT_DEPTH) | VB_OUTPUT_BIT(VB_OUTPUT_IDS) | VB_OUTPUT_BIT(VB_OUTPUT_BARYCENTRICS) | \
     VB_OUTPUT_BIT(VB_OUTPUT_LABELS))
#define VB_GBUFFER_OUTPUTS ((VB_OUTPUT_BIT(VB_OUTPUT_COUNT) - 1) & ~(VB_COLOR_OUTPUTS | VB_GEOMETRY_OUTPUTS))

// Arrays that take the place of the renderer's own outputs. All zeros is none.
typedef struct vb_destination {
    vb_array *arrays[VB_OUTPUT_COUNT];
    uint64_t ready[VB_OUTPUT_COUNT]; // the turns that a frame waits for
    uint32_t first_view;
} vb_destination;

typedef struct vb_post {
    vb_destination destination; // set by whoever submits the frame
    uint32_t wanted;            // VB_OUTPUT_BITs
    vb_buffer outputs[VB_OUTPUT_COUNT];
    size_t offsets[VB_OUTPUT_COUNT + 1]; // when they are laid end to end in host memory
    vb_mirror labels;
    uint64_t labels_version; // of the scene
    PostData data;
} vb_post;

// Of one view, with no pixels.
vb_image vb_post_format(vb_output output, const vb_target *target);

bool vb_post_prepare(vb_post *post, vb_gpu *gpu, const vb_target *target, const vb_settings *settings, vb_error *error);
// After that. Labels are kept only while they are an output.
bool vb_post_follow_labels(vb_post *post, vb_gpu *gpu, const vb_scene *scene, vb_error *error);
bool vb_post_has_destination(const vb_post *post);
void vb_post_await_destination(vb_commands *commands, const vb_post *post);
// `outputs` are VB_OUTPUT_BITs.
void vb_post_outputs(vb_commands *commands, uint32_t outputs, const vb_target *target);
void vb_post_read_back(vb_commands *commands, const vb_post *post, const vb_target *target, const vb_buffer *host);
vb_image vb_post_image(const vb_post *post, const vb_target *target, const vb_buffer *host, vb_output output,
                       uint32_t view);

#endif
