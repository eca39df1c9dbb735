// From a soup's faces to primitives and meshes. The looks must be open.
#ifndef VB_CONVERT_GATHER_H
#define VB_CONVERT_GATHER_H

#include "convert/soup.h"

typedef struct vb_piece {
    vb_primitive primitive; // owns its arrays
    uint32_t *sources;      // the soup's position for each vertex; NULL if they have the same numbers
    bool one_sided;
} vb_piece;

typedef VB_ARRAY(vb_piece) vb_pieces;

static inline size_t vb_piece_source(const vb_piece *piece, size_t vertex) {
    return piece->sources ? piece->sources[vertex] : vertex;
}

// ---- gather.c

// Appends a primitive for each look and kind of face in the runs, with its faces in their order. A corner is gathered
// only once: a primitive that is the whole soup takes over its arrays.
bool vb_soup_gather(vb_conversion *job, vb_soup *soup, const vb_run *runs, size_t run_count, vb_pieces *pieces);

// ---- winding.c

// Makes the triangles' winding and their normals agree on which side is the front.
bool vb_piece_orient(vb_piece *piece, vb_error *error);

// ---- meshes.c

// If they lie too far away for floats, this moves them by minus the result. The soup is the one that they came from.
vb_vec3 vb_pieces_center(const vb_pieces *pieces, const vb_soup *soup);
// Both leave the list empty.
uint32_t vb_add_pieces(vb_conversion *job, vb_pieces *pieces, const char *name);
void vb_pieces_free(vb_pieces *pieces);

// Adds a mesh of the runs. `origin` receives what centring it gave.
uint32_t vb_add_runs(vb_conversion *job, vb_soup *soup, const vb_run *runs, size_t run_count, const char *name,
                     vb_vec3 *origin);
// The same, and an instance where the file has it.
bool vb_place_runs(vb_conversion *job, vb_soup *soup, const vb_run *runs, size_t run_count, const char *mesh_name,
                   const char *instance_name);

#endif
