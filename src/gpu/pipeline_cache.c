// Keeps compiled pipelines on disk: one file a device and driver, holding a checksum and then the driver's data.
#include "gpu/device.h"

#include "base/file.h"
#include "base/memory.h"

#include <string.h>
#include <xxhash.h>

// The driver's data only ever grows. A file past this size is ignored, and so replaced by a fresh one.
enum { SIZE_LIMIT = 256 << 20 };

static char *cache_path(const vb_device *device, vb_error *error) {
    const VkPhysicalDeviceProperties *properties = &device->properties;
    return vb_format(error, "%s/pipelines-%x-%x.bin", device->cache_folder, properties->vendorID, properties->deviceID);
}

bool vb_pipeline_cache_open(vb_device *device, vb_error *error) {
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    char *path = device->cache_folder ? cache_path(device, NULL) : NULL;
    vb_bytes file = {0};
    uint64_t checksum;
    if (path && vb_file_read(path, SIZE_LIMIT, &file, NULL) && file.size > sizeof checksum) {
        memcpy(&checksum, file.data, sizeof checksum);
        vb_bytes data = {file.data + sizeof checksum, file.size - sizeof checksum};
        if (checksum == XXH3_64bits(data.data, data.size)) {
            info.pInitialData = data.data;
            info.initialDataSize = device->saved_cache_size = data.size;
        }
    }
    bool ok = vb_create(vkCreatePipelineCache, device->handle, &info, &device->pipeline_cache,
                        "create the pipeline cache", error);
    vb_bytes_free(&file);
    free(path);
    return ok;
}

void vb_pipeline_cache_save(vb_device *device) {
    size_t size;
    if (!device->cache_folder || !device->pipeline_cache ||
        vkGetPipelineCacheData(device->handle, device->pipeline_cache, &size, NULL) != VK_SUCCESS ||
        size == device->saved_cache_size)
        return;
    vb_error error;
    uint8_t *data = vb_alloc(size, 1, &error);
    char *path = data ? cache_path(device, &error) : NULL;
    bool ok = path && vb_folder_create(device->cache_folder, &error) &&
              vb_vk(vkGetPipelineCacheData(device->handle, device->pipeline_cache, &size, data), "read them", &error);
    if (ok) {
        uint64_t checksum = XXH3_64bits(data, size);
        vb_bytes parts[] = {{(const uint8_t *)&checksum, sizeof checksum}, {data, size}};
        ok = vb_file_write(path, parts, VB_COUNT_OF(parts), &error);
    }
    if (!ok)
        vb_log(&device->callbacks, VB_LOG_WARNING, "pipelines are not cached: %s", error.message);
    free(path);
    free(data);
}
