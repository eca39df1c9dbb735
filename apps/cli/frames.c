#include "frames.h"

bool vb_cli_draw_frames(const vb_frame_run *run, vb_error *error) {
    vb_frame_queue queue = {
        .renderer = run->renderer, .frame_count = run->frame_count, .prepare = run->prepare, .user = run->user};
    for (uint32_t frame = 0; frame < run->frame_count; frame++)
        if (!vb_frame_queue_next(&queue, error) || !run->finish(run->user, frame, error))
            return false;
    return true;
}
