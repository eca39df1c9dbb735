// Cooks new primitives and appends them to the arenas that all primitives share.
#include "render/resident/resident.h"

#include "cook/cook.h"

#include <string.h>

enum { BATCH_BYTES = 256 << 20 };

static const struct {
    const char *name;
    size_t item_size;
} arenas[VB_ARENA_COUNT] = {
    [VB_ARENA_PRIMITIVES] = {"geometry", sizeof(Primitive)},
    [VB_ARENA_LEVELS] = {"geometry", sizeof(LodLevel)},
    [VB_ARENA_NODE_BOUNDS] = {"geometry", sizeof(Bounds)},
    [VB_ARENA_CLUSTER_BOUNDS] = {"geometry", sizeof(Bounds)},
    [VB_ARENA_CLUSTERS] = {"geometry", sizeof(Cluster)},
    [VB_ARENA_VERTICES] = {"geometry", sizeof(ClusterVertex)},
    [VB_ARENA_TRIANGLES] = {"geometry", sizeof(uint32_t)},
    [VB_ARENA_ATTRIBUTES] = {"geometry", sizeof(uint32_t)},
    [VB_ARENA_SOURCE_TRIANGLES] = {"source_triangles", sizeof(uint32_t)},
    [VB_ARENA_INDICES] = {"hardware_indices", 3 * sizeof(uint16_t)},
    [VB_ARENA_RIGS] = {"rigs", sizeof(uint32_t)},
};

// Adds the items that the primitive puts in each arena.
static void add_counts(size_t counts[VB_ARENA_COUNT], const vb_cooked *cooked, uint32_t contents) {
    counts[VB_ARENA_PRIMITIVES] += 1;
    counts[VB_ARENA_LEVELS] += cooked->level_count;
    counts[VB_ARENA_NODE_BOUNDS] += cooked->node_count;
    counts[VB_ARENA_CLUSTER_BOUNDS] += cooked->cluster_count;
    counts[VB_ARENA_CLUSTERS] += cooked->cluster_count;
    counts[VB_ARENA_VERTICES] += cooked->vertex_count;
    counts[VB_ARENA_TRIANGLES] += cooked->triangle_count;
    counts[VB_ARENA_ATTRIBUTES] += (size_t)cooked->attribute_count * cooked->attribute_stride;
    counts[VB_ARENA_SOURCE_TRIANGLES] += contents & VB_GEOMETRY_SOURCE_TRIANGLES ? cooked->triangle_count : 0;
    counts[VB_ARENA_INDICES] += contents & VB_GEOMETRY_INDICES ? cooked->triangle_count : 0;
    counts[VB_ARENA_RIGS] += cooked->rig_word_count;
}

// Once the table is nearly full, its last shader takes every feature and so serves all that come later.
static uint32_t find_shader(vb_geometry *geometry, uint32_t features) {
    for (uint32_t i = 0; i < geometry->shader_count; i++)
        if (geometry->shader_features[i] == features)
            return i;
    uint32_t shader = VB_MIN(geometry->shader_count, MAX_SHADERS - 1);
    geometry->shader_features[shader] = shader == MAX_SHADERS - 1 ? ALL_FEATURES : features;
    geometry->shader_count = shader + 1;
    return shader;
}

// Points and lines have no face, so without normals they are unlit, and without tangents they have no normal map.
static uint32_t usable_features(vb_topology topology, uint32_t attributes) {
    if (topology == VB_TRIANGLES || attributes & ATTRIBUTE_TANGENT)
        return ~0u;
    return ~(FEATURE_NORMAL_MAP | FEATURE_ANISOTROPY |
             (attributes & ATTRIBUTE_NORMAL ? 0 : FEATURE_LIT | LAYER_FEATURES));
}

