#include "gpu/heap.h"

#include "base/maths.h"

enum { LEAST_CHUNK = 64 << 10 };

static size_t page_bytes(const vb_heap *heap) {
    return (size_t)heap->unit << VB_HEAP_PAGE_BITS;
}

static bool take_from(const vb_heap *heap, uint32_t page, size_t bytes, vb_heap_range *range) {
    VmaVirtualAllocationCreateInfo info = {.size = bytes, .alignment = VB_HEAP_ALIGNMENT};
    VkDeviceSize offset;
    if (vmaVirtualAllocate(heap->chunks[page].space, &info, &range->allocation, &offset) != VK_SUCCESS)
        return false;
    range->handle = page << VB_HEAP_PAGE_BITS | (uint32_t)(offset / heap->unit);
    return true;
}

static void map_pages(vb_heap *heap, uint32_t first, bool in_use) {
    const vb_buffer *buffer = &heap->chunks[first].buffer;
    for (size_t i = 0; i * page_bytes(heap) < buffer->size; i++)
        heap->pages[first + i] = in_use ? buffer->address + i * page_bytes(heap) : 0;
}

// The first of that many free pages in a row, or VB_NONE.
static uint32_t find_pages(const vb_heap *heap, size_t count) {
    for (uint32_t page = 0, run = 0; page < heap->page_count; page++)
        if ((run = heap->pages[page] ? 0 : run + 1) == count)
            return page + 1 - run;
    return VB_NONE;
}

// Each new chunk adds at least half, so that the pages suffice however small the arrays are.
static bool grow(vb_heap *heap, vb_gpu *gpu, size_t bytes, size_t expected, vb_heap_range *range, vb_error *error) {
    size_t total = 0;
    for (uint32_t page = 0; page < heap->page_count; page++)
        total += heap->chunks[page].buffer.size;
    size_t wanted = VB_MAX(VB_MAX(expected, total / 2), (size_t)LEAST_CHUNK);
    size_t size = VB_MAX(VB_ROUND_UP(VB_MIN(wanted, page_bytes(heap)), VB_HEAP_ALIGNMENT), bytes);
    uint32_t page = find_pages(heap, VB_DIVIDE_UP(size, page_bytes(heap)));
    if (page == VB_NONE)
        return vb_fail(error, VB_ERROR_LIMIT, "%s would take more than the limit of %zu GiB", heap->name,
                       heap->page_count * page_bytes(heap) >> 30);
    vb_heap_chunk *chunk = &heap->chunks[page];
    if (!vb_buffer_fit(gpu, &chunk->buffer, heap->name, size, error) ||
        !vb_vk(vmaCreateVirtualBlock(&(VmaVirtualBlockCreateInfo){.size = size}, &chunk->space), "grow a heap",
               error)) {
        vb_buffer_release(gpu, &chunk->buffer);
        return false;
    }
    map_pages(heap, page, true);
    return take_from(heap, page, bytes, range);
}

bool vb_heap_allocate(vb_heap *heap, vb_gpu *gpu, size_t bytes, size_t expected, vb_heap_range *range,
                      vb_error *error) {
    *range = (vb_heap_range){0};
    if (bytes == 0)
        return true;
    bytes = VB_ROUND_UP(bytes, VB_HEAP_ALIGNMENT);
    for (uint32_t page = 0; page < heap->page_count; page++)
        if (heap->chunks[page].space && take_from(heap, page, bytes, range))
            return true;
    return grow(heap, gpu, bytes, expected, range, error);
}

void vb_heap_release(vb_heap *heap, vb_gpu *gpu, vb_heap_range *range) {
    uint32_t page = range->handle >> VB_HEAP_PAGE_BITS;
    vb_heap_chunk *chunk = &heap->chunks[page];
    if (!range->allocation)
        return;
    vmaVirtualFree(chunk->space, range->allocation);
    *range = (vb_heap_range){0};
    if (!vmaIsVirtualBlockEmpty(chunk->space))
        return;
    map_pages(heap, page, false);
    vmaDestroyVirtualBlock(chunk->space);
    chunk->space = VK_NULL_HANDLE;
    vb_buffer_release(gpu, &chunk->buffer);
}

const vb_buffer *vb_heap_locate(const vb_heap *heap, vb_heap_range range, size_t *offset) {
    *offset = (size_t)(range.handle & ((1u << VB_HEAP_PAGE_BITS) - 1)) * heap->unit;
    return &heap->chunks[range.handle >> VB_HEAP_PAGE_BITS].buffer;
}
