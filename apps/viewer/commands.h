// Command buffers for one queue, used once and then recycled, and the few things done to images.
#ifndef VB_VIEW_COMMANDS_H
#define VB_VIEW_COMMANDS_H

#include "host.h"

typedef struct vb_command_pool {
    VkDevice device;
    VkQueue queue;
    VkCommandPool handle;
    VkCommandBuffer buffers[VB_VULKAN_MAX_BATCHES];
    uint32_t used;
} vb_command_pool;

// Destroy the pool even after a failure.
bool vb_command_pool_create(vb_command_pool *pool, VkDevice device, vb_vulkan_queue queue, vb_error *error);
void vb_command_pool_destroy(vb_command_pool *pool);
// Waits until the queue is idle, and frees the buffers for use again.
bool vb_command_pool_recycle(vb_command_pool *pool, vb_error *error);
// NULL on failure.
VkCommandBuffer vb_command_pool_begin(vb_command_pool *pool, vb_error *error);
// Ends the batch's command buffer, and submits it.
bool vb_command_pool_submit(const vb_command_pool *pool, const vb_vulkan_batch *batch, vb_error *error);

// With a full barrier.
void vb_change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
bool vb_create_color_view(VkDevice device, VkImage image, VkFormat format, VkImageView *view, vb_error *error);

#endif
