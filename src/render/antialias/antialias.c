#include "render/antialias/antialias.h"

VB_SHADER(antialias_gather_comp);

enum { JITTER_PERIOD = 8 };

static void point_at_buffers(vb_antialias *antialias) {
    antialias->data.current = antialias->current.address;
    antialias->data.history = antialias->histories[antialias->frames % 2].address;
    antialias->data.next_history = antialias->histories[1 - antialias->frames % 2].address;
}

bool vb_antialias_prepare(vb_antialias *antialias, vb_gpu *gpu, const vb_target *target, vb_error *error) {
    size_t size = vb_has(target, OPTION_TAA) * target->pixels * sizeof(uvec2);
    if (!vb_buffer_fit(gpu, &antialias->current, "antialiasing", size, error) ||
        !vb_buffer_fit(gpu, &antialias->histories[0], "antialiasing", size, error) ||
        !vb_buffer_fit(gpu, &antialias->histories[1], "antialiasing", size, error))
        return false;
    antialias->has_last_frame &= target->has_drawn;
    point_at_buffers(antialias);
    return true;
}

static double halton(uint32_t index, uint32_t base) {
    double value = 0, digit = 1;
    for (; index; index /= base)
        value += (digit /= base) * (index % base);
    return value;
}

void vb_antialias_aim(vb_antialias *antialias, vb_target *target) {
    antialias->data.has_history = antialias->has_last_frame;
    antialias->frames = antialias->has_last_frame ? antialias->frames + 1 : 0;
    antialias->has_last_frame = true;
    point_at_buffers(antialias);
    // The first frame is not jittered, so a still is as it is without antialiasing.
    for (uint32_t axis = 0; axis < 2; axis++)
        target->jitter[axis] = vb_has(target, OPTION_TAA) && antialias->frames
                                   ? halton(antialias->frames % JITTER_PERIOD + 1, 2 + axis) - 0.5
                                   : 0;
}

void vb_antialias_gather(vb_commands *commands, const vb_target *target) {
    if (!vb_has(target, OPTION_TAA))
        return;
    vb_dispatch_screen(commands, target, (vb_kernel){.shader = &vb_shader_antialias_gather_comp});
    vb_end_pass(commands, "antialias_gather");
}
