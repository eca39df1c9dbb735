// OBJ, PLY and STL files, through our checks and then Assimp.
#include "fuzz/fuzz.h"

#include "assimp/import.h"
#include "import/uri.h"

// Assimp loses a few kilobytes on some of its ways out of a bad file. Our own memory comes from calloc.
const char *__lsan_default_suppressions(void) __attribute__((visibility("default")));
const char *__lsan_default_suppressions(void) {
    return "leak:operator new";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vb_bytes file = {data, size};
    const char *name = vb_bytes_start_with(file, "ply")     ? "a.ply"
                       : vb_bytes_start_with(file, "solid") ? "a.stl"
                                                            : "a.obj";
    write_input("a.mtl", data, size); // each of OBJ and MTL skips the other's lines
    vb_error error;
    vb_scene *scene = vb_assimp_import(write_input(name, data, size), NULL, &error);
    if (scene)
        exercise_scene(scene);
    else
        check_refusal(&error);
    return 0;
}
