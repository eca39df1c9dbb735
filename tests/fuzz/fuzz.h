// What the libFuzzer targets share. A failed assertion is a finding, as a crash is.
#ifndef VB_TESTS_FUZZ_H
#define VB_TESTS_FUZZ_H

#include "base/file.h"
#include "support/test.h"

#include <visbuf/scene.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

// Writes the file in a folder that holds nothing but such inputs. The path is valid until the next call.
const char *write_input(const char *name, const uint8_t *data, size_t size);

// A refusal has a status, and one line of UTF-8.
void check_refusal(const vb_error *error);
// Does with a scene all that comes before drawing it, and destroys it.
void exercise_scene(vb_scene *scene);

// Changes one value, and keeps the JSON valid. Returns the new size, or 0 if the text is not JSON or would not fit.
size_t mutate_json(uint8_t *text, size_t size, size_t room, uint64_t seed);

#endif
