// Typed, strided and sparse arrays, read as plain floats or indices.
#ifndef VB_IMPORT_ACCESSOR_H
#define VB_IMPORT_ACCESSOR_H

#include "import/elements.h"
#include "import/gltf.h"

typedef struct vb_accessor {
    const json_t *json;
    vb_elements elements; // has data only if Draco decoded it; otherwise reading finds that in the view
    uint64_t offset;      // of the first element in its view
} vb_accessor;

// Which elements to read.
typedef struct vb_selection {
    const uint32_t *list; // ascending; NULL: the first `count`
    uint32_t count;
} vb_selection;

// Checks the accessor that the object's member names against its view, from the JSON alone. It must have from
// `least_width` to `greatest_width` components.
bool vb_accessor_open(const vb_gltf *gltf, const json_t *object, const char *key, uint32_t least_width,
                      uint32_t greatest_width, vb_accessor *accessor);
// An accessor with no view holds zeros, so nothing in the file bounds its count; this does. Reading checks it too.
bool vb_accessor_check_stored(const vb_gltf *gltf, const vb_accessor *accessor);

// These give new, packed arrays. Floats come `width` to an element; any components that the accessor lacks are 0.
float *vb_accessor_floats(const vb_gltf *gltf, const vb_accessor *accessor, vb_selection selection, uint32_t width);
uint32_t *vb_accessor_indices(const vb_gltf *gltf, const vb_accessor *accessor);

#endif
