// The compute rasteriser: three passes, for triangles that take a thread, a subgroup, and a subgroup a tile.
#include "render/raster/raster.h"

VB_SHADER(raster_clusters_comp);
VB_SHADER(raster_large_comp);
VB_SHADER(raster_tiles_comp);

enum { MAX_LARGE = 1 << 26, MAX_TILES = 1 << 22 };

static size_t sample_bytes(const vb_target *target) {
    return vb_has(target, OPTION_FORWARD) ? 0 : vb_has(target, OPTION_IDS) ? sizeof(uint64_t) : sizeof(float);
}

bool vb_raster_prepare(vb_raster_stage *raster, vb_gpu *gpu, const vb_target *target, const vb_geometry *geometry,
                       vb_error *error) {
    // A triangle is large if it has some dozens of samples, and a tile has thousands. These allow for overdraw.
    size_t samples = target->pixels * target->samples, forced = target->desc.list_capacity;
    size_t large = vb_capacity_for(raster->data.large_capacity, forced ? forced : 65536 + samples / 32, MAX_LARGE);
    size_t tiles = vb_capacity_for(raster->data.tile_capacity, forced ? forced : 4096 + samples / 512, MAX_TILES);
    size_t lists = vb_has(target, OPTION_COMPUTE_RASTER) ? 1 + geometry->any_masked : 0;
    if (!vb_buffer_fit(gpu, &raster->samples, "visibility_buffer", samples * sample_bytes(target), error) ||
        !vb_buffer_fit(gpu, &raster->large, "raster_queues", lists * large * sizeof(uint32_t), error) ||
        !vb_buffer_fit(gpu, &raster->tiles, "raster_queues", lists * tiles * sizeof(TileTriangle), error))
        return false;
    raster->data = (RasterData){.samples = raster->samples.address,
                                .large = raster->large.address,
                                .tiles = raster->tiles.address,
                                .large_capacity = (uint32_t)large,
                                .tile_capacity = (uint32_t)tiles};
    return true;
}

void vb_raster_review(vb_raster_stage *raster, const Counters *counters) {
    RasterData *data = &raster->data;
    for (int phase = 0; phase < 2; phase++) {
        for (int masked = 0; masked < 2; masked++) {
            data->large_capacity =
                vb_capacity_for(data->large_capacity, counters->queues[QUEUE_LARGE(phase, masked)].count, MAX_LARGE);
            data->tile_capacity =
                vb_capacity_for(data->tile_capacity, counters->queues[QUEUE_TILES(phase, masked)].count, MAX_TILES);
        }
    }
}

void vb_raster_clear(vb_commands *commands, const vb_raster_stage *raster, const vb_target *target) {
    size_t samples = (size_t)target->data.view_pixels * target->view_count * target->samples;
    vb_fill(commands, &raster->samples, 0, samples * sample_bytes(target), 0);
}

void vb_raster_compute(vb_commands *commands, const vb_target *target, const vb_geometry *geometry, uint32_t phase) {
    const struct {
        const vb_shader *shader;
        uint32_t queue;
        const char *names[2];
    } passes[] = {
        {&vb_shader_raster_clusters_comp, QUEUE_CLUSTERS(phase, 0), {"raster_clusters", "raster_clusters_2"}},
        {&vb_shader_raster_large_comp, QUEUE_LARGE(phase, 0), {"raster_large", "raster_large_2"}},
        {&vb_shader_raster_tiles_comp, QUEUE_TILES(phase, 0), {"raster_tiles", "raster_tiles_2"}},
    };
    vb_push_constants(commands, &phase, sizeof phase);
    for (size_t i = 0; i < VB_COUNT_OF(passes); i++) {
        for (uint32_t masked = 0; masked <= geometry->any_masked; masked++) {
            vb_kernel kernel = {passes[i].shader, .variant = masked,
                                .features = masked ? geometry->masked_features : 0};
            vb_dispatch_queue(commands, target, kernel, passes[i].queue + masked);
        }
        vb_end_pass(commands, passes[i].names[phase]);
    }
}
