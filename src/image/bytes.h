// Reading a file's bytes. Numbers are little-endian.
#ifndef VB_IMAGE_BYTES_H
#define VB_IMAGE_BYTES_H

#include "base/file.h"

static inline uint32_t vb_u16(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t vb_u32(const uint8_t *at) {
    return vb_u16(at) | vb_u16(at + 2) << 16;
}

static inline uint64_t vb_u64(const uint8_t *at) {
    return vb_u32(at) | (uint64_t)vb_u32(at + 4) << 32;
}

// Takes bytes from the start of the file. NULL if it has less than `size` left.
static inline const uint8_t *vb_take(vb_bytes *file, size_t size) {
    if (size > file->size)
        return NULL;
    *file = (vb_bytes){file->data + size, file->size - size};
    return file->data - size;
}

// Its data is NULL if it does not lie within the file.
static inline vb_bytes vb_part(vb_bytes file, uint64_t offset, uint64_t size) {
    return offset <= file.size && size <= file.size - offset ? (vb_bytes){file.data + offset, size} : (vb_bytes){0};
}

#endif
