// The optional extensions that we use on a CPU driver.
#include "gpu/device.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EXTENSIONS = 400 };

static bool offers(VkPhysicalDevice physical, const char *name) {
    VkExtensionProperties extensions[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    if (vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions) < 0)
        return false;
    while (count && strcmp(extensions[count - 1].extensionName, name) != 0)
        count--;
    return count > 0;
}

void vb_cpu_extensions_request(vb_device *device, VkDeviceCreateInfo *info) {
    vb_cpu_extensions *cpu = &device->cpu;
    if (device->info.kind != VB_DEVICE_CPU)
        return;
    info->ppEnabledExtensionNames = cpu->names;
    if (offers(device->physical, VK_EXT_SHADER_OBJECT_EXTENSION_NAME)) {
        cpu->names[info->enabledExtensionCount++] = VK_EXT_SHADER_OBJECT_EXTENSION_NAME;
        cpu->features = (VkPhysicalDeviceShaderObjectFeaturesEXT){
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, (void *)info->pNext, VK_TRUE};
        info->pNext = &cpu->features;
    }
    // Lavapipe can poison only the memory that it allocates itself.
    cpu->imports_pages =
        !getenv("LVP_POISON_MEMORY") && offers(device->physical, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    if (cpu->imports_pages)
        cpu->names[info->enabledExtensionCount++] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
}

void vb_cpu_extensions_load(vb_device *device) {
    vb_cpu_extensions *cpu = &device->cpu;
    if (!cpu->features.shaderObject)
        return;
    cpu->create_shaders = (PFN_vkCreateShadersEXT)vkGetDeviceProcAddr(device->handle, "vkCreateShadersEXT");
    cpu->destroy_shader = (PFN_vkDestroyShaderEXT)vkGetDeviceProcAddr(device->handle, "vkDestroyShaderEXT");
    cpu->get_shader_binary =
        (PFN_vkGetShaderBinaryDataEXT)vkGetDeviceProcAddr(device->handle, "vkGetShaderBinaryDataEXT");
    cpu->bind_shaders = (PFN_vkCmdBindShadersEXT)vkGetDeviceProcAddr(device->handle, "vkCmdBindShadersEXT");
}
