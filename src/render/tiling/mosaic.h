// The outputs and statistics of a frame that is drawn in tiles, put together in host memory.
#ifndef VB_RENDER_TILING_MOSAIC_H
#define VB_RENDER_TILING_MOSAIC_H

#include "render/post/post.h"
#include "render/tiling/tiling.h"

typedef struct vb_mosaic {
    vb_image outputs[VB_OUTPUT_COUNT]; // of view 0, which the others follow
    vb_stats stats;
} vb_mosaic;

// Keeps its memory from the last frame, so it must be freed when the settings change.
bool vb_mosaic_start(vb_mosaic *mosaic, const vb_settings *settings, vb_error *error);
// `outputs` and `stats` are those of the finished tile.
void vb_mosaic_add(vb_mosaic *mosaic, const vb_tile *tile, const vb_post *post, const vb_target *target,
                   const vb_buffer *outputs, const vb_stats *stats);
vb_image vb_mosaic_image(const vb_mosaic *mosaic, vb_output output, uint32_t view);
void vb_mosaic_free(vb_mosaic *mosaic);

#endif
