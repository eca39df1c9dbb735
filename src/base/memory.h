// Host memory. Everything here is released with free().
#ifndef VB_BASE_MEMORY_H
#define VB_BASE_MEMORY_H

#include "base/error.h"

#include <stdlib.h>

// Zeroed. NULL means failure, even for a count of 0.
void *vb_alloc(size_t count, size_t size, vb_error *error);
void *vb_copy(const void *items, size_t count, size_t size, vb_error *error);
char *vb_format(vb_error *error, const char *format, ...) VB_PRINTF(2);

// The bytes of this machine's memory, or of a container's share of it.
uint64_t vb_machine_memory(void);

// A growable array. All zeros is an empty one.
#define VB_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

// Makes room for `extra` items past the count, uninitialised. On failure the array is unchanged.
#define vb_reserve(array, extra, error) \
    vb_grow(&(array)->items, &(array)->capacity, (array)->count + (extra), sizeof *(array)->items, error)
#define vb_push(array, error, ...) \
    (vb_reserve(array, 1, error) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

bool vb_grow(void *items_address, size_t *capacity, size_t needed, size_t size, vb_error *error);

#endif
