// The image that visbuf draws into, from the viewer's command buffers.
#ifndef VB_VIEW_PICTURE_H
#define VB_VIEW_PICTURE_H

#include "commands.h"

typedef struct vb_picture {
    const vb_host *host;
    vb_command_pool pools[2]; // one for each queue
    VkExtent2D size;
    VkImage image; // in VK_IMAGE_LAYOUT_GENERAL once drawn
    VkDeviceMemory memory;
    VkImageView view;
    VkDescriptorSet texture; // for the interface
} vb_picture;

// Destroy the picture even after a failure, while the device is idle and the interface is open.
bool vb_picture_create(vb_picture *picture, const vb_host *host, vb_error *error);
void vb_picture_destroy(vb_picture *picture);

// Draws a frame and waits for it. One frame at a time keeps the interface out of visbuf's timings, and the picture
// close behind the mouse. `size` is the one in the renderer's settings.
bool vb_picture_draw(vb_picture *picture, vb_renderer *renderer, VkExtent2D size, const vb_camera *camera,
                     bool read_back, vb_error *error);

#endif
