// The fuzzers start from the files that the ordinary tests make.
#ifndef VB_TESTS_FUZZ_SEEDS_H
#define VB_TESTS_FUZZ_SEEDS_H

#include "support/test.h"

#include <unistd.h>

// Copies the bytes to a new file in the folder VISBUF_SEEDS, if that is set.
static inline void keep_seed(const void *data, size_t size) {
    const char *folder = getenv("VISBUF_SEEDS");
    if (!folder)
        return;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/XXXXXX", folder);
    int file = mkstemp(path);
    assert_true(file >= 0 && write(file, data, size) == (ssize_t)size && close(file) == 0);
}

#endif
