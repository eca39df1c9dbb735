// Device memory that many arrays share. It grows by whole buffers, which never move, and gives each back once it is
// empty. Shaders reach an array by a handle of 32 bits: a page, and a place within it.
#ifndef VB_GPU_HEAP_H
#define VB_GPU_HEAP_H

#include "gpu/gpu.h"

enum { VB_HEAP_PAGES = 64, VB_HEAP_PAGE_BITS = 26, VB_HEAP_ALIGNMENT = 16 };

// One that is larger than a page also stands for the pages after its own.
typedef struct vb_heap_chunk {
    vb_buffer buffer;
    VmaVirtualBlock space;
} vb_heap_chunk;

// Set the first three, and zero the rest.
typedef struct vb_heap {
    const char *name;
    uint32_t unit;       // the bytes that a handle counts in
    uint32_t page_count; // up to VB_HEAP_PAGES
    vb_heap_chunk chunks[VB_HEAP_PAGES];
    VkDeviceAddress pages[VB_HEAP_PAGES]; // 0 for those not in use
} vb_heap;

// All zeros is an empty one.
typedef struct vb_heap_range {
    uint32_t handle;
    VmaVirtualAllocation allocation;
} vb_heap_range;

// `expected` is how many bytes are about to be asked for, these included. An array can be as large as a buffer.
bool vb_heap_allocate(vb_heap *heap, vb_gpu *gpu, size_t bytes, size_t expected, vb_heap_range *range, vb_error *error);
// No submitted work may be using it.
void vb_heap_release(vb_heap *heap, vb_gpu *gpu, vb_heap_range *range);
const vb_buffer *vb_heap_locate(const vb_heap *heap, vb_heap_range range, size_t *offset);

#endif
