// The images that an embedding host exchanges with a frame.
#ifndef VB_RENDER_HOST_HOST_H
#define VB_RENDER_HOST_HOST_H

#include "render/target/target.h"

typedef struct vb_host_stage {
    HostData data;
} vb_host_stage;

// Lays the host's depth, if it gave any, into the samples: after the first phase is drawn, and before its pyramid.
void vb_host_import_depth(vb_commands *commands, const vb_host_stage *host, const vb_target *target);
// Writes the host's images, if it gave any, after the outputs.
void vb_host_export(vb_commands *commands, const vb_host_stage *host, const vb_target *target);

#endif
