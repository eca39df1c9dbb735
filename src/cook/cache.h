// Cooked primitives in the cache folder. Nothing here fails: what cannot be read is cooked, and what cannot be written
// gets one warning.
#ifndef VB_COOK_CACHE_H
#define VB_COOK_CACHE_H

#include "cook/entry.h"

#include <stdatomic.h>

typedef struct vb_cook_cache {
    const char *folder; // NULL: there is no cache
    uint64_t limit;
    const vb_callbacks *callbacks;
    _Atomic uint64_t stored; // bytes, since it was opened
    atomic_bool has_warned;
} vb_cook_cache;

void vb_cook_cache_open(const vb_cook_options *options, vb_cook_cache *cache);
// If it has grown, trims the whole folder to its limit.
void vb_cook_cache_close(vb_cook_cache *cache);

bool vb_cook_cache_load(const vb_cook_cache *cache, vb_entry_key key, uint32_t source_triangle_count,
                        vb_cooked *cooked);
void vb_cook_cache_store(vb_cook_cache *cache, vb_entry_key key, const vb_cooked *cooked);

#endif
