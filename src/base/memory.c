#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *checked(void *block, size_t count, size_t size, vb_error *error) {
    if (!block)
        vb_error_set(error, VB_ERROR_MEMORY, "out of host memory (%.1f MiB more were needed)",
                     (double)count * (double)size / (1024 * 1024));
    return block;
}

// Faults on small pages would take about as long as decoding an image into them.
static void prefer_huge_pages(char *block, size_t size) {
    const size_t huge_page = 2 << 20, lead = -(uintptr_t)block % huge_page;
    if (block && size >= lead + huge_page)
        (void)madvise(block + lead, (size - lead) / huge_page * huge_page, MADV_HUGEPAGE);
}

void *vb_alloc(size_t count, size_t size, vb_error *error) {
    void *block = checked(calloc(count ? count : 1, size), count, size, error);
    prefer_huge_pages(block, count * size);
    return block;
}

void *vb_copy(const void *items, size_t count, size_t size, vb_error *error) {
    void *copy = vb_alloc(count, size, error);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

char *vb_format(vb_error *error, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = vb_alloc(size, 1, error);
    if (text)
        (void)vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

uint64_t vb_machine_memory(void) {
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "r");
    char line[32];
    uint64_t share = file && fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0; // "max" gives 0 too
    if (file)
        (void)fclose(file);
    return share && share < physical ? share : physical;
}

bool vb_grow(void *items_address, size_t *capacity, size_t needed, size_t size, vb_error *error) {
    if (needed <= *capacity)
        return true;
    size_t grown = needed > *capacity * 2 ? needed : *capacity * 2;
    void *items;
    memcpy((void *)&items, items_address, sizeof items);
    items = checked(grown <= SIZE_MAX / size ? realloc(items, grown * size) : NULL, grown, size, error);
    if (!items)
        return false;
    memcpy(items_address, (void *)&items, sizeof items);
    *capacity = grown;
    return true;
}
