// The host's textures that stand in for the scene's images.
#ifndef VB_RENDER_HOST_LOANS_H
#define VB_RENDER_HOST_LOANS_H

#include "render/resident/resident.h"

typedef struct vb_loans {
    VB_ARRAY(vb_vulkan_texture) textures; // by the scene's image
    size_t material_count;                // whose bindings show them
} vb_loans;

// No work may be running.
bool vb_loans_set(vb_loans *loans, vb_gpu *gpu, const vb_material_table *materials, uint32_t image,
                  vb_vulkan_texture texture, vb_error *error);
// Extends the loans to materials that have just been uploaded, which has left no work running.
void vb_loans_renew(vb_loans *loans, vb_gpu *gpu, const vb_material_table *materials);

#endif
