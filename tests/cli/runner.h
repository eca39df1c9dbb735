// Runs the real program, in the current folder.
#ifndef VB_TESTS_RUNNER_H
#define VB_TESTS_RUNNER_H

#include "base/scratch.h"

#include <jansson.h>
#include <visbuf/visbuf.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct program_output {
    char out[16384], err[16384];
} program_output;

// Spaces part the arguments; there is no shell. Fails the test on any other exit status. Valid until the next run.
const program_output *run_visbuf(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
// It must fail with that status, say those words on standard error, and print nothing else.
void assert_fails(int status, const char *words, const char *arguments);

// Release it with json_decref.
json_t *parse_report(const program_output *output);
// `path` is "key" or "key.key".
double report_number(const json_t *report, const char *path);

bool same_files(const char *first, const char *second);

// Writes scene.glb: a red square from -1 to 1 at z = 0, and a blue one from 0 to 2 at z = -2, both facing +Z.
// Its cameras are "front", at (0, 0, 5) and looking along -Z, and "side".
void write_scene(void);

static inline int enter_scratch_with_scene(void **state) {
    if (enter_scratch(state) != 0)
        return -1;
    write_scene();
    return 0;
}

#endif
