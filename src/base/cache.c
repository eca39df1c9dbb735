#include "base/cache.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { ABANDONED_SECONDS = 3600 };

// The folder may be one of the user's own, so only these names are ever removed. The last part is that of a file that
// vb_file_write_disposable has not finished.
static const char *const subfolders[] = {"", "meshes/"};
static const char our_names[] =
    "^(meshes/[0-9a-f]{32}\\.vbmesh|shader-[0-9a-f]{16}\\.bin|pipelines(-[0-9a-f]+){2}\\.bin)"
    "(\\.[0-9]+-0x[0-9a-f]+\\.part)?$";

bool vb_cache_read(const char *folder, const char *name, size_t limit, vb_bytes *file) {
    *file = (vb_bytes){0};
    char *path = vb_format(NULL, "%s/%s", folder, name);
    bool found = path && vb_file_read(path, limit, file, NULL);
    if (found)
        (void)utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW); // its time is that of its last use
    free(path);
    return found;
}

bool vb_cache_write(const char *folder, const char *name, const vb_bytes *parts, size_t part_count, vb_error *error) {
    char *path = vb_format(error, "%s/%s", folder, name);
    if (!path)
        return false;
    char *last_slash = strrchr(path, '/');
    *last_slash = '\0';
    bool ok = vb_folder_create(path, error);
    *last_slash = '/';
    ok = ok && vb_file_write_disposable(path, parts, part_count, error);
    free(path);
    return ok;
}

// ---- Trimming

typedef struct {
    char *path;
    uint64_t size;
    double used; // seconds
} entry;

typedef struct {
    const char *folder;
    regex_t ours;
    VB_ARRAY(entry) entries;
} listing;

static bool list_file(listing *list, const char *subfolder, const char *name, vb_error *error) {
    char *path = vb_format(error, "%s/%s%s", list->folder, subfolder, name);
    if (!path || !vb_reserve(&list->entries, 1, error)) {
        free(path);
        return false;
    }
    struct stat status;
    bool ours = regexec(&list->ours, path + strlen(list->folder) + 1, 0, NULL, 0) == 0 && lstat(path, &status) == 0 &&
                S_ISREG(status.st_mode);
    if (ours && !vb_path_has_extension(path, ".part")) {
        double used = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
        list->entries.items[list->entries.count++] = (entry){path, (uint64_t)status.st_size, used};
        return true;
    }
    if (ours && difftime(time(NULL), status.st_mtime) > ABANDONED_SECONDS)
        (void)unlink(path);
    free(path);
    return true;
}

static bool list_subfolder(listing *list, const char *subfolder, vb_error *error) {
    char *path = vb_format(error, "%s/%s", list->folder, subfolder);
    if (!path)
        return false;
    DIR *files = opendir(path);
    bool ok = files || errno == ENOENT || errno == ENOTDIR ||
              vb_fail(error, VB_ERROR_IO, "cannot list %s: %s", path, strerror(errno));
    free(path);
    for (const struct dirent *file; ok && files && (file = readdir(files));)
        ok = list_file(list, subfolder, file->d_name, error);
    if (files)
        closedir(files);
    return ok;
}

static int compare_newest_first(const void *a, const void *b) {
    double first = ((const entry *)a)->used, second = ((const entry *)b)->used;
    return (first < second) - (first > second);
}

bool vb_cache_trim(const char *folder, uint64_t limit, vb_error *error) {
    listing list = {.folder = folder};
    if (regcomp(&list.ours, our_names, REG_EXTENDED | REG_NOSUB) != 0)
        return vb_fail(error, VB_ERROR_MEMORY, "out of host memory");
    bool ok = true;
    for (size_t i = 0; i < VB_COUNT_OF(subfolders); i++)
        ok = list_subfolder(&list, subfolders[i], error) && ok;
    regfree(&list.ours);
    if (list.entries.count)
        qsort(list.entries.items, list.entries.count, sizeof(entry), compare_newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < list.entries.count; i++) {
        char *path = list.entries.items[i].path;
        total += list.entries.items[i].size;
        if (total > limit && unlink(path) != 0 && errno != ENOENT) // another process may be trimming too
            ok = vb_fail(error, VB_ERROR_IO, "cannot remove %s: %s", path, strerror(errno));
        free(path);
    }
    free(list.entries.items);
    return ok;
}
