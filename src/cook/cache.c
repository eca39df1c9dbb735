#include "cook/cache.h"

#include "base/cache.h"
#include "cook/assemble.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[48];
} entry_name;

static entry_name name_of(vb_entry_key key) {
    entry_name name;
    (void)snprintf(name.text, sizeof name.text, "meshes/%016" PRIx64 "%016" PRIx64 ".vbmesh", key.high64, key.low64);
    return name;
}

static void warn(vb_cook_cache *cache, const vb_error *error) {
    if (!atomic_exchange(&cache->has_warned, true))
        vb_log(cache->callbacks, VB_LOG_WARNING, "cannot keep cooked meshes in the cache: %s", error->message);
}

void vb_cook_cache_open(const vb_cook_options *options, vb_cook_cache *cache) {
    *cache = (vb_cook_cache){.folder = options->cache_folder && *options->cache_folder ? options->cache_folder : NULL,
                             .limit = options->cache_limit ? options->cache_limit : VB_CACHE_LIMIT,
                             .callbacks = &options->callbacks};
}

bool vb_cook_cache_load(const vb_cook_cache *cache, vb_entry_key key, uint32_t source_triangle_count,
                        vb_cooked *cooked) {
    vb_bytes file;
    bool found = vb_cache_read(cache->folder, name_of(key).text, cache->limit, &file) &&
                 vb_entry_parse(file, key, source_triangle_count, cooked);
    if (!found)
        vb_bytes_free(&file);
    return found;
}

void vb_cook_cache_store(vb_cook_cache *cache, vb_entry_key key, const vb_cooked *cooked) {
    // A scene larger than the cache would only push out its own entries.
    uint64_t size = sizeof(vb_entry_header) + vb_cooked_size(cooked);
    if (size > cache->limit || atomic_fetch_add(&cache->stored, size) > cache->limit - size)
        return;
    vb_entry_header header = vb_entry_header_for(key, cooked);
    const vb_bytes parts[] = {{(const uint8_t *)&header, sizeof header},
                              {(const uint8_t *)cooked->clusters, vb_cooked_size(cooked)}};
    vb_error error;
    if (!vb_cache_write(cache->folder, name_of(key).text, parts, VB_COUNT_OF(parts), &error))
        warn(cache, &error);
}

void vb_cook_cache_close(vb_cook_cache *cache) {
    vb_error error;
    if (cache->stored && !vb_cache_trim(cache->folder, cache->limit, &error))
        warn(cache, &error);
}
