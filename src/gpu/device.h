// A Vulkan device, and what all its renderers share.
#ifndef VB_GPU_DEVICE_H
#define VB_GPU_DEVICE_H

#include "base/error.h"

#include <visbuf/render.h>

#include <pthread.h>
#include <vk_mem_alloc.h>
#include <vulkan/vulkan.h>

typedef struct vb_vulkan_instance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
} vb_vulkan_instance;

// Work with no draws runs on a compute-only queue, where there is one: on NVIDIA's graphics queue, workgroups get half
// the shared memory. Resources are shared between the two.
typedef enum vb_queue_kind { VB_QUEUE_COMPUTE, VB_QUEUE_GRAPHICS, VB_QUEUE_KINDS } vb_queue_kind;

struct vb_device {
    vb_device_info info;
    vb_callbacks callbacks;
    char *cache_folder; // NULL: no cache

    vb_vulkan_instance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice handle;
    VkQueue queues[VB_QUEUE_KINDS];
    uint32_t queue_families[VB_QUEUE_KINDS], family_count; // 1 if the two are the same
    VkQueue side_queue;                                    // a second one of the compute family; may be null
    pthread_mutex_t queue_lock;                            // renderers on different threads share the queues
    VmaAllocator allocator;
    PFN_vkSetDebugUtilsObjectNameEXT name_object; // NULL unless validating

    // Every pipeline has the same layout; see bindings.h.
    VkDescriptorSetLayout set_layouts[2];
    VkPipelineLayout pipeline_layout;
    VkPipelineCache pipeline_cache;
    size_t saved_cache_size;
};

// True on success. Otherwise the error says what could not be done (`action`), why, and what may help.
bool vb_vk(VkResult result, const char *action, vb_error *error);

// ---- instance.c

// `callbacks` must outlive the instance.
bool vb_vulkan_instance_create(vb_vulkan_instance *instance, bool validate, vb_callbacks *callbacks, vb_error *error);
void vb_vulkan_instance_destroy(vb_vulkan_instance *instance);

// ---- features.c

typedef struct vb_features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
} vb_features;

// The features to enable, chained from `features->core`.
void vb_features_needed(vb_features *features, bool graphics);
void vb_describe_device(VkPhysicalDevice physical, vb_device_info *info, uint32_t families[VB_QUEUE_KINDS]);

// ---- pipeline_cache.c

bool vb_pipeline_cache_open(vb_device *device, vb_error *error);
void vb_pipeline_cache_save(vb_device *device);

#endif
