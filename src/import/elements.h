// Numbers in memory as glTF lays them out: little-endian, and not always aligned.
#ifndef VB_IMPORT_ELEMENTS_H
#define VB_IMPORT_ELEMENTS_H

#include <visbuf/base.h>

// The values are glTF's.
typedef enum vb_component_type {
    VB_COMPONENT_INT8 = 5120,
    VB_COMPONENT_UINT8 = 5121,
    VB_COMPONENT_INT16 = 5122,
    VB_COMPONENT_UINT16 = 5123,
    VB_COMPONENT_UINT32 = 5125,
    VB_COMPONENT_FLOAT = 5126,
} vb_component_type;

typedef struct vb_elements {
    const uint8_t *data;
    size_t stride; // bytes
    uint32_t count, width;
    vb_component_type type;
    bool normalized;
} vb_elements;

#endif
