// The Vulkan Memory Allocator has a C interface, but its implementation is C++.
#define VMA_IMPLEMENTATION
#define VMA_VULKAN_VERSION 1003000
#define VMA_STATS_STRING_ENABLED 0
#include <vk_mem_alloc.h>
