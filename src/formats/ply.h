// A PLY file's header: its elements, and what their properties mean.
#ifndef VB_FORMATS_PLY_H
#define VB_FORMATS_PLY_H

#include "convert/conversion.h"
#include "formats/binary.h"
#include "formats/text.h"

// Where a record keeps a property's value. A vector's parts follow its first.
typedef enum vb_ply_role {
    VB_PLY_POSITION = 0,
    VB_PLY_NORMAL = 3,
    VB_PLY_UV = 6,
    VB_PLY_COLOR = 8,
    VB_PLY_HARMONIC = 11, // the constant term of a Gaussian splat's colour
    VB_PLY_PACKED_COLOR = 14,
    VB_PLY_ALPHA = 15,
    VB_PLY_TEXTURE = 16,
    VB_PLY_ENDS = 17,
    VB_PLY_CORNERS = 19,    // a list
    VB_PLY_CORNER_UVS = 20, // a list
    VB_PLY_UNUSED = 21,
} vb_ply_role;

typedef struct vb_ply_property {
    vb_number_type type, length_type; // the latter is VB_NO_NUMBER unless it is a list
    vb_ply_role role;
    size_t count; // of those that follow one another with this type, and with roles that do too or with none
} vb_ply_property;

typedef enum vb_ply_kind { VB_PLY_VERTICES, VB_PLY_FACES, VB_PLY_STRIPS, VB_PLY_EDGES, VB_PLY_OTHERS } vb_ply_kind;

typedef struct vb_ply_element {
    char name[32], unused[128]; // the latter lists the properties that have no role
    vb_ply_kind kind;
    size_t count;
    VB_ARRAY(vb_ply_property) properties;
    vb_number_type types[VB_PLY_UNUSED + 1]; // of the property that has each role, or VB_NO_NUMBER
    size_t least_bytes;                      // of a binary record
    bool has_list;
} vb_ply_element;

typedef struct vb_ply_header {
    bool is_binary, is_big_endian;
    VB_ARRAY(vb_ply_element) elements;
} vb_ply_header;

static inline bool vb_ply_has(const vb_ply_element *element, vb_ply_role role) {
    return element->types[role] != VB_NO_NUMBER;
}

// Adds a look for each texture, in their order. Free the header even if this fails.
bool vb_ply_read_header(vb_conversion *job, vb_lines *lines, vb_ply_header *header);
void vb_ply_free_header(vb_ply_header *header);

#endif
