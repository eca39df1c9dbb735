// Images on the device, with their mips.
#include "render/resident/asset.h"

#include "base/jobs.h"
#include "image/texture.h"

#include <string.h>

// The format in which the device can take an image's own blocks, if any. Shaders expect a normal map to have its Z, so
// BC5 is decoded.
static VkFormat format_of_blocks(const vb_device *device, const vb_image *image, bool srgb) {
    static const VkFormat formats[][2] = {[VB_BC1] = {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_BC1_RGBA_SRGB_BLOCK},
                                          [VB_BC2] = {VK_FORMAT_BC2_UNORM_BLOCK, VK_FORMAT_BC2_SRGB_BLOCK},
                                          [VB_BC3] = {VK_FORMAT_BC3_UNORM_BLOCK, VK_FORMAT_BC3_SRGB_BLOCK},
                                          [VB_BC4] = {VK_FORMAT_BC4_UNORM_BLOCK},
                                          [VB_BC7] = {VK_FORMAT_BC7_UNORM_BLOCK, VK_FORMAT_BC7_SRGB_BLOCK}};
    VkFormat format = formats[image->type][srgb];
    return format && vb_blocks_are_ready(image, srgb) && vb_can_filter(device, format) ? format : VK_FORMAT_UNDEFINED;
}

static vb_gpu_image_desc describe(const vb_device *device, const vb_image *image, const vb_recipe *recipe) {
    bool srgb = recipe->traits & VB_AS_SRGB;
    VkFormat blocks = format_of_blocks(device, image, srgb);
    return (vb_gpu_image_desc){.use = VB_IMAGE_UPLOADED,
                               .format = blocks ? blocks
                                         : srgb ? VK_FORMAT_R8G8B8A8_SRGB
                                                : VK_FORMAT_R8G8B8A8_UNORM,
                               .view_type = VK_IMAGE_VIEW_TYPE_2D,
                               .width = image->width,
                               .height = image->height,
                               .levels = blocks ? ((const vb_blocks *)image->pixels)->level_count
                                                : vb_mip_count(image->width, image->height)};
}

static void write_levels(const vb_gpu_image *levels, const vb_image *source, const vb_recipe *recipe, uint8_t *bytes) {
    if (levels->desc.format < VK_FORMAT_BC1_RGB_UNORM_BLOCK) {
        vb_mip_chain_build(source, (vb_mip_options){recipe->traits & VB_AS_SRGB, recipe->alpha_cutoff}, bytes);
        return;
    }
    const vb_blocks *blocks = source->pixels;
    for (uint32_t level = 0; level < levels->desc.levels; level++)
        memcpy(bytes + vb_gpu_image_bytes(levels, level), blocks->levels[level].data, blocks->levels[level].size);
}

typedef struct {
    const vb_device *device;
    vb_order *orders;
} preparation;

// An order with no pixels leaves its levels for later.
static bool prepare(void *context, size_t index, vb_error *error) {
    const preparation *work = context;
    vb_order *order = &work->orders[index];
    const vb_recipe *recipe = &order->asset->recipe;
    if (recipe->kind != VB_ASSET_TEXTURE)
        return true;
    order->cargo = vb_alloc(1, sizeof *order->cargo, error);
    if (!order->cargo || !order->image.pixels)
        return order->cargo != NULL;
    vb_gpu_image levels = {.desc = order->cargo->desc = describe(work->device, &order->image, recipe)};
    order->cargo->bytes = vb_alloc(vb_gpu_image_bytes(&levels, levels.desc.levels), 1, error);
    if (order->cargo->bytes)
        write_levels(&levels, &order->image, recipe, order->cargo->bytes);
    return order->cargo->bytes != NULL;
}

bool vb_textures_prepare(const vb_device *device, vb_order *orders, size_t count, vb_error *error) {
    return vb_parallel_for(count, prepare, &(preparation){device, orders}, error);
}

bool vb_texture_place(vb_asset *asset, vb_gpu *owner, const vb_scene *scene, vb_error *error) {
    vb_cargo *cargo = asset->cargo;
    if (!cargo->bytes)
        cargo->desc = describe(owner->device, &scene->images.items[asset->recipe.source], &asset->recipe);
    if (!vb_gpu_image_fit(owner, &asset->image, "textures", &cargo->desc, error))
        return false;
    cargo->size = vb_gpu_image_bytes(&asset->image, cargo->desc.levels);
    return true;
}

typedef struct {
    const vb_scene *scene;
    vb_asset *const *assets;
    void *staged[VB_MAX_STAGED_IMAGES];
} staging;

static bool fill(void *context, size_t index, vb_error *error) {
    (void)error;
    const staging *work = context;
    const vb_asset *asset = work->assets[index];
    if (asset->cargo->bytes)
        memcpy(work->staged[index], asset->cargo->bytes, asset->cargo->size);
    else
        write_levels(&asset->image, &work->scene->images.items[asset->recipe.source], &asset->recipe,
                     work->staged[index]);
    return true;
}

void vb_textures_stage(vb_commands *commands, const vb_scene *scene, vb_asset *const *assets, size_t count) {
    for (size_t first = 0; first < count; first += VB_MAX_STAGED_IMAGES) {
        staging work = {.scene = scene, .assets = assets + first};
        const vb_gpu_image *images[VB_MAX_STAGED_IMAGES];
        size_t batch = VB_MIN(count - first, (size_t)VB_MAX_STAGED_IMAGES);
        for (size_t i = 0; i < batch; i++)
            images[i] = &work.assets[i]->image;
        vb_stage_images(commands, images, batch, work.staged);
        if (commands->handle)
            vb_parallel_for(batch, fill, &work, NULL);
    }
}
