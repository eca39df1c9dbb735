// The outline of the selection. It is drawn from the frame's IDs into the viewer's own image, so neither the scene nor
// the renderer's outputs ever hold it.
#ifndef VB_VIEW_HIGHLIGHT_H
#define VB_VIEW_HIGHLIGHT_H

#include "branch.h"
#include "host.h"

typedef struct vb_highlight {
    const vb_host *host;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkBuffer draws;
    VkDeviceMemory memory;
    size_t capacity; // bytes
} vb_highlight;

// Destroy it even after a failure, while the device is idle.
bool vb_highlight_create(vb_highlight *highlight, const vb_host *host, vb_error *error);
void vb_highlight_destroy(vb_highlight *highlight);

// These two come between the renderer's recording of a frame with IDs, and its submission. The frame before is over.
bool vb_highlight_prepare(vb_highlight *highlight, const vb_renderer *renderer, const vb_draw_set *draws,
                          VkImageView picture, vb_error *error);
void vb_highlight_record(const vb_highlight *highlight, VkCommandBuffer commands, VkExtent2D size);

#endif
