// Creating buffers and images with their memory. On a CPU, a large one gets huge pages that we map and the driver
// imports: lavapipe's own memory is a file, which faults in 4 KiB at a time and, in some builds, is written to disk.
#ifndef VB_GPU_PAGES_H
#define VB_GPU_PAGES_H

#include "gpu/device.h"

// All zeros if the memory is the driver's.
typedef struct vb_pages {
    void *start;
    size_t size;
    VmaPool pool; // of one block, which is the pages
} vb_pages;

VkResult vb_create_buffer(const vb_device *device, VkBufferCreateInfo info, VmaAllocationCreateInfo memory,
                          VkBuffer *buffer, VmaAllocation *allocation, VmaAllocationInfo *placed, vb_pages *pages);
VkResult vb_create_image(const vb_device *device, VkImageCreateInfo info, VmaAllocationCreateInfo memory,
                         VkImage *image, VmaAllocation *allocation, VmaAllocationInfo *placed, vb_pages *pages);
// After the buffer or image is destroyed.
void vb_pages_free(const vb_device *device, vb_pages pages);

#endif
