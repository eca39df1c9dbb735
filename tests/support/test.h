// What every test program needs: cmocka, the corpus and seeded random numbers.
#ifndef VB_TESTS_TEST_H
#define VB_TESTS_TEST_H

#include <visbuf/base.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// For a call that was given `&error`.
#define assert_succeeds(call, error)                    \
    do {                                                \
        if (!(call)) {                                  \
            fail_msg("%s: %s", #call, (error).message); \
            abort(); /* fail_msg does not return */     \
        }                                               \
    } while (0)

static inline void assert_error(const vb_error *error, vb_status status, const char *words) {
    if (error->status != status || !strstr(error->message, words))
        fail_msg("expected status %d with \"%s\", got %d: %s", status, words, error->status, error->message);
}

// The path of a corpus file, valid until the next call. Skips the test when VISBUF_CORPUS is not set.
static inline const char *corpus_file(const char *name) {
    static char path[4096];
    const char *corpus = getenv("VISBUF_CORPUS");
    if (!corpus || !*corpus)
        skip();
    (void)snprintf(path, sizeof path, "%s/%s", corpus, name);
    return path;
}

// Uniform in [low, high).
static inline double random_between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

#endif
