// Cuts a primitive into compact chunks, which are cooked independently and fit in a core's cache.
#ifndef VB_COOK_CHUNKS_H
#define VB_COOK_CHUNKS_H

#include "base/error.h"
#include "cook/layout.h"

#include <visbuf/scene.h>

typedef struct vb_chunk_triangle {
    vec3 center;
    uint32_t source;
} vb_chunk_triangle;

// Chunk i is triangles starts[i] to starts[i + 1] - 1, and is never empty.
typedef struct vb_chunks {
    vb_chunk_triangle *triangles;
    uint32_t *starts;
    size_t count;
} vb_chunks;

// Free the chunks whether or not it succeeds.
bool vb_chunks_create(const vb_primitive *primitive, vb_chunks *chunks, vb_error *error);
void vb_chunks_free(vb_chunks *chunks);

#endif
