// Applies the draws that changed, and with a VARIANT of 1 remembers where they were, for velocity.
#version 460
#include "render/shared/compute.glsl"

void main() {
    if (thread_in_dispatch() >= frame.scene.update_count)
        return;
    DrawUpdate update = frame.scene.updates.at[thread_in_dispatch()];
    if (VARIANT == 1) {
        Draw before = WRITABLE(Draw, frame.scene.draws).at[update.index & ~DRAW_IS_NEW];
        before.part = (update.index & DRAW_IS_NEW) != 0 || isnan(before.position_high.x) ? 0 : frame.scene.frame_number;
        WRITABLE(Draw, frame.scene.previous_draws).at[update.index & ~DRAW_IS_NEW] = before;
    }
    WRITABLE(Draw, frame.scene.draws).at[update.index & ~DRAW_IS_NEW] = update.draw;
}
