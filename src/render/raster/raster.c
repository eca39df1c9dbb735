// The compute rasteriser. A filter sorts triangles by size; then they take a thread, a subgroup, or a subgroup a tile.
#include "render/raster/raster.h"

VB_SHADER(raster_clear_comp);
VB_SHADER(raster_filter_comp);
VB_SHADER(raster_small_comp);
VB_SHADER(raster_large_comp);
VB_SHADER(raster_tiles_comp);

enum { MAX_TRIANGLES = 1 << 25, MAX_TILES = 1 << 22 };

static size_t sample_bytes(const vb_target *target) {
    return vb_has(target, OPTION_FORWARD) ? 0 : vb_has(target, OPTION_IDS) ? sizeof(uint64_t) : sizeof(float);
}

// Enough for most first frames: a triangle of the smallest size for each pixel, and fewer of each larger one.
static uint64_t first_capacity(const vb_target *target, uint64_t clusters, int size) {
    uint64_t triangles = clusters * CLUSTER_TRIANGLES * target->desc.max_views;
    if (target->desc.list_capacity)
        return triangles ? target->desc.list_capacity : 0;
    return VB_MIN(triangles, 16384 + (target->pixels >> (size ? size + 2 : 0)));
}

bool vb_raster_prepare(vb_raster_stage *raster, vb_gpu *gpu, const vb_target *target, const vb_resident *scene,
                       vb_error *error) {
    RasterData *data = &raster->data;
    size_t lists = vb_has(target, OPTION_COMPUTE_RASTER) && target->pixels ? 1 + scene->geometry.any_masked : 0;
    uint64_t clusters[2] = {scene->clusters - scene->masked_clusters, scene->masked_clusters};
    uint32_t triangles = 0;
    for (size_t i = 0; i < lists * SIZE_CLASSES; i++) {
        uint64_t first = first_capacity(target, clusters[i / SIZE_CLASSES], (int)(i % SIZE_CLASSES));
        data->queues[i] = (TriangleQueue){triangles, vb_capacity_for(data->queues[i].capacity, first, MAX_TRIANGLES)};
        triangles += data->queues[i].capacity;
    }
    size_t samples = target->pixels * target->samples, forced = target->desc.list_capacity;
    data->tile_capacity = vb_capacity_for(data->tile_capacity, forced ? forced : 4096 + samples / 256, MAX_TILES);
    if (!vb_buffer_fit(gpu, &raster->samples, "visibility_buffer", samples * sample_bytes(target), error) ||
        !vb_buffer_fit(gpu, &raster->triangles, "raster_queues", triangles * sizeof(uint32_t), error) ||
        !vb_buffer_fit(gpu, &raster->tiles, "raster_queues", lists * data->tile_capacity * sizeof(TileTriangle), error))
        return false;
    data->samples = raster->samples.address;
    data->triangles = raster->triangles.address;
    data->tiles = raster->tiles.address;
    return true;
}

void vb_raster_review(vb_raster_stage *raster, const Counters *counters) {
    RasterData *data = &raster->data;
    for (int phase = 0; phase < 2; phase++) {
        for (int masked = 0; masked < 2; masked++) {
            data->tile_capacity =
                vb_capacity_for(data->tile_capacity, counters->queues[QUEUE_TILES(phase, masked)].count, MAX_TILES);
            for (int size = 0; size < SIZE_CLASSES; size++) {
                uint32_t *capacity = &data->queues[masked * SIZE_CLASSES + size].capacity;
                *capacity = vb_capacity_for(*capacity, counters->queues[QUEUE_TRIANGLES(phase, masked, size)].count,
                                            MAX_TRIANGLES);
            }
        }
    }
}

void vb_raster_clear(vb_commands *commands, const vb_raster_stage *raster, const vb_target *target, uint32_t half) {
    size_t bytes = (size_t)target->data.view_pixels * target->view_count * target->samples * sample_bytes(target) / 2;
    if (vb_has(target, OPTION_CPU) || bytes == 0) {
        vb_fill(commands, &raster->samples, half * bytes, bytes, 0);
        return;
    }
    uint32_t count = (uint32_t)(bytes / sizeof(uvec4)), range[2] = {half * count, half * count + count};
    vb_pipeline_desc pipeline = vb_kernel_pipeline(target, (vb_kernel){.shader = &vb_shader_raster_clear_comp});
    vb_push_constants(commands, range, sizeof range);
    vb_dispatch(commands, &pipeline, VB_MIN(VB_DIVIDE_UP(count, target->group_size), vb_x("XC", 512)), 1, 1);
}

// Masked triangles go first: their threads wait for textures, and the others fill the gaps.
static void dispatch(vb_commands *commands, const vb_target *target, const vb_geometry *geometry,
                     const vb_shader *shader, uint32_t opaque_queue, uint32_t masked_queue) {
    if (geometry->any_masked)
        vb_dispatch_queue(commands, target, (vb_kernel){shader, 1, .features = geometry->masked_features},
                          masked_queue);
    vb_dispatch_queue(commands, target, (vb_kernel){.shader = shader}, opaque_queue);
}

void vb_raster_compute(vb_commands *commands, const vb_target *target, const vb_geometry *geometry, uint32_t phase) {
    const uint32_t large = SIZE_CLASSES - 1;
    vb_push_constants(commands, &phase, sizeof phase);
    dispatch(commands, target, geometry, &vb_shader_raster_filter_comp, QUEUE_CLUSTERS(phase, 0),
             QUEUE_CLUSTERS(phase, 1));
    vb_end_pass(commands, phase ? "raster_filter_2" : "raster_filter");
    dispatch(commands, target, geometry, &vb_shader_raster_large_comp, QUEUE_TRIANGLES(phase, 0, large),
             QUEUE_TRIANGLES(phase, 1, large));
    if (vb_x("XS", 0))
        vb_end_pass(commands, phase ? "raster_large_2" : "raster_large");
    dispatch(commands, target, geometry, &vb_shader_raster_small_comp, QUEUE_TRIANGLES(phase, 0, 0),
             QUEUE_TRIANGLES(phase, 1, 0));
    vb_end_pass(commands, phase ? "raster_triangles_2" : "raster_triangles");
    dispatch(commands, target, geometry, &vb_shader_raster_tiles_comp, QUEUE_TILES(phase, 0), QUEUE_TILES(phase, 1));
    vb_end_pass(commands, phase ? "raster_tiles_2" : "raster_tiles");
}
