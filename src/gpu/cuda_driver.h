// What visbuf uses of CUDA's driver API, which it loads at run time. Every handle is a pointer, and 0 is success.
#ifndef VB_GPU_CUDA_DRIVER_H
#define VB_GPU_CUDA_DRIVER_H

#include "base/error.h"

enum { VB_CU_OPAQUE_FILE = 1, VB_CU_TIMELINE_FILE = 9, VB_CU_DEDICATED = 1 };

typedef union vb_cu_handle {
    int file;
    void *others[2];
} vb_cu_handle;

typedef struct vb_cu_memory_desc {
    int type;
    vb_cu_handle handle;
    uint64_t size;
    unsigned flags, reserved[16];
} vb_cu_memory_desc;

typedef struct vb_cu_range_desc {
    uint64_t offset, size;
    unsigned flags, reserved[16];
} vb_cu_range_desc;

typedef struct vb_cu_semaphore_desc {
    int type;
    vb_cu_handle handle;
    unsigned flags, reserved[16];
} vb_cu_semaphore_desc;

// The parameters of a signal and of a wait differ only in what stays zero.
typedef struct vb_cu_turn {
    uint64_t value, zeros[17];
} vb_cu_turn;

typedef struct vb_cuda_driver {
    int (*cuInit)(unsigned flags);
    int (*cuGetErrorString)(int result, const char **text);
    int (*cuDeviceGetCount)(int *count);
    int (*cuDeviceGet)(int *device, int ordinal);
    int (*cuDeviceGetUuid_v2)(uint8_t uuid[16], int device);
    int (*cuDevicePrimaryCtxRetain)(void **context, int device);
    int (*cuCtxPushCurrent_v2)(void *context);
    int (*cuCtxPopCurrent_v2)(void **context);
    int (*cuCtxSynchronize)(void);
    int (*cuStreamSynchronize)(void *stream);
    int (*cuStreamWaitEvent)(void *stream, void *event, unsigned flags);
    int (*cuEventCreate)(void **event, unsigned flags);
    int (*cuEventRecord)(void *event, void *stream);
    int (*cuMemcpyAsync)(void *to, const void *from, size_t bytes, void *stream);
    int (*cuMemFree_v2)(void *address);
    int (*cuImportExternalMemory)(void **memory, const vb_cu_memory_desc *desc);
    int (*cuExternalMemoryGetMappedBuffer)(void **address, void *memory, const vb_cu_range_desc *desc);
    int (*cuDestroyExternalMemory)(void *memory);
    int (*cuImportExternalSemaphore)(void **semaphore, const vb_cu_semaphore_desc *desc);
    int (*cuSignalExternalSemaphoresAsync)(void *const *semaphores, const vb_cu_turn *turns, unsigned count,
                                           void *stream);
    int (*cuWaitExternalSemaphoresAsync)(void *const *semaphores, const vb_cu_turn *turns, unsigned count,
                                         void *stream);
    int (*cuDestroyExternalSemaphore)(void *semaphore);
    // NULL before CUDA 12.5.
    int (*cuCtxRecordEvent)(void *context, void *event);
    int (*cuCtxWaitEvent)(void *context, void *event);
} vb_cuda_driver;

// Filled in once vb_cuda_find, vb_cuda_uuid or vb_cuda_enter has succeeded.
extern vb_cuda_driver vb_cuda;

// A GPU's primary context, which lasts as long as the process. Our stream is the legacy default one, which most
// programs use too: a stream that waits for another keeps polling, and so takes turns on the GPU from a frame.
typedef struct vb_cuda_context {
    void *handle, *stream;
    void *others_done, *ours_done; // events
} vb_cuda_context;

// As vb_vk.
bool vb_cu(int result, const char *action, vb_error *error);

bool vb_cuda_uuid(int ordinal, uint8_t uuid[16], vb_error *error);
// The ordinal of the GPU with that UUID, or -1.
int vb_cuda_find(const uint8_t uuid[16], vb_error *error);

// Makes the context current on this thread, until vb_cuda_leave, which returns `ok`.
const vb_cuda_context *vb_cuda_enter(int ordinal, vb_error *error);
bool vb_cuda_leave(bool ok);

// Our stream waits for the work that every stream has now.
bool vb_cuda_follow_others(const vb_cuda_context *context, vb_error *error);
// Every stream's later work waits for what ours has now.
bool vb_cuda_lead_others(const vb_cuda_context *context, vb_error *error);

#endif
