// From lists, strips and fans to a list of triangles over just the vertices that they use.
#include "import/json.h"
#include "import/vertices.h"

uint32_t vb_triangle_count(uint64_t mode, uint32_t index_count) {
    if (mode == VB_MODE_TRIANGLES)
        return index_count / 3;
    return index_count < 3 ? 0 : index_count - 2;
}

// Corners are in the order that the glTF specification gives. Without `stored` indices, vertices are taken in order.
static uint32_t *assemble(uint64_t mode, const uint32_t *stored, uint32_t triangle_count, vb_error *error) {
    uint32_t *indices = vb_alloc(triangle_count, sizeof(uint32_t[3]), error);
    for (uint32_t i = 0; indices && i < triangle_count; i++) {
        const uint32_t corners[][3] = {
            {3 * i, 3 * i + 1, 3 * i + 2}, {i, i + 1 + i % 2, i + 2 - i % 2}, {i + 1, i + 2, 0}};
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t position = corners[mode - VB_MODE_TRIANGLES][corner];
            indices[(size_t)i * 3 + corner] = stored ? stored[position] : position;
        }
    }
    return indices;
}

static uint32_t *read_draco_indices(const vb_vertex_source *source, uint32_t *triangle_count) {
    *triangle_count = vb_draco_triangle_count(source->draco);
    uint32_t *indices = vb_alloc(*triangle_count, sizeof(uint32_t[3]), source->gltf->error);
    if (indices)
        vb_draco_copy_indices(source->draco, indices);
    return indices;
}

static uint32_t *read_indices(const vb_vertex_source *source, uint32_t *triangle_count) {
    const vb_gltf *gltf = source->gltf;
    uint64_t mode = vb_json_size(gltf, source->primitive, "mode", VB_MODE_TRIANGLES);
    if (!vb_json_follow(gltf, source->primitive, "indices", gltf->accessors)) {
        *triangle_count = vb_triangle_count(mode, source->stored_count);
        return assemble(mode, NULL, *triangle_count, gltf->error);
    }
    vb_accessor accessor;
    if (!vb_accessor_open(gltf, source->primitive, "indices", 1, 1, &accessor))
        return NULL;
    *triangle_count = vb_triangle_count(mode, accessor.elements.count);
    uint32_t *stored = vb_accessor_indices(gltf, &accessor);
    if (!stored || mode == VB_MODE_TRIANGLES)
        return stored;
    uint32_t *indices = assemble(mode, stored, *triangle_count, gltf->error);
    free(stored);
    return indices;
}

// Which of 64 neighbouring vertices are used, and how many are before them.
typedef struct usage_word {
    uint64_t bits;
    uint32_t rank;
} usage_word;

static uint32_t mark_used(const uint32_t *indices, size_t count, uint32_t first, usage_word *words, size_t word_count) {
    for (size_t i = 0; i < count; i++)
        words[(indices[i] - first) / 64].bits |= UINT64_C(1) << (indices[i] - first) % 64;
    uint32_t used = 0;
    for (size_t i = 0; i < word_count; i++) {
        words[i].rank = used;
        used += (uint32_t)__builtin_popcountll(words[i].bits);
    }
    return used;
}

// Closes the gaps between used vertices, and lists where each came from.
static void renumber(uint32_t *indices, size_t count, uint32_t first, const usage_word *words, uint32_t *list) {
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = indices[i] - first;
        usage_word word = words[offset / 64];
        uint32_t rank = word.rank + (uint32_t)__builtin_popcountll(word.bits & ((UINT64_C(1) << offset % 64) - 1));
        list[rank] = indices[i];
        indices[i] = rank;
    }
}

static bool select_used(vb_vertex_source *source, uint32_t *indices, size_t count) {
    const vb_gltf *gltf = source->gltf;
    uint32_t least = UINT32_MAX, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = VB_MIN(least, indices[i]);
        greatest = VB_MAX(greatest, indices[i]);
    }
    if (greatest >= source->stored_count) {
        const json_t *accessor = vb_json_follow(gltf, source->primitive, "indices", gltf->accessors);
        return vb_gltf_invalid(gltf, accessor ? accessor : source->primitive,
                               "index %u is out of range for %u vertices", greatest, source->stored_count);
    }

    size_t word_count = (greatest - least) / 64 + 1;
    usage_word *words = vb_alloc(word_count, sizeof *words, gltf->error);
    if (!words)
        return false;
    source->used.count = mark_used(indices, count, least, words, word_count);
    if (source->used.count <= greatest) {
        uint32_t *list = vb_alloc(source->used.count, sizeof *list, gltf->error);
        if (list)
            renumber(indices, count, least, words, list);
        source->used.list = list;
    }
    free(words);
    return vb_gltf_ok(gltf);
}

bool vb_read_triangles(vb_vertex_source *source, vb_primitive *primitive) {
    uint32_t *count = &primitive->triangle_count;
    uint32_t *indices = source->draco ? read_draco_indices(source, count) : read_indices(source, count);
    primitive->indices = indices;
    if (!indices || (*count && !select_used(source, indices, (size_t)*count * 3)))
        return false;
    primitive->vertex_count = source->used.count;
    return true;
}
