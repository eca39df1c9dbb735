// Images on the device, with their mips.
#include "render/resident/resident.h"

#include "base/jobs.h"
#include "image/image.h"

#include <string.h>

// Batches take turns in one small staging buffer: fresh pages, which a GPU's driver must pin, cost more than a
// submission does.
enum { BATCH_BYTES = 12 << 20 };

// The texture alpha at which a masked material's texels start to show, or 0 if its mips need no such care.
static float coverage_cutoff(const vb_material *material, vb_texture_slot slot) {
    if (slot != VB_TEXTURE_BASE_COLOR || material->alpha_mode != VB_ALPHA_MASK ||
        material->alpha_cutoff >= material->base_color[3])
        return 0;
    return material->alpha_cutoff / material->base_color[3];
}

static vb_resident_image *find_image(vb_textures *textures, vb_gpu *gpu, const vb_image *source,
                                     vb_resident_image wanted, vb_error *error) {
    while (textures->first_of_source.count <= wanted.source)
        if (!vb_push(&textures->first_of_source, error, VB_NONE))
            return NULL;
    uint32_t *first = &textures->first_of_source.items[wanted.source];
    for (uint32_t i = *first; i != VB_NONE; i = textures->images.items[i].next) {
        vb_resident_image *known = &textures->images.items[i];
        if (known->srgb == wanted.srgb && known->alpha_cutoff == wanted.alpha_cutoff)
            return known;
    }
    vb_gpu_image_desc desc = {.use = VB_IMAGE_UPLOADED,
                              .format = wanted.srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                              .view_type = VK_IMAGE_VIEW_TYPE_2D,
                              .width = source->width,
                              .height = source->height,
                              .levels = vb_mip_count(source->width, source->height)};
    if (!vb_reserve(&textures->images, 1, error) || !vb_gpu_image_fit(gpu, &wanted.image, "textures", &desc, error))
        return NULL;
    wanted.next = *first;
    *first = (uint32_t)textures->images.count++;
    textures->images.items[*first] = wanted;
    return &textures->images.items[*first];
}

bool vb_sampler_is_smooth(vb_sampler sampler) {
    return sampler.minify == VB_FILTER_LINEAR && sampler.magnify == VB_FILTER_LINEAR && sampler.mip != VB_MIP_NONE;
}

uint32_t vb_textures_bind(vb_textures *textures, vb_gpu *gpu, const vb_scene *scene, const vb_material *material,
                          vb_texture_slot slot, vb_error *error) {
    const vb_texture *texture = &material->textures[slot];
    vb_resident_image wanted = {.source = texture->image,
                                .srgb = vb_texture_is_srgb(material, slot),
                                .alpha_cutoff = coverage_cutoff(material, slot)};
    vb_resident_image *image = find_image(textures, gpu, &scene->images.items[texture->image], wanted, error);
    if (!image)
        return 0;
    vb_sampler sampler = texture->sampler;
    for (size_t i = 0; i < image->bindings.count; i++)
        if (memcmp(&image->bindings.items[i].sampler, &sampler, sizeof sampler) == 0)
            return image->bindings.items[i].index;

    bool anisotropic = vb_sampler_is_smooth(sampler) && gpu->device->info.kind != VB_DEVICE_CPU; // see texture.glsl
    uint32_t index = vb_bind_sampled(gpu, &image->image, sampler, anisotropic, error);
    return index && vb_push(&image->bindings, error, (vb_texture_binding){sampler, index}) ? index : 0;
}

typedef struct {
    const vb_scene *scene;
    const vb_resident_image *images;
    size_t count;
    void **chains;
} upload_batch;

static bool build_chain(void *context, size_t index, vb_error *error) {
    (void)error;
    const upload_batch *batch = context;
    const vb_resident_image *image = &batch->images[index];
    vb_mip_chain_build(&batch->scene->images.items[image->source], (vb_mip_options){image->srgb, image->alpha_cutoff},
                       batch->chains[index]);
    return true;
}

static void record_batch(vb_commands *commands, const void *context) {
    upload_batch batch = *(const upload_batch *)context;
    const vb_gpu_image *images[VB_MAX_STAGED_IMAGES];
    void *chains[VB_MAX_STAGED_IMAGES];
    batch.chains = chains;
    for (size_t i = 0; i < batch.count; i++)
        images[i] = &batch.images[i].image;
    vb_stage_images(commands, images, batch.count, 4, chains);
    if (commands->handle)
        vb_parallel_for(batch.count, build_chain, &batch, NULL);
}

// As many of the images that wait as fit, and at least one.
static upload_batch next_batch(const vb_textures *textures, const vb_scene *scene) {
    upload_batch batch = {.scene = scene, .images = &textures->images.items[textures->uploaded]};
    size_t most = VB_MIN(textures->images.count - textures->uploaded, (size_t)VB_MAX_STAGED_IMAGES);
    for (size_t bytes = 0; batch.count < most; batch.count++) {
        const vb_gpu_image_desc *desc = &batch.images[batch.count].image.desc;
        bytes += vb_mip_chain_bytes(desc->width, desc->height);
        if (batch.count && bytes > BATCH_BYTES)
            break;
    }
    return batch;
}

bool vb_textures_upload(vb_textures *textures, vb_gpu *gpu, const vb_scene *scene, vb_error *error) {
    if (textures->uploaded == textures->images.count)
        return true;
    vb_commands commands;
    bool ok = vb_commands_create(&commands, gpu, error);
    while (ok && textures->uploaded < textures->images.count) {
        upload_batch batch = next_batch(textures, scene);
        ok = vb_commands_submit(&commands, record_batch, &batch, error) && vb_commands_wait(&commands, error);
        textures->uploaded += ok ? batch.count : 0;
    }
    vb_commands_destroy(&commands);
    return ok;
}

void vb_textures_free(vb_textures *textures) {
    for (size_t i = 0; i < textures->images.count; i++)
        free(textures->images.items[i].bindings.items);
    free(textures->images.items);
    free(textures->first_of_source.items);
}
