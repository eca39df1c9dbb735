// The file is a tree of chunks. Each has a kind, a size, some data of its own, and then more chunks.
#include "assimp/3ds.h"

#include "formats/binary.h"
#include "formats/text.h"

enum {
    MAIN = 0x4D4D,
    EDITOR = 0x3D3D,
    OBJECT = 0x4000,
    MESH = 0x4100,
    FACES = 0x4120,
    SMOOTHING = 0x4150,
    LIGHT = 0x4600,
    SPOT = 0x4610,
    CAMERA = 0x4700,
};

enum { HEADER_BYTES = 6, POINT_BYTES = 12, FACE_BYTES = 8 };

static size_t size_of(vb_text bytes) {
    return (size_t)(bytes.end - bytes.at);
}

static vb_text after(vb_text bytes, size_t size) {
    return (vb_text){bytes.at + VB_MIN(size, size_of(bytes)), bytes.end};
}

// Takes chunks up to the next of that kind.
static bool take_chunk(vb_text *list, uint16_t kind, vb_text *content) {
    while (size_of(*list) >= HEADER_BYTES) {
        vb_text chunk = *list;
        *list = after(chunk, VB_MAX(vb_load32(chunk.at + 2, false), HEADER_BYTES));
        *content = (vb_text){chunk.at + HEADER_BYTES, list->at};
        if (vb_load16(chunk.at, false) == kind)
            return true;
    }
    return false;
}

// Empty if there is none.
static vb_text find_chunk(vb_text list, uint16_t kind) {
    vb_text content;
    return take_chunk(&list, kind, &content) ? content : list;
}

static bool is_smooth(vb_text object) {
    vb_text faces = find_chunk(find_chunk(object, MESH), FACES);
    if (size_of(faces) < 2)
        return false;
    vb_text groups = find_chunk(after(faces, 2 + (size_t)FACE_BYTES * vb_load16(faces.at, false)), SMOOTHING);
    while (!vb_is_empty(groups) && !*groups.at)
        groups.at++;
    return !vb_is_empty(groups);
}

// Without memory, it is only lost again.
static void read_object(const vb_3ds_outline *outline, vb_text object) {
    const char *name = object.at;
    size_t length = strnlen(name, size_of(object));
    object = after(object, length + 1);
    if (take_chunk(&(vb_text){object.at, object.end}, MESH, &(vb_text){0})) {
        char number[32];
        (void)snprintf(number, sizeof number, "%zu", json_object_size(outline->names));
        (void)json_object_set_new_nocheck(outline->names, number, json_stringn_nocheck(name, length));
        if (is_smooth(object))
            (void)json_object_set_new_nocheck(outline->smooth, number, json_true());
    }
    vb_text target = after(find_chunk(object, CAMERA), POINT_BYTES);
    if (vb_is_empty(target))
        target = find_chunk(after(find_chunk(object, LIGHT), POINT_BYTES), SPOT);
    if (size_of(target) < POINT_BYTES)
        return;
    double xyz[3];
    vb_load_numbers(target.at, VB_AS_FLOAT32, false, 3, xyz);
    (void)json_object_setn_new_nocheck(outline->targets, name, length, json_pack("[fff]", xyz[0], xyz[1], xyz[2]));
}

vb_3ds_outline vb_3ds_outline_read(vb_bytes file) {
    vb_3ds_outline outline = {json_object(), json_object(), json_object()};
    const char *start = (const char *)file.data;
    vb_text list = find_chunk(find_chunk((vb_text){start, start + file.size}, MAIN), EDITOR);
    for (vb_text object; take_chunk(&list, OBJECT, &object);)
        read_object(&outline, object);
    return outline;
}

void vb_3ds_outline_free(vb_3ds_outline *outline) {
    json_decref(outline->names);
    json_decref(outline->smooth);
    json_decref(outline->targets);
}

vb_vec3 vb_3ds_target(const vb_3ds_outline *outline, const char *name) {
    vb_vec3 target = {0, 0, 0};
    (void)json_unpack(json_object_get(outline->targets, name), "[fff]", &target.x, &target.y, &target.z);
    return target;
}
