// The cache folder, which threads and processes share with no lock: an entry appears whole and never changes, and one
// that is removed while it is being read stays readable.
#ifndef VB_BASE_CACHE_H
#define VB_BASE_CACHE_H

#include "base/file.h"

#define VB_CACHE_LIMIT ((uint64_t)2 << 30) // bytes, for all kinds of entry together

// `name` is a path within the folder, of a kind that cache.c lists. Reading an entry marks it as used.
bool vb_cache_read(const char *folder, const char *name, size_t limit, vb_bytes *file);
bool vb_cache_write(const char *folder, const char *name, const vb_bytes *parts, size_t part_count, vb_error *error);

// Removes the least recently used entries until the rest are within `limit`, and what killed processes left half
// written. It looks at every entry, so call it only after writing some.
bool vb_cache_trim(const char *folder, uint64_t limit, vb_error *error);

#endif
