#include "base/file.h"

#include "base/jobs.h"
#include "base/maths.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_io(vb_error *error, const char *action, const char *path) {
    return vb_fail(error, VB_ERROR_IO, "cannot %s %s: %s", action, path, strerror(errno));
}

enum { BLOCK_BYTES = 8 << 20 };

typedef struct {
    const char *path;
    int descriptor;
    uint8_t *data;
    size_t size;
} reading;

// Fresh memory costs more than copying from the page cache does, so a large file is read on all cores.
static bool read_block(void *context, size_t block, vb_error *error) {
    const reading *file = context;
    for (size_t at = block * BLOCK_BYTES, end = VB_MIN(at + BLOCK_BYTES, file->size); at < end;) {
        ssize_t count = pread(file->descriptor, file->data + at, end - at, (off_t)at);
        if (count == 0)
            return vb_fail(error, VB_ERROR_IO, "cannot read %s: it ends before its stated size", file->path);
        if (count < 0 && errno != EINTR)
            return fail_io(error, "read", file->path);
        at += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool vb_file_read(const char *path, size_t limit, vb_bytes *bytes, vb_error *error) {
    *bytes = (vb_bytes){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_io(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return vb_fail(error, VB_ERROR_IO, "cannot read %s: it is not a regular file", path);
    size_t size = (size_t)status.st_size;
    if (size > limit)
        return vb_fail(error, VB_ERROR_LIMIT, "%s has %zu bytes, and the limit is %zu", path, size, limit);

    reading file = {path, open(path, O_RDONLY | O_CLOEXEC), .size = size};
    if (file.descriptor < 0)
        return fail_io(error, "read", path);
    file.data = vb_alloc(size, 1, error);
    bool ok = file.data && vb_parallel_for(VB_DIVIDE_UP(size, BLOCK_BYTES), read_block, &file, error);
    (void)close(file.descriptor);
    if (ok)
        *bytes = (vb_bytes){file.data, size};
    else
        free(file.data);
    return ok;
}

void vb_bytes_free(vb_bytes *bytes) {
    free((void *)bytes->data);
    *bytes = (vb_bytes){0};
}

void vb_bytes_discard(vb_bytes part) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), lead = -(uintptr_t)part.data % page;
    if (part.size >= lead + page)
        (void)madvise((void *)(part.data + lead), (part.size - lead) / page * page, MADV_DONTNEED);
}

bool vb_bytes_start_with(vb_bytes bytes, const char *text) {
    return bytes.size >= strlen(text) && memcmp(bytes.data, text, strlen(text)) == 0;
}

// With a file to replace, it takes that one's permissions, so that a private one stays private, and it reaches the disk
// before the other is lost. A new file does not wait for the disk, which thousands of small ones could not afford.
static bool write_parts(const char *path, const struct stat *replaced, const vb_bytes *parts, size_t part_count) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    if (replaced)
        (void)fchmod(fileno(file), replaced->st_mode & 0777); // some file systems have none
    bool ok = true;
    for (size_t i = 0; ok && i < part_count; i++)
        ok = parts[i].size == 0 || fwrite(parts[i].data, 1, parts[i].size, file) == parts[i].size;
    if (ok && replaced)
        ok = fflush(file) == 0 && (fdatasync(fileno(file)) == 0 || errno == EINVAL);
    return fclose(file) == 0 && ok;
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static bool write_and_rename(const char *path, const struct stat *replaced, const vb_bytes *parts, size_t part_count,
                             vb_error *error) {
    // The process and an address on this thread's stack tell simultaneous writers apart. A long name makes way for
    // them.
    enum { KEPT_NAME_BYTES = 200 };
    char *temporary = vb_format(error, "%.*s.%ld-%p.part", folder_length(path) + KEPT_NAME_BYTES, path, (long)getpid(),
                                (void *)&path);
    if (!temporary)
        return false;
    bool ok = write_parts(temporary, replaced, parts, part_count) && rename(temporary, path) == 0;
    if (!ok) {
        fail_io(error, "write", path);
        (void)remove(temporary);
    }
    free(temporary);
    return ok;
}

// Unlike realpath, this also follows a link to a file that is yet to be made. stat has ruled out a loop.
static char *follow_links(const char *path, vb_error *error) {
    char *followed = vb_format(error, "%s", path), target[PATH_MAX];
    for (ssize_t length; followed && (length = readlink(followed, target, sizeof target)) > 0;) {
        char *link = followed;
        followed = vb_format(error, "%.*s%.*s", *target == '/' ? 0 : folder_length(link), link, (int)length, target);
        free(link);
    }
    return followed;
}

bool vb_file_write(const char *path, const vb_bytes *parts, size_t part_count, vb_error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return fail_io(error, "write", path);
    if (exists && !S_ISREG(status.st_mode))
        return vb_fail(error, VB_ERROR_IO, "cannot write %s: it is not a regular file", path);
    char *target = follow_links(path, error);
    bool ok = target && write_and_rename(target, exists ? &status : NULL, parts, part_count, error);
    free(target);
    return ok;
}

bool vb_file_write_disposable(const char *path, const vb_bytes *parts, size_t part_count, vb_error *error) {
    return write_and_rename(path, NULL, parts, part_count, error);
}

bool vb_file_save(const char *path, const void *data, size_t size, vb_error *error) {
    return path && (data || !size) ? vb_file_write(path, &(vb_bytes){data, size}, 1, error)
                                   : vb_fail(error, VB_ERROR_ARGUMENT, "the file's path or data is NULL");
}

bool vb_folder_create(const char *path, vb_error *error) {
    char *prefix = vb_format(error, "%s/", path);
    bool ok = prefix != NULL;
    for (char *slash = prefix; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = mkdir(prefix, 0777) == 0 || errno == EEXIST || fail_io(error, "create", prefix);
        *slash = '/';
    }
    free(prefix);
    return ok;
}

bool vb_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
