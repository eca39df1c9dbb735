// The images that a model's maps name, and the glTF textures that are made of them.
#ifndef VB_CONVERT_IMAGES_H
#define VB_CONVERT_IMAGES_H

#include "base/memory.h"
#include "convert/looks.h"

#include <jansson.h>

typedef struct vb_named_image {
    const vb_map *map;          // until it is decoded
    vb_bytes encoded, own_file; // likewise; the first is the second, or is embedded in the model
    vb_image image;             // has no pixels if it could not be read
    vb_alpha_mode alpha;        // what its alpha channel calls for
    bool is_gray, is_normal_map;
    uint32_t in_scene; // which then owns the pixels; VB_NONE before that
} vb_named_image;

// All zeros is an empty one.
typedef struct vb_images {
    VB_ARRAY(vb_named_image *) all;
    json_t *positions; // in `all`, by file or by what was packed
} vb_images;

// Want each map, decode them all, then find them. One that cannot be read gets a warning, and is not found.
bool vb_images_want(struct vb_conversion *job, vb_map *map);
bool vb_images_decode(struct vb_conversion *job);
vb_named_image *vb_image_of_map(const struct vb_conversion *job, const vb_map *map);
void vb_images_free(vb_images *images);

typedef enum vb_packing { VB_PACK_COLOR_AND_OPACITY, VB_PACK_ROUGHNESS_AND_METALLIC } vb_packing;

// Either of the pair may be NULL, and counts as white.
vb_named_image *vb_images_pack(struct vb_conversion *job, vb_packing packing, const vb_named_image *first,
                               const vb_named_image *second);
// Its index in the scene.
uint32_t vb_images_add(struct vb_conversion *job, vb_named_image *image);

#endif
