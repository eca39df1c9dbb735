#include "commands.h"

static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

bool vb_command_pool_create(vb_command_pool *pool, VkDevice device, vb_vulkan_queue queue, vb_error *error) {
    *pool = (vb_command_pool){.device = device, .queue = queue.handle};
    VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue.family};
    if (!vb_host_check(vkCreateCommandPool(device, &info, NULL, &pool->handle), "create a command pool", error))
        return false;
    VkCommandBufferAllocateInfo buffers = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool->handle,
                                           .commandBufferCount = VB_VULKAN_MAX_BATCHES};
    return vb_host_check(vkAllocateCommandBuffers(device, &buffers, pool->buffers), "create command buffers", error);
}

void vb_command_pool_destroy(vb_command_pool *pool) {
    if (!pool->handle)
        return;
    // Destroying the pool should be enough, but NVIDIA's driver then loses memory.
    vkFreeCommandBuffers(pool->device, pool->handle, VB_VULKAN_MAX_BATCHES, pool->buffers);
    vkDestroyCommandPool(pool->device, pool->handle, NULL);
}

bool vb_command_pool_recycle(vb_command_pool *pool, vb_error *error) {
    if (!pool->used)
        return true;
    pool->used = 0;
    return vb_host_check(vkQueueWaitIdle(pool->queue), "wait for a frame", error) &&
           vb_host_check(vkResetCommandPool(pool->device, pool->handle, 0), "reuse command buffers", error);
}

VkCommandBuffer vb_command_pool_begin(vb_command_pool *pool, vb_error *error) {
    VkCommandBuffer commands = pool->buffers[pool->used++];
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return vb_host_check(vkBeginCommandBuffer(commands, &info), "begin a frame", error) ? commands : NULL;
}

bool vb_command_pool_submit(const vb_command_pool *pool, const vb_vulkan_batch *batch, vb_error *error) {
    VkCommandBufferSubmitInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                          .commandBuffer = batch->commands};
    VkSubmitInfo2 info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                          .waitSemaphoreInfoCount = batch->wait.semaphore != VK_NULL_HANDLE,
                          .pWaitSemaphoreInfos = &batch->wait,
                          .commandBufferInfoCount = 1,
                          .pCommandBufferInfos = &commands,
                          .signalSemaphoreInfoCount = batch->signal.semaphore != VK_NULL_HANDLE,
                          .pSignalSemaphoreInfos = &batch->signal};
    return vb_host_check(vkEndCommandBuffer(batch->commands), "record a frame", error) &&
           vb_host_check(vkQueueSubmit2(pool->queue, 1, &info, VK_NULL_HANDLE), "submit a frame", error);
}

void vb_change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier2 barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .image = image,
                                     .subresourceRange = WHOLE_IMAGE};
    barrier.srcStageMask = barrier.dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    barrier.srcAccessMask = barrier.dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1,
                                                        .pImageMemoryBarriers = &barrier});
}

bool vb_create_color_view(VkDevice device, VkImage image, VkFormat format, VkImageView *view, vb_error *error) {
    VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = WHOLE_IMAGE};
    return vb_host_check(vkCreateImageView(device, &info, NULL, view), "create an image view", error);
}
