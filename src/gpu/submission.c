// Command buffers, from rehearsal to timings.
#include "gpu/commands.h"

#include "base/maths.h"

static bool create_lane(vb_commands *commands, vb_lane lane, vb_error *error) {
    const vb_device *device = commands->gpu->device;
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = device->queue_families[lane == VB_LANE_MAIN ? commands->queue : VB_QUEUE_COMPUTE]};
    VkSemaphoreTypeCreateInfo timeline = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &timeline};
    if (!vb_vk(vkCreateCommandPool(device->handle, &pool, NULL, &commands->pools[lane]), "create a command pool",
               error) ||
        !vb_vk(vkCreateSemaphore(device->handle, &semaphore, NULL, &commands->progress[lane]), "create a semaphore",
               error))
        return false;
    VkCommandBufferAllocateInfo buffers = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = commands->pools[lane],
                                           .commandBufferCount = VB_MAX_SEGMENTS};
    return vb_vk(vkAllocateCommandBuffers(device->handle, &buffers, commands->handles[lane]), "create command buffers",
                 error);
}

bool vb_commands_create(vb_commands *commands, vb_gpu *gpu, vb_error *error) {
    *commands = (vb_commands){.gpu = gpu, .queue = gpu->queue};
    gpu->objects_created++;
    VkDevice device = gpu->device->handle;
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = VB_MAX_TIMESTAMPS};
    if (vb_vk(vkCreateFence(device, &fence, NULL, &commands->fence), "create a fence", error) &&
        vb_vk(vkCreateQueryPool(device, &queries, NULL, &commands->queries), "create timers", error) &&
        create_lane(commands, VB_LANE_MAIN, error) &&
        (!gpu->device->side_queue || create_lane(commands, VB_LANE_SIDE, error)))
        return true;
    vb_commands_destroy(commands);
    return false;
}

void vb_commands_destroy(vb_commands *commands) {
    if (!commands->gpu)
        return;
    vb_commands_wait(commands, NULL);
    VkDevice device = commands->gpu->device->handle;
    vb_buffer_release(commands->gpu, &commands->staging);
    vkDestroyQueryPool(device, commands->queries, NULL);
    vkDestroyFence(device, commands->fence, NULL);
    for (vb_lane lane = 0; lane < VB_LANES; lane++) {
        vkDestroySemaphore(device, commands->progress[lane], NULL);
        vkDestroyCommandPool(device, commands->pools[lane], NULL);
    }
    *commands = (vb_commands){0};
}

// Forgets the last recording, and starts in the main lane.
static void restart(vb_commands *commands, VkCommandBuffer handle) {
    commands->handle = handle;
    commands->staged = 0;
    commands->timestamp_count = commands->last_timestamps[VB_LANE_MAIN] = commands->last_timestamps[VB_LANE_SIDE] = 0;
    commands->segments[0] = (vb_segment){VB_LANE_MAIN, VB_NONE};
    commands->segment_count = 1;
}

