#include "render/host/loans.h"

static void substitute(vb_gpu *gpu, const vb_textures *textures, size_t source, vb_vulkan_texture texture) {
    uint32_t first = source < textures->first_of_source.count ? textures->first_of_source.items[source] : VB_NONE;
    for (uint32_t i = first; i != VB_NONE; i = textures->images.items[i].next)
        vb_substitute_texture(gpu, &textures->images.items[i].image, texture);
}

bool vb_loans_set(vb_loans *loans, vb_gpu *gpu, const vb_material_table *materials, uint32_t image,
                  vb_vulkan_texture texture, vb_error *error) {
    while (loans->textures.count <= image)
        if (!vb_push(&loans->textures, error, (vb_vulkan_texture){0}))
            return false;
    loans->textures.items[image] = texture;
    substitute(gpu, &materials->textures, image, texture);
    return true;
}

void vb_loans_renew(vb_loans *loans, vb_gpu *gpu, const vb_material_table *materials) {
    for (size_t i = 0; loans->material_count != materials->records.count && i < loans->textures.count; i++)
        if (loans->textures.items[i].view)
            substitute(gpu, &materials->textures, i, loans->textures.items[i]);
    loans->material_count = materials->records.count;
}
