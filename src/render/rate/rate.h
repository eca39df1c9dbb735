// Variable-rate and temporal shading: which pixels are shaded, and how the rest are filled in.
#ifndef VB_RENDER_RATE_RATE_H
#define VB_RENDER_RATE_RATE_H

#include "render/resident/resident.h"

typedef struct vb_rate_stage {
    vb_buffer roles, details, user_rates, history, coarse_radiance, counts;
    vb_image user_image; // the user's rates, in host memory
    vb_debug_view debug;
    bool has_last_frame;
    // What lit the last frame, whose radiance is of no use in any other light.
    uint64_t light_version;
    RateData data;
} vb_rate_stage;

// `coarse_work` is the COARSE_ bits that the plan allows.
bool vb_rate_prepare(vb_rate_stage *rate, vb_gpu *gpu, const vb_target *target, const vb_settings *settings,
                     uint32_t coarse_work, vb_error *error);
// Moves on to the next frame. One that is drawn again without this has no history.
// `light_version` changes with the lights, their shadow maps, the sky and the materials.
void vb_rate_aim(vb_rate_stage *rate, uint64_t light_version);
// A barrier comes next.
void vb_rate_begin(vb_commands *commands, const vb_rate_stage *rate);

// In this order: after the samples are drawn; after shadows; after the resolve; after lighting; after the outputs.
void vb_rate_choose(vb_commands *commands, const vb_rate_stage *rate, const vb_target *target,
                    const vb_geometry *geometry);
void vb_rate_reuse(vb_commands *commands, const vb_target *target);
void vb_rate_light_quads(vb_commands *commands, const vb_rate_stage *rate, const vb_target *target);
void vb_rate_remember(vb_commands *commands, const vb_target *target);
void vb_rate_finish(vb_commands *commands, const vb_rate_stage *rate, const vb_target *target);

void vb_rate_review(const vb_rate_stage *rate, const RoleCounts *counts, vb_stats *stats);
void vb_rate_free(vb_rate_stage *rate);
// As vb_renderer_set_rate_image.
bool vb_rate_set_image(vb_rate_stage *rate, const vb_image *rates, vb_error *error);

#endif
