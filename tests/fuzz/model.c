// Every format that visbuf parses itself, other than glTF.
#include "fuzz/fuzz.h"

#include "convert/conversion.h"
#include "fbx/import.h"
#include "formats/archive.h"
#include "formats/formats.h"

static void load(vb_reader *read, vb_bytes file) {
    vb_error error;
    vb_scene *scene = vb_convert_file(read, write_input("a.mtl", file.data, file.size), NULL, &error);
    if (scene && vb_scene_settle(scene, NULL, &error)) {
        exercise_scene(scene);
        return;
    }
    check_refusal(&error);
    vb_scene_destroy(scene);
}

// The file is its own material library, since each of OBJ and MTL passes over the other's lines.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        const char *start;
        vb_reader *read;
    } formats[] = {{"ply", vb_read_ply},   {"solid", vb_read_stl},   {"COLOR", vb_read_stl},
                   {"OFF", vb_read_off},   {"STC", vb_read_off},     {"PK", vb_read_3mf},
                   {"; FBX", vb_read_fbx}, {"Kaydara", vb_read_fbx}, {"", vb_read_obj}};
    vb_bytes file = {data, size};
    if (vb_bytes_start_with(file, "<")) {
        vb_bytes package = make_package(file, "3D/other.model", file);
        load(vb_read_3mf, package);
        vb_bytes_free(&package);
        return 0;
    }
    size_t i = 0;
    while (*formats[i].start && !vb_bytes_start_with(file, formats[i].start))
        i++;
    load(formats[i].read, file);
    return 0;
}