static uint32_t motion_flags(vb_geometry *geometry, const vb_material *material, vb_topology topology,
                             const vb_cooked *cooked) {
    static const uint32_t by_topology[] = {[VB_TRIANGLES] = 0, [VB_LINES] = FLAG_LINES, [VB_POINTS] = FLAG_POINTS};
    uint32_t flags = by_topology[topology] | (material->sway > 0 ? FLAG_SWAYS : 0) |
                     (cooked->attribute_mask & ATTRIBUTE_SOURCE ? ATTRIBUTE_SOURCE | FLAG_DEFORMED : 0) |
                     (material->offset_shader != VB_NONE ? FLAG_DEFORMED : 0);
    if (flags & FLAGS_CACHED) {
        uint32_t stride = cooked->attribute_stride - (flags & ATTRIBUTE_SOURCE ? 1 : 0);
        geometry->deformed_stride = VB_MAX(geometry->deformed_stride, stride);
        geometry->any_deformed_mask |= vb_material_is_masked(material);
    }
    geometry->all_flags |= flags;
    return flags;
}

static uint32_t flags_of(vb_geometry *geometry, const vb_material *material, vb_topology topology,
                         const Material *record, const vb_cooked *cooked) {
    uint32_t features = record->features | (cooked->attribute_mask & ATTRIBUTE_COLOR ? FEATURE_VERTEX_COLOR : 0);
    features &= usable_features(topology, cooked->attribute_mask);
    uint32_t alpha_texture = record->textures[TEXTURE_BASE_COLOR] & TEXTURE_BINDING_MASK;
    uint32_t route = (material->alpha_mode == VB_ALPHA_BLEND ? FLAG_BLENDED : 0) |
                     (material->transmission > 0 && !material->unlit ? FLAG_TRANSMISSIVE : 0) |
                     (material->forward ? FLAG_FORWARD : 0);
    bool masked = vb_material_is_masked(material); // a blended one is, in shadow maps
    geometry->all_flags |= route;
    geometry->transparent_features |= route & FLAG_TRANSPARENT ? features : 0;
    geometry->all_features |= features;
    if (masked) {
        geometry->masked_features |= features & (alpha_texture ? MASK_FEATURES : FEATURE_VERTEX_COLOR);
        geometry->any_mask_texture = VB_MAX(geometry->any_mask_texture, alpha_texture);
    }
    geometry->any_masked |= masked;
    return cooked->attribute_mask | cooked->attribute_stride << 8 | route |
           motion_flags(geometry, material, topology, cooked) | (masked ? FLAG_MASKED : 0) |
           (vb_material_is_two_sided(material) ? FLAG_TWO_SIDED : 0) | find_shader(geometry, features) << 24;
}

typedef struct {
    const vb_geometry *geometry;
    const vb_scene *scene;
    const vb_cooked *cooked;
    size_t count;
    size_t items[VB_ARENA_COUNT];
} upload_batch;

static void write_indices(uint16_t *indices, const vb_cooked *cooked, bool tell_apart) {
    for (uint32_t c = 0; c < cooked->cluster_count; c++) {
        const Cluster *cluster = &cooked->clusters[c];
        for (uint32_t t = 0; t < (cluster->counts >> 8 & 0xFF); t++) {
            size_t at = (size_t)cluster->first_triangle + t;
            uint32_t corners = cooked->triangles[at];
            indices[3 * at] = (uint16_t)(tell_apart ? CLUSTER_VERTICES + t : corners & 0xFF);
            indices[3 * at + 1] = corners >> 8 & 0xFF;
            indices[3 * at + 2] = corners >> 16 & 0xFF;
        }
    }
}

