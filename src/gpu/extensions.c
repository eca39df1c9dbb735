// The extensions that visbuf uses where a device has them, as data.
#include "gpu/device.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OFFERED = 512 };

static const struct {
    const char *name;
    bool only_on_cpus;
    const char *unless_set; // in the environment
} extensions[VB_EXTENSIONS] = {
    [VB_SHADER_OBJECTS] = {VK_EXT_SHADER_OBJECT_EXTENSION_NAME, true, NULL},
    // Lavapipe can poison only the memory that it allocates itself.
    [VB_HOST_PAGES] = {VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, true, "LVP_POISON_MEMORY"},
    [VB_MEMORY_FILES] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, false, NULL},
    [VB_SEMAPHORE_FILES] = {VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, false, NULL},
};

#define FUNCTION(extension, name) {extension, offsetof(vb_extensions, name), #name}

static const struct {
    vb_extension extension;
    size_t offset;
    const char *name;
} functions[] = {
    FUNCTION(VB_SHADER_OBJECTS, vkCreateShadersEXT),       FUNCTION(VB_SHADER_OBJECTS, vkDestroyShaderEXT),
    FUNCTION(VB_SHADER_OBJECTS, vkGetShaderBinaryDataEXT), FUNCTION(VB_SHADER_OBJECTS, vkCmdBindShadersEXT),
    FUNCTION(VB_MEMORY_FILES, vkGetMemoryFdKHR),           FUNCTION(VB_SEMAPHORE_FILES, vkGetSemaphoreFdKHR),
};

static bool is_wanted(const vb_device *device, vb_extension extension) {
    return (!extensions[extension].only_on_cpus || device->info.kind == VB_DEVICE_CPU) &&
           !(extensions[extension].unless_set && getenv(extensions[extension].unless_set));
}

void vb_extensions_request(vb_device *device, VkDeviceCreateInfo *info) {
    vb_extensions *own = &device->extensions;
    VkExtensionProperties offered[MAX_OFFERED];
    uint32_t count = MAX_OFFERED;
    if (vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, offered) < 0)
        return;
    info->ppEnabledExtensionNames = own->names;
    for (vb_extension extension = 0; extension < VB_EXTENSIONS; extension++) {
        for (uint32_t i = 0; i < count && is_wanted(device, extension); i++)
            own->has[extension] |= strcmp(offered[i].extensionName, extensions[extension].name) == 0;
        if (own->has[extension])
            own->names[info->enabledExtensionCount++] = extensions[extension].name;
    }
    if (own->has[VB_SHADER_OBJECTS]) {
        own->shader_objects = (VkPhysicalDeviceShaderObjectFeaturesEXT){
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, (void *)info->pNext, VK_TRUE};
        info->pNext = &own->shader_objects;
    }
}

void vb_extensions_load(vb_device *device) {
    for (size_t i = 0; i < VB_COUNT_OF(functions); i++)
        if (device->extensions.has[functions[i].extension])
            *(PFN_vkVoidFunction *)((char *)&device->extensions + functions[i].offset) =
                vkGetDeviceProcAddr(device->handle, functions[i].name);
}
