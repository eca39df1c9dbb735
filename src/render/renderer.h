// A renderer: one frame's stages, and the submissions of that frame that are in flight.
#ifndef VB_RENDER_RENDERER_H
#define VB_RENDER_RENDERER_H

#include "render/frame.h"

typedef struct vb_flight {
    vb_commands commands;
    vb_buffer report, outputs; // in host memory
    uint32_t view_count;
    double cpu_seconds;
} vb_flight;

struct vb_renderer {
    const vb_scene *scene;
    vb_settings settings;
    bool configured;
    vb_gpu *gpu;
    vb_frame frame;
    vb_camera_frame *cameras;

    vb_flight flights[VB_FRAMES_IN_FLIGHT];
    uint32_t oldest, in_flight;
    const vb_flight *finished; // whose outputs can be read; may be NULL
    vb_stats stats;
};

#endif
