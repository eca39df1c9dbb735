// The compute rasteriser. Filters sort triangles by size; then each takes a thread, a subgroup, or the tiles that it
// touches.
#include "render/raster/raster.h"

VB_SHADER(raster_clear_comp);
VB_SHADER(raster_filter_compact_comp);
VB_SHADER(raster_filter_wide_comp);
VB_SHADER(raster_small_comp);
VB_SHADER(raster_large_comp);
VB_SHADER(raster_tiles_comp);

enum { MAX_TRIANGLES = 1 << 25, MAX_HUGE = 1 << 24 };

static size_t sample_bytes(const vb_target *target) {
    return vb_has(target, OPTION_FORWARD) ? 0 : vb_has(target, OPTION_IDS) ? sizeof(uint64_t) : sizeof(float);
}

// Enough for most first frames: a triangle of the smallest size for each pixel, and fewer of each larger one.
static uint64_t first_capacity(const vb_target *target, uint64_t clusters, int size) {
    uint64_t triangles = clusters * CLUSTER_TRIANGLES * target->desc.max_views;
    if (target->desc.list_capacity)
        return triangles ? target->desc.list_capacity : 0;
    // A CPU pays only for the memory that it touches, and a depth map has back faces too.
    bool roomy = vb_has(target, OPTION_CPU) || vb_has(target, OPTION_NO_FACE_CULLING);
    uint64_t guess = roomy ? (4 * target->pixels + (1 << 22)) >> size : target->pixels >> (size ? size + 2 : 0);
    return VB_MIN(triangles, 16384 + guess);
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
    uint32_t forced = target->desc.list_capacity;
    data->huge_capacity =
        vb_capacity_for(data->huge_capacity, forced ? forced : 1024 + target->data.view_pixels / 64, MAX_HUGE);
    size_t huge_lists = lists * target->desc.max_views, huge = huge_lists * data->huge_capacity;
    const char *name = "raster_queues";
    if (!vb_buffer_fit(gpu, &raster->samples, "visibility_buffer",
                       target->pixels * target->samples * sample_bytes(target), error) ||
        !vb_buffer_fit(gpu, &raster->triangles, name, triangles * sizeof(uint32_t), error) ||
        !vb_buffer_fit(gpu, &raster->huge, name, huge * sizeof(HugeTriangle), error) ||
        !vb_buffer_fit(gpu, &raster->huge_boxes, name, huge * sizeof(uvec2), error) ||
        !vb_buffer_fit(gpu, &raster->huge_counts, name, huge_lists * sizeof(uint32_t[2]), error))
        return false;
    data->samples = raster->samples.address;
    data->triangles = raster->triangles.address;
    data->huge = raster->huge.address;
    data->huge_boxes = raster->huge_boxes.address;
    data->huge_counts = raster->huge_counts.address;
    data->list_count = (uint32_t)lists;
    return true;
}

bool vb_raster_review(vb_raster_stage *raster, const Counters *counters, bool *filled, vb_error *error) {
    RasterData *data = &raster->data;
    // These queues lose nothing when they fill, but the frame is slower.
    for (int phase = 0; phase < 2; phase++) {
        for (int i = 0; i < 2 * SIZE_CLASSES; i++) {
            uint32_t count = counters->queues[QUEUE_TRIANGLES(phase, i / SIZE_CLASSES, i % SIZE_CLASSES)].count;
            data->queues[i].capacity = vb_capacity_for(data->queues[i].capacity, count, MAX_TRIANGLES);
        }
    }
    uint32_t huge = counters->longest_full_huge_list;
    if (huge > MAX_HUGE)
        return vb_fail(error, VB_ERROR_LIMIT, "a view holds more than the limit of %d huge triangles", MAX_HUGE);
    *filled |= huge != 0;
    data->huge_capacity = vb_capacity_for(data->huge_capacity, huge, MAX_HUGE);
    return true;
}

// With four samples the buffer is too large to clear in the time that culling takes, so the tiles write all of it.
static bool tiles_clear(const vb_target *target) {
    return vb_has(target, OPTION_COMPUTE_RASTER) && vb_has(target, OPTION_MSAA);
}

void vb_raster_clear(vb_commands *commands, const vb_raster_stage *raster, const vb_target *target, uint32_t half) {
    size_t bytes = (size_t)target->data.view_pixels * target->view_count * target->samples * sample_bytes(target) / 2;
    if (tiles_clear(target) || bytes == 0)
        return;
    if (vb_has(target, OPTION_CPU)) {
        vb_fill(commands, &raster->samples, half * bytes, bytes, 0);
        return;
    }
    uint32_t count = (uint32_t)(bytes / sizeof(uvec4)), range[2] = {half * count, half * count + count};
    vb_pipeline_desc pipeline = vb_kernel_pipeline(target, (vb_kernel){.shader = &vb_shader_raster_clear_comp});
    vb_push_constants(commands, range, sizeof range);
    vb_dispatch(commands, &pipeline, VB_MIN(VB_DIVIDE_UP(count, target->group_size), target->data.group_limit / 4), 1,
                1);
}

static vb_kernel kernel_for(const vb_shader *shader, const vb_geometry *geometry, bool masked) {
    return (vb_kernel){shader, .variant = masked, .features = masked ? geometry->masked_features : 0};
}

static void dispatch_tiles(vb_commands *commands, const vb_target *target, vb_kernel kernel) {
    vb_pipeline_desc pipeline = vb_kernel_pipeline(target, kernel);
    vb_dispatch(commands, &pipeline, VB_DIVIDE_UP(target->desc.width, TILE_WIDTH * target->data.group_subgroups),
                VB_DIVIDE_UP(target->desc.height, TILE_HEIGHT), target->view_count);
}

void vb_raster_compute(vb_commands *commands, const vb_target *target, const vb_geometry *geometry, uint32_t phase) {
    vb_push_constants(commands, &phase, sizeof phase);
    for (int masked = geometry->any_masked; masked >= 0; masked--) {
        // The filters never test a mask, so they need no features.
        vb_dispatch_queue(commands, target, (vb_kernel){&vb_shader_raster_filter_wide_comp, .variant = masked},
                          QUEUE_WIDE(phase, masked));
        vb_dispatch_queue(commands, target, (vb_kernel){&vb_shader_raster_filter_compact_comp, .variant = masked},
                          QUEUE_COMPACT(phase, masked));
    }
    vb_end_pass(commands, phase ? "raster_filter_2" : "raster_filter");

    bool clearing = phase == 0 && tiles_clear(target);
    if (clearing) {
        dispatch_tiles(commands, target, (vb_kernel){&vb_shader_raster_tiles_comp, .variant = TILES_CLEAR});
        vb_end_pass(commands, "raster_tiles");
    }

    // Masked triangles go first: their threads wait for textures, and the others fill the gaps.
    for (int masked = geometry->any_masked; masked >= 0; masked--) {
        if (masked || !clearing)
            dispatch_tiles(commands, target, kernel_for(&vb_shader_raster_tiles_comp, geometry, masked));
        vb_dispatch_queue(commands, target, kernel_for(&vb_shader_raster_large_comp, geometry, masked),
                          QUEUE_TRIANGLES(phase, masked, SIZE_CLASSES - 1));
        vb_dispatch_queue(commands, target, kernel_for(&vb_shader_raster_small_comp, geometry, masked),
                          QUEUE_TRIANGLES(phase, masked, 0));
    }
    vb_end_pass(commands, phase ? "raster_triangles_2" : "raster_triangles");
}
