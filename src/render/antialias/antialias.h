// Temporal antialiasing. The camera is jittered, this stage gathers the frame, and the colour output blends it in.
#ifndef VB_RENDER_ANTIALIAS_ANTIALIAS_H
#define VB_RENDER_ANTIALIAS_ANTIALIAS_H

#include "render/target/target.h"

typedef struct vb_antialias {
    vb_buffer current, histories[2];
    bool has_last_frame;
    uint32_t frames;
    AntialiasData data;
} vb_antialias;

bool vb_antialias_prepare(vb_antialias *antialias, vb_gpu *gpu, const vb_target *target, vb_error *error);
// Moves on to the next frame, and sets the target's jitter. Aim the target next.
void vb_antialias_aim(vb_antialias *antialias, vb_target *target);
void vb_antialias_gather(vb_commands *commands, const vb_target *target);

#endif
