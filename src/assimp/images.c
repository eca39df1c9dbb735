#include "assimp/images.h"

#include "base/jobs.h"
#include "image/image.h"

#include <assimp/cimport.h>
#include <string.h>

// Makes the object if it is NULL.
static bool remember(json_t **object, const char *key, size_t value, vb_error *error) {
    if (!*object)
        *object = json_object();
    return json_object_set_new_nocheck(*object, key, json_integer((json_int_t)value)) == 0 ||
           vb_fail(error, VB_ERROR_MEMORY, "out of memory");
}

bool vb_images_want(vb_source_images *images, const struct aiString *name) {
    vb_error *error = images->source->context.error;
    return json_object_get(images->positions, name->data) ||
           (remember(&images->positions, name->data, images->named.count, error) &&
            vb_push(&images->named, error, (vb_source_image){.name = *name, .index = VB_NONE}));
}

vb_source_image *vb_images_find(const vb_source_images *images, const struct aiString *name) {
    const json_t *position = json_object_get(images->positions, name->data);
    vb_source_image *found = position ? &images->named.items[json_integer_value(position)] : NULL;
    return found && found->image.pixels ? found : NULL;
}

// The shapes are still worth drawing without it.
static bool leave_out(const vb_parsed *source, vb_source_image *entry, const vb_error *failure, vb_error *error) {
    entry->encoded = (vb_bytes){0};
    if (failure->status == VB_ERROR_MEMORY)
        return vb_fail(error, failure->status, "%s", failure->message);
    vb_log(source->context.callbacks, VB_LOG_WARNING, "%s: a texture is left out: %s", source->context.path,
           failure->message);
    return true;
}

static bool open_image(void *user, size_t index, vb_error *error) {
    vb_source_images *images = user;
    vb_source_image *entry = &images->named.items[index];
    const char *name = entry->name.data;
    const struct aiTexture *embedded = aiGetEmbeddedTexture(images->source->parsed, name);
    vb_error failure = {0};
    if (!embedded && !vb_source_read(images->source, name, &entry->own_file, &failure))
        return leave_out(images->source, entry, &failure, error);
    // An embedded file has no height, and its width counts bytes.
    entry->encoded = embedded ? (vb_bytes){(const uint8_t *)embedded->pcData, embedded->mWidth} : entry->own_file;
    size_t bytes;
    if (!vb_texture_file_measure(entry->encoded, &bytes, &failure)) {
        vb_error_prefix(&failure, "%.200s", name);
        return leave_out(images->source, entry, &failure, error);
    }
    vb_gltf context = images->source->context;
    context.error = error;
    return vb_gltf_claim_memory(&context, NULL, entry->own_file.size + bytes);
}

static bool decode(void *user, size_t index, vb_error *error) {
    vb_source_images *images = user;
    vb_source_image *entry = &images->named.items[index];
    vb_error failure = {0};
    bool ok = !entry->encoded.data || vb_image_decode(entry->encoded, &entry->image, &failure) ||
              vb_fail_in(&failure, "%.200s", entry->name.data);
    vb_bytes_free(&entry->own_file);
    return ok || leave_out(images->source, entry, &failure, error);
}

bool vb_images_decode(vb_source_images *images) {
    vb_error *error = images->source->context.error;
    return vb_parallel_for(images->named.count, open_image, images, error) &&
           vb_parallel_for(images->named.count, decode, images, error);
}

void vb_images_free(vb_source_images *images) {
    for (size_t i = 0; i < images->named.count; i++) {
        vb_bytes_free(&images->named.items[i].own_file);
        if (images->named.items[i].index == VB_NONE)
            vb_image_free(&images->named.items[i].image);
    }
    free(images->named.items);
    json_decref(images->positions);
    json_decref(images->packed);
}

uint32_t vb_images_add(vb_source_images *images, vb_source_image *image) {
    if (image->index != VB_NONE)
        return image->index;
    vb_image adopted = image->image;
    image->index = vb_scene_adopt_image(images->scene, &adopted, images->source->context.error);
    if (image->index == VB_NONE)
        image->image.pixels = NULL;
    return image->index;
}

bool vb_image_has_holes(const vb_image *image) {
    const uint8_t *bytes = image->pixels;
    for (size_t i = 3, size = vb_image_bytes(image); i < size; i += 4)
        if (bytes[i] < 128)
            return true;
    return false;
}

bool vb_image_is_normal_map(const vb_image *image) {
    const uint8_t *bytes = image->pixels;
    int64_t blueness = 0, size = (int64_t)vb_image_bytes(image);
    for (int64_t i = 0; i < size; i += 4)
        blueness += bytes[i + 2] - VB_MAX(bytes[i], bytes[i + 1]);
    return blueness > 32 * (size / 4);
}

// The texel that lies where (x, y) does in `target`.
static const uint8_t *nearest_texel(const vb_source_image *source, const vb_image *target, size_t x, size_t y) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    if (!source)
        return white;
    const vb_image *image = &source->image;
    size_t row = y * image->height / target->height, column = x * image->width / target->width;
    return (const uint8_t *)image->pixels + 4 * (row * image->width + column);
}

static void pack_texels(vb_packing packing, const vb_source_image *first, const vb_source_image *second,
                        const vb_image *target) {
    // An opacity map is either grey, or has an alpha of its own.
    size_t opacity_channel = second && vb_image_has_holes(&second->image) ? 3 : 0;
    uint8_t *out = target->pixels;
    for (size_t y = 0; y < target->height; y++) {
        for (size_t x = 0; x < target->width; x++, out += 4) {
            const uint8_t *a = nearest_texel(first, target, x, y);
            const uint8_t *b = nearest_texel(second, target, x, y);
            if (packing == VB_PACK_COLOR_AND_OPACITY)
                memcpy(out, (uint8_t[]){a[0], a[1], a[2], b[opacity_channel]}, 4);
            else
                memcpy(out, (uint8_t[]){255, a[1], b[2], 255}, 4);
        }
    }
}

uint32_t vb_images_pack(vb_source_images *images, vb_packing packing, const vb_source_image *first,
                        const vb_source_image *second) {
    char recipe[64];
    (void)snprintf(recipe, sizeof recipe, "%d %p %p", packing, (const void *)first, (const void *)second);
    const json_t *made = json_object_get(images->packed, recipe);
    if (made)
        return (uint32_t)json_integer_value(made);
    const vb_gltf *context = &images->source->context;
    vb_image image = {.width = VB_MAX(first ? first->image.width : 1, second ? second->image.width : 1),
                      .height = VB_MAX(first ? first->image.height : 1, second ? second->image.height : 1),
                      .channels = 4};
    if (!vb_gltf_claim_memory(context, NULL, vb_image_bytes(&image)) || !vb_image_allocate(&image, context->error))
        return VB_NONE;
    pack_texels(packing, first, second, &image);
    uint32_t index = vb_scene_adopt_image(images->scene, &image, context->error);
    return index != VB_NONE && remember(&images->packed, recipe, index, context->error) ? index : VB_NONE;
}
