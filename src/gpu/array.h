// Device memory that is counted, and shared with other APIs.
#ifndef VB_GPU_ARRAY_H
#define VB_GPU_ARRAY_H

#include "gpu/commands.h"

#include <visbuf/device_arrays.h>

// An array as CUDA has imported it.
typedef struct vb_import {
    void *memory, *semaphore, *address;
    vb_array *next_idle;
    uint64_t idle_since; // counts the arrays that its pool has handed out
} vb_import;

struct vb_array {
    vb_device *device;
    atomic_uint holders;
    vb_buffer buffer;
    VkDeviceMemory memory;
    uint64_t allocated_bytes;
    VkSemaphore semaphore;
    _Atomic uint64_t ready;
    bool exports_memory, exports_semaphore;

    void (*recycle)(vb_array *array); // if set, takes the array that its last holder releases
    vb_import import;
};

bool vb_can_export_memory(const vb_device *device);
bool vb_can_export_semaphores(const vb_device *device);

// Ends a turn from the host, once the one before it has ended.
bool vb_array_end_turn(vb_array *array, uint64_t turn, vb_error *error);
void vb_array_destroy(vb_array *array);

#endif
