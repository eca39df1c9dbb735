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

// The middle of the triangle's box. The two halves of a quad share it, so a cut seldom parts them.
static inline void vb_triangle_center(const float *a, const float *b, const float *c, vec3 center) {
    for (int axis = 0; axis < 3; axis++) {
        float lower = a[axis] < b[axis] ? a[axis] : b[axis], upper = a[axis] > b[axis] ? a[axis] : b[axis];
        center[axis] = (lower < c[axis] ? lower : c[axis]) / 2 + (upper > c[axis] ? upper : c[axis]) / 2;
    }
}

#endif
