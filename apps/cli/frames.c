#include "frames.h"

// Drops the frames in flight, which had no more room than this one. vb_render grows the lists until the frame fits.
static bool draw_again(const vb_frame_run *run, uint32_t frame, uint32_t in_flight, vb_error *error) {
    for (; in_flight; in_flight--)
        if (!vb_renderer_wait(run->renderer, error))
            return false;
    vb_frame_views views;
    return run->prepare(run->user, frame, &views, error) && vb_render(run->renderer, views.cameras, views.count, error);
}

bool vb_cli_draw_frames(const vb_frame_run *run, vb_error *error) {
    for (uint32_t frame = 0, submitted = 0; frame < run->frame_count; frame++) {
        for (; submitted < run->frame_count && submitted < frame + VB_FRAMES_IN_FLIGHT; submitted++) {
            vb_frame_views views;
            if (!run->prepare(run->user, submitted, &views, error) ||
                !vb_renderer_submit(run->renderer, views.cameras, views.count, error))
                return false;
        }
        if (!vb_renderer_wait(run->renderer, error))
            return false;
        if (vb_renderer_stats(run->renderer)->incomplete) {
            if (!draw_again(run, frame, submitted - frame - 1, error))
                return false;
            submitted = frame + 1;
        }
        if (!run->finish(run->user, frame, error))
            return false;
    }
    return true;
}
