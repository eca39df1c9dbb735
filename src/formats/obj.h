// An OBJ file is parsed in chunks, on all cores. What depends on the order of its lines is then done in one pass.
#ifndef VB_FORMATS_OBJ_H
#define VB_FORMATS_OBJ_H

#include "convert/soup.h"
#include "formats/text.h"

// What a corner refers to, in the order that it does.
enum { VB_OBJ_POSITION, VB_OBJ_UV, VB_OBJ_NORMAL, VB_OBJ_REFERENCES };

static inline vb_pool_kind vb_obj_pool(size_t reference) {
    return (const vb_pool_kind[]){VB_POSITIONS, VB_UVS, VB_NORMALS}[reference];
}

// Any statement that is not a vertex or a face.
typedef struct vb_obj_event {
    size_t corner; // how many came before it in the chunk
    char *statement;
} vb_obj_event;

typedef struct vb_obj_chunk {
    vb_text text;
    // Counting sets these to how many the chunk has. For parsing, they are how many came before it.
    size_t lines, defined[VB_OBJ_REFERENCES];
    VB_ARRAY(uint32_t) indices[VB_OBJ_REFERENCES]; // for each corner, where the file defines any
    VB_ARRAY(vb_obj_event) events;
    bool has_colors;
} vb_obj_chunk;

// ---- obj_statements.c

// Takes about `size` bytes, up to the end of a statement.
vb_text vb_obj_take_chunk(vb_text *text, size_t size);
// A line, with any that continue it. False at the end.
bool vb_obj_next_statement(vb_lines *lines, vb_text *statement);
void vb_obj_count(vb_obj_chunk *chunk);
// The soup has room for every vertex of the file, and for their colours.
bool vb_obj_parse(vb_obj_chunk *chunk, const vb_soup *soup, const char *file_end, vb_error *error);

// ---- mtl.c

// The materials that an OBJ file can use.
typedef struct vb_mtl_libraries {
    json_t *looks; // by name
    json_t *read;  // has a key for each library that was tried
    bool any_missed;
} vb_mtl_libraries;

// Adds the looks of the libraries that a mtllib statement names. One that cannot be read gets a warning.
bool vb_mtl_read(vb_conversion *job, vb_text names, vb_mtl_libraries *libraries);

#endif
