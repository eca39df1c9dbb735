// The one layout that every pipeline has. Buffers need no binding: shaders reach them by address.
//
//   set 0, binding 0   a block of uniforms
//   set 1, binding 0   sampled images, each with its sampler
//   set 1, binding 1   storage images
#ifndef VB_GPU_BINDINGS_H
#define VB_GPU_BINDINGS_H

#include "base/memory.h"
#include "gpu/device.h"

enum {
    VB_UNIFORM_BLOCK_SIZE = 4096,
    VB_UNIFORM_BLOCKS = 16, // in one command buffer
    VB_PUSH_SIZE = 128,
    VB_MAX_SAMPLED_IMAGES = 32768,
    VB_MAX_STORAGE_IMAGES = 256,
};

typedef enum vb_binding_kind { VB_BINDING_SAMPLED, VB_BINDING_STORAGE, VB_BINDING_KINDS } vb_binding_kind;

typedef struct vb_bindings {
    VkDescriptorPool pool;
    VkDescriptorSet sets[2];
    bool taken[VB_BINDING_KINDS][VB_MAX_SAMPLED_IMAGES];
    uint32_t first_free[VB_BINDING_KINDS]; // no lower index is free
} vb_bindings;

bool vb_layouts_create(vb_device *device, vb_error *error);
void vb_layouts_destroy(vb_device *device);

bool vb_bindings_create(vb_bindings *bindings, const vb_device *device, VkBuffer uniforms, vb_error *error);
void vb_bindings_destroy(vb_bindings *bindings, const vb_device *device);

// Returns the image's index in the shaders' array. Index 0 is never used, and means failure.
uint32_t vb_bindings_add(vb_bindings *bindings, const vb_device *device, vb_binding_kind kind,
                         const VkDescriptorImageInfo *image, vb_error *error);
// No submitted work may be using that index.
void vb_bindings_replace(const vb_bindings *bindings, const vb_device *device, vb_binding_kind kind, uint32_t index,
                         const VkDescriptorImageInfo *image);
void vb_bindings_remove(vb_bindings *bindings, vb_binding_kind kind, uint32_t index);

#endif
