// Drawing a run of frames, with as many in flight as the renderer allows.
#ifndef VB_CLI_FRAMES_H
#define VB_CLI_FRAMES_H

#include "console.h"

typedef struct vb_frame_run {
    vb_renderer *renderer;
    uint32_t frame_count;
    // As in vb_frame_queue.
    bool (*prepare)(void *user, uint32_t frame, vb_frame_views *views, vb_error *error);
    // Called once for each frame, in order, while the renderer holds its outputs. The frame is always complete.
    bool (*finish)(void *user, uint32_t frame, vb_error *error);
    void *user;
} vb_frame_run;

bool vb_cli_draw_frames(const vb_frame_run *run, vb_error *error);

#endif
