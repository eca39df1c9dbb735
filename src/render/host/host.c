#include "render/host/host.h"

void vb_host_import_depth(vb_commands *commands, const vb_host_stage *host, const vb_target *target) {
    (void)commands, (void)host, (void)target;
}

void vb_host_export(vb_commands *commands, const vb_host_stage *host, const vb_target *target) {
    (void)commands, (void)host, (void)target;
}
