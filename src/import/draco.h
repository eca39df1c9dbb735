// Draco's mesh decoder, for C.
#ifndef VB_IMPORT_DRACO_H
#define VB_IMPORT_DRACO_H

#ifdef __cplusplus
extern "C" {
#endif

#include "base/file.h"
#include "import/elements.h"

typedef struct vb_draco_mesh vb_draco_mesh;

vb_draco_mesh *vb_draco_decode(vb_bytes encoded, vb_error *error);
void vb_draco_destroy(vb_draco_mesh *mesh);

uint32_t vb_draco_vertex_count(const vb_draco_mesh *mesh);
uint32_t vb_draco_triangle_count(const vb_draco_mesh *mesh);
// Three indices a triangle.
void vb_draco_copy_indices(const vb_draco_mesh *mesh, uint32_t *indices);
// Fills in all but `normalized`, with one element a vertex. The data is valid until the next call.
bool vb_draco_attribute(vb_draco_mesh *mesh, uint64_t id, vb_elements *elements, vb_error *error);

#ifdef __cplusplus
}
#endif

#endif
