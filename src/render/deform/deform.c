#include "render/deform/deform.h"

bool vb_deform_prepare(vb_deform *deform, vb_gpu *gpu, const vb_target *target, const vb_resident *scene,
                       const vb_cull *cull, vb_error *error) {
    (void)deform, (void)gpu, (void)target, (void)scene, (void)cull, (void)error;
    return true;
}

bool vb_deform_review(vb_deform *deform, const Counters *counters, bool *filled, vb_error *error) {
    (void)deform, (void)counters, (void)filled, (void)error;
    return true;
}

void vb_deform_begin(vb_commands *commands, const vb_deform *deform) {
    (void)commands, (void)deform;
}

void vb_deform_positions(vb_commands *commands, const vb_deform *deform, const vb_target *target, uint32_t phase) {
    (void)commands, (void)deform, (void)target, (void)phase;
}

void vb_deform_for_shading(vb_commands *commands, const vb_deform *deform, const vb_target *target) {
    (void)commands, (void)deform, (void)target;
}
