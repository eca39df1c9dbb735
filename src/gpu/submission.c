// Command buffers, from rehearsal to timings.
#include "gpu/commands.h"

#include "base/maths.h"

bool vb_commands_create(vb_commands *commands, vb_gpu *gpu, vb_error *error) {
    *commands = (vb_commands){.gpu = gpu, .queue = gpu->queue};
    gpu->objects_created++;
    VkDevice device = gpu->device->handle;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = gpu->device->queue_families[gpu->queue]};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = VB_MAX_TIMESTAMPS};
    if (!vb_vk(vkCreateCommandPool(device, &pool, NULL, &commands->pool), "create a command pool", error) ||
        !vb_vk(vkCreateFence(device, &fence, NULL, &commands->fence), "create a fence", error) ||
        !vb_vk(vkCreateQueryPool(device, &queries, NULL, &commands->timestamps), "create timers", error))
        return false;
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = commands->pool,
                                          .commandBufferCount = 1};
    return vb_vk(vkAllocateCommandBuffers(device, &buffer, &commands->own_handle), "create a command buffer", error);
}

void vb_commands_destroy(vb_commands *commands) {
    if (!commands->gpu)
        return;
    vb_commands_wait(commands, NULL);
    VkDevice device = commands->gpu->device->handle;
    vb_buffer_release(commands->gpu, &commands->staging);
    vkDestroyQueryPool(device, commands->timestamps, NULL);
    vkDestroyFence(device, commands->fence, NULL);
    vkDestroyCommandPool(device, commands->pool, NULL);
    *commands = (vb_commands){0};
}

static void perform(vb_commands *commands, VkCommandBuffer handle, vb_recorder *recorder, const void *context) {
    commands->handle = handle;
    commands->staged = 0;
    commands->timestamp_count = 0;
    recorder(commands, context);
}

bool vb_commands_rehearse(vb_commands *commands, vb_recorder *recorder, const void *context, vb_error *error) {
    vb_gpu *gpu = commands->gpu;
    size_t compiled = gpu->pipelines.count;
    commands->failed = false;
    commands->error = error;
    perform(commands, VK_NULL_HANDLE, recorder, context);
    if (commands->failed) {
        gpu->pipelines.count = compiled;
        return false;
    }
    gpu->objects_created += gpu->pipelines.count - compiled;
    // Frames stage a little more or less each time: slack keeps them from allocating.
    size_t slack = VB_MIN(commands->staged, (size_t)4 << 20);
    return vb_pipelines_compile(&gpu->pipelines, compiled, gpu->device, error) &&
           (commands->staged <= commands->staging.size ||
            vb_host_buffer_fit(gpu, &commands->staging, "staging", commands->staged + slack, error));
}

static void memory_barrier(VkCommandBuffer handle, VkPipelineStageFlags2 stage, VkAccessFlags2 access) {
    VkMemoryBarrier2 barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                .dstStageMask = stage,
                                .dstAccessMask = access};
    vkCmdPipelineBarrier2(handle, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                      .memoryBarrierCount = 1,
                                                      .pMemoryBarriers = &barrier});
}

void vb_barrier(vb_commands *commands) {
    if (commands->handle)
        memory_barrier(commands->handle, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                       VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT);
}

bool vb_commands_submit(vb_commands *commands, vb_recorder *recorder, const void *context, vb_error *error) {
    vb_device *device = commands->gpu->device;
    VkCommandBuffer handle = commands->own_handle;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!vb_commands_rehearse(commands, recorder, context, error) ||
        !vb_vk(vkResetCommandPool(device->handle, commands->pool, 0), "reuse a command buffer", error) ||
        !vb_vk(vkBeginCommandBuffer(handle, &begin), "begin a command buffer", error))
        return false;
    if (commands->timestamp_count)
        vkCmdResetQueryPool(handle, commands->timestamps, 0, commands->timestamp_count);
    commands->handle = handle;
    vb_barrier(commands);
    perform(commands, handle, recorder, context);
    memory_barrier(handle, VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT);
    if (!vb_vk(vkEndCommandBuffer(handle), "record commands", error) ||
        !vb_vk(vkResetFences(device->handle, 1, &commands->fence), "reuse a fence", error))
        return false;

    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle};
    pthread_mutex_lock(&device->queue_lock);
    VkResult result = vkQueueSubmit(device->queues[commands->queue], 1, &submit, commands->fence);
    pthread_mutex_unlock(&device->queue_lock);
    if (result == VK_SUCCESS)
        commands->submission = ++commands->gpu->submitted;
    return vb_vk(result, "submit work", error);
}

bool vb_commands_wait(vb_commands *commands, vb_error *error) {
    if (!commands->submission)
        return true;
    VkResult result = vkWaitForFences(commands->gpu->device->handle, 1, &commands->fence, VK_TRUE, UINT64_MAX);
    vb_gpu_finished(commands->gpu, commands->submission);
    commands->submission = 0;
    return vb_vk(result, "finish work", error);
}

bool vb_commands_times(const vb_commands *commands, vb_stat_list *spans, vb_stat_list *passes, vb_error *error) {
    const vb_device *device = commands->gpu->device;
    uint64_t ticks[VB_MAX_TIMESTAMPS];
    if (!vb_vk(vkGetQueryPoolResults(device->handle, commands->timestamps, 0, commands->timestamp_count, sizeof ticks,
                                     ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
               "read the timers", error))
        return false;
    double milliseconds = device->properties.limits.timestampPeriod * 1e-6;
    for (uint32_t i = 1; i < commands->timestamp_count; i++) {
        bool span = commands->span_starts[i] != VB_NONE;
        uint64_t elapsed = ticks[i] - ticks[span ? commands->span_starts[i] : i - 1];
        if (commands->timestamp_names[i])
            vb_stat_add(span ? spans : passes, commands->timestamp_names[i], (double)elapsed * milliseconds);
    }
    return true;
}

bool vb_gpu_run(vb_gpu *gpu, vb_recorder *recorder, const void *context, vb_error *error) {
    vb_commands commands;
    bool ok = vb_commands_create(&commands, gpu, error) && vb_commands_submit(&commands, recorder, context, error) &&
              vb_commands_wait(&commands, error);
    vb_commands_destroy(&commands);
    return ok;
}

static void record_move(vb_commands *commands, const void *context) {
    const vb_buffer *from_and_to = context;
    vb_copy_buffer(commands, &from_and_to[1], 0, &from_and_to[0], from_and_to[0].size);
}

bool vb_buffer_grow(vb_gpu *gpu, vb_buffer *buffer, const char *name, size_t size, vb_error *error) {
    if (size <= buffer->size)
        return true;
    vb_buffer from_and_to[2] = {*buffer};
    size_t amortized = VB_MIN(buffer->size + buffer->size / 2, (size_t)INT32_MAX);
    bool ok = vb_buffer_fit(gpu, &from_and_to[1], name, VB_MAX(size, amortized), error) &&
              (buffer->size == 0 || vb_gpu_run(gpu, record_move, from_and_to, error));
    *buffer = from_and_to[ok];
    vb_buffer_release(gpu, &from_and_to[!ok]);
    return ok;
}
