// The image that visbuf draws into, from the viewer's command buffers.
#ifndef VB_VIEW_PICTURE_H
#define VB_VIEW_PICTURE_H

#include "commands.h"
#include "highlight.h"

typedef struct vb_picture {
    const vb_host *host;
    vb_command_pool pools[2]; // one for each queue
    vb_highlight highlight;
    VkExtent2D size;
    VkImage image; // in VK_IMAGE_LAYOUT_GENERAL once drawn
    VkDeviceMemory memory;
    VkImageView view;
    VkDescriptorSet texture; // for the interface
    bool drawn;              // since it was last made anew
} vb_picture;

// Destroy the picture even after a failure, while the device is idle and the interface is open.
bool vb_picture_create(vb_picture *picture, const vb_host *host, vb_error *error);
void vb_picture_destroy(vb_picture *picture);

// Draws a frame and waits for it. One frame at a time keeps the interface out of visbuf's timings, and the picture
// close behind the mouse. `size` is the one in the renderer's settings. If any draw is selected, they have IDs.
// If the renderer refuses, the image keeps what it had.
bool vb_picture_draw(vb_picture *picture, vb_renderer *renderer, VkExtent2D size, const vb_camera *camera,
                     const vb_draw_set *selected, bool read_back, vb_error *error);

#endif