// `first` is the primitive's first item in each arena, and `out` is where that is staged.
static void write_primitive(const upload_batch *batch, const vb_cooked *cooked, const size_t *first, void *const *out) {
    size_t index = first[VB_ARENA_PRIMITIVES], counts[VB_ARENA_COUNT] = {0};
    add_counts(counts, cooked, batch->geometry->contents);
    Primitive primitive = {.bounds = cooked->whole,
                           .first_cluster = (uint32_t)first[VB_ARENA_CLUSTERS],
                           .first_node = (uint32_t)first[VB_ARENA_NODE_BOUNDS],
                           .first_level = (uint32_t)first[VB_ARENA_LEVELS],
                           .level_count = cooked->cluster_count ? cooked->level_count : 0,
                           .source_clusters = cooked->levels[0].end_cluster,
                           .first_attribute = (uint32_t)first[VB_ARENA_ATTRIBUTES],
                           .material = batch->scene->primitives.items[index].data.material,
                           .flags = batch->geometry->primitives.items[index].flags};
    const void *sources[VB_ARENA_COUNT] = {[VB_ARENA_PRIMITIVES] = &primitive,
                                           [VB_ARENA_LEVELS] = cooked->levels,
                                           [VB_ARENA_NODE_BOUNDS] = cooked->node_bounds,
                                           [VB_ARENA_CLUSTER_BOUNDS] = cooked->cluster_bounds,
                                           [VB_ARENA_CLUSTERS] = cooked->clusters,
                                           [VB_ARENA_VERTICES] = cooked->vertices,
                                           [VB_ARENA_TRIANGLES] = cooked->triangles,
                                           [VB_ARENA_ATTRIBUTES] = cooked->attributes,
                                           [VB_ARENA_SOURCE_TRIANGLES] = cooked->source_triangles,
                                           [VB_ARENA_RIGS] = cooked->rig_words};
    for (vb_arena arena = 0; arena < VB_ARENA_COUNT; arena++)
        if (sources[arena] && counts[arena])
            memcpy(out[arena], sources[arena], counts[arena] * arenas[arena].item_size);

    Cluster *clusters = out[VB_ARENA_CLUSTERS];
    for (size_t i = 0; i < counts[VB_ARENA_CLUSTERS]; i++) {
        clusters[i].first_vertex += (uint32_t)first[VB_ARENA_VERTICES];
        clusters[i].first_triangle += (uint32_t)first[VB_ARENA_TRIANGLES];
    }
    if (counts[VB_ARENA_INDICES])
        write_indices(out[VB_ARENA_INDICES], cooked, batch->geometry->contents & VB_GEOMETRY_TRIANGLE_INDICES);
}

static void record_batch(vb_commands *commands, const void *context) {
    const upload_batch *batch = context;
    const vb_geometry *geometry = batch->geometry;
    char *staged[VB_ARENA_COUNT];
    for (vb_arena arena = 0; arena < VB_ARENA_COUNT; arena++)
        staged[arena] = vb_stage(commands, &geometry->arenas[arena], geometry->used[arena] * arenas[arena].item_size,
                                 batch->items[arena] * arenas[arena].item_size);
    size_t written[VB_ARENA_COUNT] = {0};
    for (size_t i = 0; commands->handle && i < batch->count; i++) {
        size_t first[VB_ARENA_COUNT];
        void *out[VB_ARENA_COUNT];
        for (vb_arena arena = 0; arena < VB_ARENA_COUNT; arena++) {
            first[arena] = geometry->used[arena] + written[arena];
            out[arena] = staged[arena] ? staged[arena] + written[arena] * arenas[arena].item_size : NULL;
        }
        write_primitive(batch, &batch->cooked[i], first, out);
        add_counts(written, &batch->cooked[i], geometry->contents);
    }
}