bool vb_commands_rehearse(vb_commands *commands, vb_recorder *recorder, const void *context, vb_error *error) {
    vb_gpu *gpu = commands->gpu;
    size_t compiled = gpu->pipelines.count;
    commands->failed = false;
    commands->error = error;
    restart(commands, VK_NULL_HANDLE);
    recorder(commands, context);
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

static void check(vb_commands *commands, VkResult result, const char *action) {
    commands->failed = commands->failed || !vb_vk(result, action, commands->error);
}

static void begin_segment(vb_commands *commands) {
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(commands, vkBeginCommandBuffer(commands->handle, &begin), "begin a command buffer");
    commands->handle = commands->failed ? VK_NULL_HANDLE : commands->handle;
}

uint32_t vb_switch_lane(vb_commands *commands, vb_lane lane, uint32_t after) {
    uint32_t next = commands->segment_count++;
    commands->segments[next] = (vb_segment){lane, after};
    if (commands->handle) {
        check(commands, vkEndCommandBuffer(commands->handle), "record commands");
        commands->handle = commands->handles[lane][next];
        begin_segment(commands);
    }
    vb_use_uniforms(commands, commands->uniform_block);
    // The side lane is idle between its jobs, which holds nothing up.
    vb_time_pass(commands, lane == VB_LANE_MAIN ? "waiting_for_second_queue" : NULL);
    return next - 1;
}

static VkSemaphoreSubmitInfo end_of(const vb_commands *commands, uint32_t segment) {
    return (VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                   .semaphore = commands->progress[commands->segments[segment].lane],
                                   .value = commands->segments_before + segment + 1,
                                   .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

static VkResult submit_segment(const vb_commands *commands, uint32_t index) {
    const vb_device *device = commands->gpu->device;
    vb_segment segment = commands->segments[index];
    bool waits = segment.after != VB_NONE, last = index + 1 == commands->segment_count;
    VkSemaphoreSubmitInfo wait = end_of(commands, waits ? segment.after : index), signal = end_of(commands, index);
    VkCommandBufferSubmitInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                        .commandBuffer = commands->handles[segment.lane][index]};
    VkSubmitInfo2 submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                            .waitSemaphoreInfoCount = waits,
                            .pWaitSemaphoreInfos = &wait,
                            .commandBufferInfoCount = 1,
                            .pCommandBufferInfos = &buffer,
                            .signalSemaphoreInfoCount = !last,
                            .pSignalSemaphoreInfos = &signal};
    return vkQueueSubmit2(segment.lane == VB_LANE_MAIN ? device->queues[commands->queue] : device->side_queue, 1,
                          &submit, last ? commands->fence : VK_NULL_HANDLE);
}

static void record(vb_commands *commands, vb_recorder *recorder, const void *context) {
    uint32_t timestamp_count = commands->timestamp_count; // as rehearsed
    for (vb_lane lane = 0; lane < VB_LANES && commands->pools[lane]; lane++)
        check(commands, vkResetCommandPool(commands->gpu->device->handle, commands->pools[lane], 0),
              "reuse command buffers");
    restart(commands, commands->handles[VB_LANE_MAIN][0]);
    begin_segment(commands);
    if (commands->handle && timestamp_count)
        vkCmdResetQueryPool(commands->handle, commands->queries, 0, timestamp_count);
    vb_barrier(commands);
    recorder(commands, context);
    if (commands->handle) {
        memory_barrier(commands->handle, VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT);
        check(commands, vkEndCommandBuffer(commands->handle), "record commands");
    }
}

bool vb_commands_submit(vb_commands *commands, vb_recorder *recorder, const void *context, vb_error *error) {
    vb_device *device = commands->gpu->device;
    if (!vb_commands_rehearse(commands, recorder, context, error))
        return false;
    record(commands, recorder, context);
    check(commands, vkResetFences(device->handle, 1, &commands->fence), "reuse a fence");

    pthread_mutex_lock(&device->queue_lock);
    for (uint32_t i = 0; i < commands->segment_count && !commands->failed; i++)
        check(commands, submit_segment(commands, i), "submit work");
    if (commands->failed) // no fence will tell when the segments before the failure end
        vkDeviceWaitIdle(device->handle);
    pthread_mutex_unlock(&device->queue_lock);
    commands->segments_before += commands->segment_count;
    if (!commands->failed)
        commands->submission = ++commands->gpu->submitted;
    return !commands->failed;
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
    if (!vb_vk(vkGetQueryPoolResults(device->handle, commands->queries, 0, commands->timestamp_count, sizeof ticks,
                                     ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
               "read the timers", error))
        return false;
    double milliseconds = device->properties.limits.timestampPeriod * 1e-6;
    for (uint32_t i = 1; i < commands->timestamp_count; i++) {
        vb_timestamp end = commands->timestamps[i];
        if (end.name)
            vb_stat_add(end.is_span ? spans : passes, end.name, (double)(ticks[i] - ticks[end.since]) * milliseconds);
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
