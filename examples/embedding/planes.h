// The engine's own pass: a level square, tested against a depth attachment and blended into a colour attachment.
#ifndef PLANES_H
#define PLANES_H

#include "engine.h"

typedef struct planes {
    VkPipelineLayout layout;
    VkPipeline pipeline;
} planes;

typedef struct plane {
    float clip_from_world[16];
    float center[3], half_side;
    float color[4];
} plane;

planes planes_create(const engine *e);
void planes_destroy(const engine *e, const planes *p);
// With `clear`, it starts from a sky colour and the farthest depth.
void planes_draw(const planes *p, VkCommandBuffer commands, const engine_image *color, const engine_image *depth,
                 const plane *square, bool clear);

#endif
