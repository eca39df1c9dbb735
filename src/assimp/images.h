// The images that a source's materials name, and the glTF textures that are made of them.
#ifndef VB_ASSIMP_IMAGES_H
#define VB_ASSIMP_IMAGES_H

#include "assimp/source.h"

typedef struct vb_source_image {
    struct aiString name;
    vb_bytes encoded, own_file; // until it is decoded; the first is the second, or is embedded in the source
    vb_image image;             // has no pixels if it could not be read
    uint32_t index;             // in the scene, which then owns the pixels; VB_NONE before that
} vb_source_image;

typedef enum vb_packing {
    VB_PACK_COLOR_AND_OPACITY,
    VB_PACK_ROUGHNESS_AND_METALLIC,
} vb_packing;

// Set the first two, and zero the rest.
typedef struct vb_source_images {
    const vb_parsed *source;
    vb_scene *scene;
    VB_ARRAY(vb_source_image) named;
    json_t *positions; // in `named`, by name
    json_t *packed;    // indices in the scene, by what was packed
} vb_source_images;

// Want each name, decode them all, then find them. One that cannot be read gets a warning, and is not found.
bool vb_images_want(vb_source_images *images, const struct aiString *name);
bool vb_images_decode(vb_source_images *images);
vb_source_image *vb_images_find(const vb_source_images *images, const struct aiString *name);
void vb_images_free(vb_source_images *images);

// These give an index in the scene. Either of a pair may be NULL, and counts as white.
uint32_t vb_images_add(vb_source_images *images, vb_source_image *image);
uint32_t vb_images_pack(vb_source_images *images, vb_packing packing, const vb_source_image *first,
                        const vb_source_image *second);

bool vb_image_has_holes(const vb_image *image);
// Whether its mean is about the blue of a normal that points straight out.
bool vb_image_is_normal_map(const vb_image *image);

#endif
