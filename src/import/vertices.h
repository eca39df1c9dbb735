// A primitive's triangles and vertex attributes, from accessors or from Draco.
#ifndef VB_IMPORT_VERTICES_H
#define VB_IMPORT_VERTICES_H

#include "import/accessor.h"
#include "import/draco.h"

// The values are glTF's.
enum {
    VB_MODE_POINTS,
    VB_MODE_LINES,
    VB_MODE_LINE_LOOP,
    VB_MODE_LINE_STRIP,
    VB_MODE_TRIANGLES,
    VB_MODE_TRIANGLE_STRIP,
    VB_MODE_TRIANGLE_FAN,
};

typedef struct vb_vertex_source {
    const vb_gltf *gltf;
    const json_t *primitive, *attributes, *draco_attributes;
    vb_draco_mesh *draco;
    uint32_t stored_count; // vertices in each attribute
    vb_selection used;     // those that the triangles use: primitives often share one long accessor
} vb_vertex_source;

// Close it even if this fails.
bool vb_vertices_open(vb_vertex_source *source, const vb_gltf *gltf, const json_t *primitive);
void vb_vertices_close(vb_vertex_source *source);

// Gives the primitive its topology, indices and counts, and selects the vertices that are used, keeping their order.
bool vb_read_elements(vb_vertex_source *source, vb_primitive *primitive);
// How many triangles, lines or points that many indices make.
uint32_t vb_element_count(uint64_t mode, uint32_t index_count);

typedef struct vb_attribute {
    char name[32];
    uint32_t least_width, width;
    bool is_color; // its integers are always fractions, and a missing alpha is 1
    float *values; // `width` for each used vertex; NULL if the primitive lacks the attribute
} vb_attribute;

// Fills in the values, which the caller frees. `set` is the source's attributes, or one of its morph targets.
bool vb_read_attribute(const vb_vertex_source *source, const json_t *set, vb_attribute *attribute);

#endif
