#include "cook/cache.h"

#include "base/memory.h"
#include "cook/assemble.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define EXTENSION ".vbmesh"

enum { KEY_DIGITS = 32, NAME_SIZE = KEY_DIGITS + sizeof EXTENSION, ABANDONED_SECONDS = 3600 };

static const uint64_t default_limit = 2ull << 30;

typedef struct {
    char name[NAME_SIZE];
    uint64_t size;
    double used; // seconds
} listed_entry;

typedef VB_ARRAY(listed_entry) listing;

static void warn(vb_cook_cache *cache, const vb_error *error) {
    if (!atomic_exchange(&cache->has_warned, true))
        vb_log(cache->callbacks, VB_LOG_WARNING, "cannot keep cooked meshes in the cache: %s", error->message);
}

void vb_cook_cache_open(const vb_cook_options *options, vb_cook_cache *cache) {
    *cache = (vb_cook_cache){.limit = options->cache_limit ? options->cache_limit : default_limit,
                             .callbacks = &options->callbacks};
    if (!options->cache_folder || !*options->cache_folder)
        return;
    vb_error error;
    cache->folder = vb_format(&error, "%s/meshes", options->cache_folder);
    if (!cache->folder)
        warn(cache, &error);
}

static char *entry_path(const vb_cook_cache *cache, vb_entry_key key, vb_error *error) {
    return vb_format(error, "%s/%016" PRIx64 "%016" PRIx64 EXTENSION, cache->folder, key.high64, key.low64);
}

bool vb_cook_cache_load(const vb_cook_cache *cache, vb_entry_key key, uint32_t source_triangle_count,
                        vb_cooked *cooked) {
    char *path = entry_path(cache, key, NULL);
    vb_bytes file = {0};
    bool found = path && vb_file_read(path, cache->limit, &file, NULL) &&
                 vb_entry_parse(file, key, source_triangle_count, cooked);
    if (found)
        (void)utimensat(AT_FDCWD, path, NULL, 0); // its time is that of its last use
    else
        vb_bytes_free(&file);
    free(path);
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
    char *path = entry_path(cache, key, &error);
    if (!path || !vb_folder_create(cache->folder, &error) ||
        !vb_file_write_disposable(path, parts, VB_COUNT_OF(parts), &error))
        warn(cache, &error);
    free(path);
}

// What follows an entry's name at the start of this one, or NULL.
static const char *after_entry_name(const char *name) {
    bool matches =
        strspn(name, "0123456789abcdef") == KEY_DIGITS && strncmp(name + KEY_DIGITS, EXTENSION, strlen(EXTENSION)) == 0;
    return matches ? name + NAME_SIZE - 1 : NULL;
}

// Also removes the partial entries of processes that were killed.
static bool list_entries(DIR *folder, int descriptor, listing *entries, vb_error *error) {
    for (const struct dirent *file; (file = readdir(folder));) {
        const char *rest = after_entry_name(file->d_name);
        struct stat status;
        if (!rest || fstatat(descriptor, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (!*rest) {
            listed_entry entry = {.size = (uint64_t)status.st_size,
                                  .used = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9};
            memcpy(entry.name, file->d_name, NAME_SIZE);
            if (!vb_push(entries, error, entry))
                return false;
        } else if (vb_path_has_extension(rest, ".part") && difftime(time(NULL), status.st_mtime) > ABANDONED_SECONDS) {
            (void)unlinkat(descriptor, file->d_name, 0);
        }
    }
    return true;
}

static int compare_newest_first(const void *a, const void *b) {
    double first = ((const listed_entry *)a)->used, second = ((const listed_entry *)b)->used;
    return (first < second) - (first > second);
}

static bool trim(const vb_cook_cache *cache, vb_error *error) {
    DIR *folder = opendir(cache->folder);
    if (!folder)
        return vb_fail(error, VB_ERROR_IO, "cannot list %s: %s", cache->folder, strerror(errno));
    int descriptor = dirfd(folder);
    listing entries = {0};
    bool ok = descriptor < 0 || list_entries(folder, descriptor, &entries, error);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        total += entries.items[i].size;
        if (total > cache->limit && unlinkat(descriptor, name, 0) != 0 && errno != ENOENT)
            ok = vb_fail(error, VB_ERROR_IO, "cannot remove %s/%s: %s", cache->folder, name, strerror(errno));
    }
    free(entries.items);
    closedir(folder);
    return ok;
}

void vb_cook_cache_close(vb_cook_cache *cache) {
    vb_error error;
    if (cache->stored && !trim(cache, &error))
        warn(cache, &error);
    free(cache->folder);
}
