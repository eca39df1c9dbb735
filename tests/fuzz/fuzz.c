#include "fuzz/fuzz.h"

#include "base/scratch.h"

#include <jansson.h>
#include <sched.h>

static char input_folder[] = "inputs-XXXXXX";

static void remove_inputs(void) {
    (void)nftw(input_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// The library sees one core and starts no threads, so that an input always takes the same path.
int __wrap_sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores);
int __wrap_sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores) {
    (void)process;
    CPU_ZERO_S(size, cores);
    CPU_SET_S(0, size, cores);
    return 0;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    assert_int_equal(setenv("CMOCKA_TEST_ABORT", "1", true), 0);
    assert_non_null(mkdtemp(input_folder));
    return atexit(remove_inputs);
}

const char *write_input(const char *name, const uint8_t *data, size_t size) {
    static char path[64];
    (void)snprintf(path, sizeof path, "%s/%s", input_folder, name);
    write_file(path, data, size);
    return path;
}

void check_refusal(const vb_error *error) {
    json_t *text = json_string(error->message);
    if (error->status == VB_OK || !text || !*error->message || strpbrk(error->message, "\n\r\033"))
        fail_msg("a bad refusal, with status %d: %s", error->status, error->message);
    json_decref(text);
}
