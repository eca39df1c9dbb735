#include "render/debug/debug.h"

bool vb_debug_prepare(vb_debug_stage *debug, vb_gpu *gpu, const struct vb_frame *frame, const vb_settings *settings,
                      vb_error *error) {
    (void)debug, (void)gpu, (void)frame, (void)settings, (void)error;
    return true;
}

void vb_debug_aim(vb_debug_stage *debug, const vb_target *camera) {
    (void)debug, (void)camera;
}

void vb_debug_begin(vb_commands *commands, const vb_debug_stage *debug, uint32_t first_block, const Frame *others) {
    (void)commands, (void)debug, (void)first_block, (void)others;
}

void vb_debug_record(vb_commands *commands, const struct vb_frame *frame, uint32_t camera_block, uint32_t first_block) {
    (void)commands, (void)frame, (void)camera_block, (void)first_block;
}

void vb_debug_read_back(vb_commands *commands, const vb_debug_stage *debug, const vb_buffer *report, size_t offset) {
    (void)commands, (void)debug, (void)report, (void)offset;
}

bool vb_debug_review(vb_debug_stage *debug, const vb_debug_report *report, vb_stats *stats, vb_error *error) {
    (void)debug, (void)report, (void)stats, (void)error;
    return true;
}

void vb_debug_free(vb_debug_stage *debug) {
    (void)debug;
}