static bool upload(vb_geometry *geometry, vb_gpu *gpu, const vb_scene *scene, const vb_cooked *cooked, size_t count,
                   vb_error *error) {
    size_t totals[VB_ARENA_COUNT];
    memcpy(totals, geometry->used, sizeof totals);
    for (size_t i = 0; i < count; i++)
        add_counts(totals, &cooked[i], geometry->contents);
    for (vb_arena arena = 0; arena < VB_ARENA_COUNT; arena++)
        if (!vb_buffer_grow(gpu, &geometry->arenas[arena], arenas[arena].name, totals[arena] * arenas[arena].item_size,
                            error))
            return false;

    for (size_t done = 0; done < count;) {
        upload_batch batch = {.geometry = geometry, .scene = scene, .cooked = &cooked[done]};
        for (; done < count && batch.items[VB_ARENA_VERTICES] * sizeof(ClusterVertex) < BATCH_BYTES; batch.count++)
            add_counts(batch.items, &cooked[done++], geometry->contents);
        if (!vb_gpu_run(gpu, record_batch, &batch, error))
            return false;
        for (vb_arena arena = 0; arena < VB_ARENA_COUNT; arena++)
            geometry->used[arena] += batch.items[arena];
    }
    return true;
}

// An error measured at rest says nothing of a surface that a shader moves.
static bool may_simplify(const vb_scene *scene, const vb_cook_input *input) {
    return scene->materials.items[input->primitive->material].offset_shader == VB_NONE;
}

static bool cook(const vb_device *device, const vb_scene *scene, size_t first, bool lod, vb_cooked *cooked,
                 vb_error *error) {
    size_t count = scene->primitives.count - first;
    vb_cook_input *inputs = vb_alloc(count, sizeof *inputs, error);
    if (!inputs)
        return false;
    for (size_t i = 0; i < count; i++) {
        const vb_primitive *primitive = &scene->primitives.items[first + i].data;
        inputs[i] = (vb_cook_input){primitive, vb_material_tangent_set(&scene->materials.items[primitive->material])};
    }
    vb_cook_options options = {.cache_folder = device->cache_folder, .callbacks = device->callbacks};
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        options.lod = lod && may_simplify(scene, &inputs[start]);
        while (end < count && options.lod == (lod && may_simplify(scene, &inputs[end])))
            end++;
        ok = vb_cook(&inputs[start], end - start, &options, &cooked[start], error);
        for (size_t i = 0; !ok && i < start; i++)
            vb_cooked_free(&cooked[i]);
    }
    free(inputs);
    return ok;
}

bool vb_geometry_sync(vb_geometry *geometry, vb_gpu *gpu, const vb_scene *scene, const vb_material_table *materials,
                      uint32_t contents, vb_error *error) {
    if (geometry->contents != contents) {
        for (vb_arena arena = 0; arena < VB_ARENA_COUNT; arena++)
            vb_buffer_release(gpu, &geometry->arenas[arena]);
        *geometry = (vb_geometry){.contents = contents, .primitives = geometry->primitives};
    }
    size_t first = geometry->primitives.count = geometry->used[VB_ARENA_PRIMITIVES];
    size_t count = scene->primitives.count - first;
    if (count == 0)
        return true;

    vb_cooked *cooked = vb_alloc(count, sizeof *cooked, error);
    bool ok = cooked && vb_reserve(&geometry->primitives, count, error) &&
              cook(gpu->device, scene, first, contents & VB_GEOMETRY_LOD, cooked, error);
    if (ok) {
        for (size_t i = 0, rig_words = geometry->used[VB_ARENA_RIGS]; i < count;
             rig_words += cooked[i++].rig_word_count) {
            const vb_primitive *source = &scene->primitives.items[first + i].data;
            vb_resident_primitive *primitive = &geometry->primitives.items[geometry->primitives.count++];
            *primitive = (vb_resident_primitive){
                flags_of(geometry, &scene->materials.items[source->material], source->topology,
                         &materials->records.items[source->material], &cooked[i]),
                cooked[i].cluster_count,
                source->topology == VB_TRIANGLES ? cooked[i].vertex_count
                                                 : (uint64_t)source->triangle_count * QUAD_CORNERS,
                cooked[i].rig};
            primitive->rig.first_word = (uint32_t)rig_words;
        }
        ok = upload(geometry, gpu, scene, cooked, count, error);
        for (size_t i = 0; i < count; i++)
            vb_cooked_free(&cooked[i]);
    }
    free(cooked);
    return ok;
}
