// glTF and GLB files.
#include "fuzz/fuzz.h"

#include "import/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vb_error error;
    vb_load_options options = {.variant = memmem(data, size, "\"v\"", 3) ? "v" : NULL};
    vb_scene *scene = vb_import_file(write_input("scene.glb", data, size), &options, &error);
    if (scene)
        exercise_scene(scene);
    else
        check_refusal(&error);
    return 0;
}

typedef struct glb_header {
    uint32_t magic, version, size, json_size, json_type;
} glb_header;

// Mostly changes the content of one chunk, and keeps the container's lengths true.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    enum { CHUNK_HEADER_BYTES = 8 };
    glb_header header = {0};
    memcpy(&header, data, size < sizeof header ? 0 : sizeof header);
    if (seed % 16 == 0 || !header.json_size || sizeof header + header.json_size + CHUNK_HEADER_BYTES >= size)
        return LLVMFuzzerMutate(data, size, room);

    uint8_t *json = data + sizeof header, *rest = json + header.json_size;
    size_t rest_size = (size_t)(data + size - rest), json_room = room - sizeof header - rest_size;
    if (seed % 16 < 5) {
        LLVMFuzzerMutate(rest + CHUNK_HEADER_BYTES, rest_size - CHUNK_HEADER_BYTES, rest_size - CHUNK_HEADER_BYTES);
        return size;
    }
    memmove(json + json_room, rest, rest_size);
    size_t json_size = seed % 16 < 7 ? 0 : mutate_json(json, header.json_size, json_room, seed);
    header.json_size = (uint32_t)(json_size ? json_size : LLVMFuzzerMutate(json, header.json_size, json_room));
    memmove(json + header.json_size, json + json_room, rest_size);
    header.size = (uint32_t)(sizeof header + header.json_size + rest_size);
    memcpy(data, &header, sizeof header);
    return header.size;
}
