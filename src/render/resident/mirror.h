// Buffers that a frame brings up to date before it draws.
#ifndef VB_RENDER_RESIDENT_MIRROR_H
#define VB_RENDER_RESIDENT_MIRROR_H

#include "gpu/commands.h"

// A buffer with a copy in host memory. The pages that were edited go to the device with the next frame.
typedef struct vb_mirror {
    VB_ARRAY(uint8_t) bytes;
    VB_ARRAY(bool) edited;
    bool any_edited;
    vb_buffer buffer;
} vb_mirror;

// Grows the copy with zeros, if need be. The pointer lasts until the next edit.
void *vb_mirror_edit(vb_mirror *mirror, size_t offset, size_t size, vb_error *error);
// Edits one item of an array, unless it has that value already.
bool vb_mirror_set(vb_mirror *mirror, size_t index, const void *item, size_t size, vb_error *error);
// Sizes the buffer, after the edits.
bool vb_mirror_fit(vb_mirror *mirror, vb_gpu *gpu, const char *name, vb_error *error);
void vb_mirror_stage(vb_commands *commands, const vb_mirror *mirror);
void vb_mirror_submitted(vb_mirror *mirror);
// Leaves it empty, and owning no memory.
void vb_mirror_clear(vb_mirror *mirror, vb_gpu *gpu);
void vb_mirror_free(vb_mirror *mirror);

// A buffer that shaders fill. When it grows, the next frame moves its content over and zeroes the rest.
typedef struct vb_growing {
    vb_buffer buffer, outgrown;
    bool is_new;
} vb_growing;

// A size of 0 frees it.
bool vb_growing_fit(vb_growing *growing, vb_gpu *gpu, const char *name, size_t size, vb_error *error);
void vb_growing_stage(vb_commands *commands, const vb_growing *growing);
void vb_growing_submitted(vb_growing *growing, vb_gpu *gpu);

#endif
