// A map on the device: as it is for the background, and blurred for each kind of lobe.
#ifndef VB_RENDER_ENVIRONMENT_PREFILTER_H
#define VB_RENDER_ENVIRONMENT_PREFILTER_H

#include "render/environment/panorama.h"
#include "render/target/target.h"

typedef struct vb_map_texture {
    vb_gpu_image image;
    uint32_t binding;
} vb_map_texture;

typedef struct vb_prefiltered_map {
    vb_map_texture panorama, reflections, diffuse;
    uint32_t last_mirror_level;
} vb_prefiltered_map;

// Waits for the work. `map` starts empty, and is empty again after a failure.
bool vb_prefilter(vb_prefiltered_map *map, vb_gpu *gpu, const vb_panorama *panorama, vb_error *error);
void vb_prefiltered_map_release(vb_prefiltered_map *map, vb_gpu *gpu);

#endif
