#include "picture.h"

#include "ui.h"

static const VkFormat FORMAT = VK_FORMAT_R8G8B8A8_UNORM;

bool vb_picture_create(vb_picture *picture, const vb_host *host, vb_error *error) {
    *picture = (vb_picture){.host = host};
    for (int i = 0; i < 2 && host->queues[i].handle; i++)
        if (!vb_command_pool_create(&picture->pools[i], host->device, host->queues[i], error))
            return false;
    return vb_highlight_create(&picture->highlight, host, error);
}

static void destroy_image(vb_picture *picture) {
    VkDevice device = picture->host->device;
    if (picture->texture)
        vb_ui_remove_texture(picture->texture);
    vkDestroyImageView(device, picture->view, NULL);
    vkDestroyImage(device, picture->image, NULL);
    vkFreeMemory(device, picture->memory, NULL);
    *picture = (vb_picture){
        .host = picture->host, .pools = {picture->pools[0], picture->pools[1]}, .highlight = picture->highlight};
}

void vb_picture_destroy(vb_picture *picture) {
    if (!picture->host)
        return;
    destroy_image(picture);
    vb_highlight_destroy(&picture->highlight);
    for (int i = 0; i < 2; i++)
        vb_command_pool_destroy(&picture->pools[i]);
}

static bool bind_memory(vb_picture *picture, vb_error *error) {
    VkDevice device = picture->host->device;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, picture->image, &needs);
    return vb_host_allocate(picture->host, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &picture->memory, error) &&
           vb_host_check(vkBindImageMemory(device, picture->image, picture->memory, 0), "bind the picture", error);
}

static bool fit(vb_picture *picture, VkExtent2D size, vb_error *error) {
    if (size.width == picture->size.width && size.height == picture->size.height)
        return true;
    VkDevice device = picture->host->device;
    vkDeviceWaitIdle(device);
    destroy_image(picture);
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = FORMAT,
                              .extent = {size.width, size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
    if (!vb_host_check(vkCreateImage(device, &info, NULL, &picture->image), "create the picture", error) ||
        !bind_memory(picture, error) || !vb_create_color_view(device, picture->image, FORMAT, &picture->view, error))
        return false;
    picture->texture = vb_ui_add_texture(picture->view);
    picture->size = size;
    return true;
}

static VkCommandBuffer more_commands(void *pools, bool second_queue) {
    vb_error error;
    return vb_command_pool_begin(&((vb_command_pool *)pools)[second_queue], &error);
}

static bool recycle(vb_picture *picture, vb_error *error) {
    return vb_command_pool_recycle(&picture->pools[0], error) && vb_command_pool_recycle(&picture->pools[1], error);
}

static bool outline(vb_picture *picture, const vb_renderer *renderer, const vb_draw_set *selected,
                    VkCommandBuffer commands, vb_error *error) {
    if (!selected->word_count)
        return true;
    if (!vb_highlight_prepare(&picture->highlight, renderer, selected, picture->view, error))
        return false;
    vb_highlight_record(&picture->highlight, commands, picture->size);
    vb_change_layout(commands, picture->image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    return true;
}

bool vb_picture_draw(vb_picture *picture, vb_renderer *renderer, VkExtent2D size, const vb_camera *camera,
                     const vb_draw_set *selected, bool read_back, vb_error *error) {
    if (!fit(picture, size, error))
        return false;
    vb_vulkan_frame frame = {.commands = vb_command_pool_begin(&picture->pools[0], error),
                             .more_commands = more_commands,
                             .user = picture->pools,
                             .outputs[VB_OUTPUT_COLOR] = picture->view,
                             .read_back = read_back};
    if (!frame.commands)
        return false;
    vb_change_layout(frame.commands, picture->image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vb_vulkan_batches batches;
    if (!vb_renderer_record(renderer, camera, 1, &frame, &batches, error)) {
        recycle(picture, &(vb_error){0});
        return false;
    }
    if (!outline(picture, renderer, selected, batches.items[batches.count - 1].commands, error))
        return false;
    for (uint32_t i = 0; i < batches.count; i++)
        if (!vb_command_pool_submit(&picture->pools[batches.items[i].second_queue], &batches.items[i], error))
            return false;
    picture->drawn = true;
    return recycle(picture, error) && vb_renderer_finished(renderer, error);
}
