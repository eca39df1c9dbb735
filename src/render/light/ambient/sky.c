// The sky's maps see the whole scene from all around. They depend on nothing but the scene, and are drawn when it
// changes.
#include "render/light/ambient/ambient.h"

enum { MAX_MAPS = 2 * AMBIENT_RAYS, MIN_MAPS = 32 };

// The most that all the maps together may have to draw.
static const uint64_t triangle_budget = (uint64_t)1 << 26;

// The built-in daylight is there to show any scene well, so it reaches indoors too. A scene's own map does not.
static const float daylight_fill = 0.3f;

static uint32_t map_count_for(uint64_t triangles) {
    uint32_t count = MAX_MAPS;
    while (count >= MIN_MAPS && count * triangles > triangle_budget)
        count /= 2;
    return count >= MIN_MAPS ? count : 0;
}

// One of `count` lines that are spread evenly, on a Fibonacci spiral over the upper hemisphere.
static vb_vec3 line_of(uint32_t index, uint32_t count) {
    double y = 1 - (index + 0.5) / count, radius = sqrt(1 - y * y), angle = index * VB_PI * (3 - sqrt(5));
    return (vb_vec3){radius * cos(angle), y, radius * sin(angle)};
}

static uint32_t nearest_line(vb_vec3 direction, uint32_t count) {
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < count; i++)
        if (fabs(vb_dot(direction, line_of(i, count))) > fabs(vb_dot(direction, line_of(nearest, count))))
            nearest = i;
    return nearest;
}

// Each texel has one ray from each band of latitude, a quarter of a turn apart, and its neighbours have others far from
// those.
static void record_rays(vb_commands *commands, const void *context) {
    enum { BAND = PATTERN_SIDE * PATTERN_SIDE };
    const uint8_t bayer[BAND] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    const vb_ambient *ambient = context;
    AmbientRay *rays = vb_stage(commands, &ambient->rays, 0, ambient->rays.size);
    for (uint32_t i = 0; rays && i < AMBIENT_RAYS; i++) {
        uint32_t band = i % TEXEL_RAYS;
        vb_vec3 direction = line_of(band * BAND + (bayer[i / TEXEL_RAYS] + 3 * band) % BAND, AMBIENT_RAYS);
        vb_store3(rays[i].direction, direction);
        rays[i].map = 2 * nearest_line(direction, ambient->data.maps.capacity / 2);
    }
}

static bool fit_rays(vb_ambient *ambient, const vb_light_context *context, vb_error *error) {
    size_t size = context->ambient_occlusion ? sizeof(AmbientRay[AMBIENT_RAYS]) : 0;
    if (ambient->rays.size == size && ambient->rays_map_count == ambient->data.maps.capacity)
        return true;
    ambient->rays_map_count = VB_NONE;
    if (!vb_buffer_fit(context->gpu, &ambient->rays, "ambient_occlusion", size, error) ||
        (size > 0 && !vb_gpu_run(context->gpu, record_rays, ambient, error)))
        return false;
    ambient->rays_map_count = ambient->data.maps.capacity;
    ambient->data.rays = ambient->rays.address;
    return true;
}

bool vb_sky_prepare(vb_ambient *ambient, vb_maps *maps, const vb_light_context *context, vb_error *error) {
    vb_box bounds = context->scene->bounds;
    vb_maps_desc desc = {.name = "sky_maps",
                         .count_name = "triangles_sky_maps",
                         .version = context->geometry_version,
                         .ignores_wind = true,
                         .side = VB_MAX(VB_ROUND_UP(context->map_side / 5, MAP_SIDE_STEP), 64),
                         .capacity = context->ambient_occlusion ? map_count_for(context->triangles) : 0};
    if (!vb_maps_prepare(maps, context, desc, error))
        return false;
    ambient->data.maps = maps->data;
    ambient->data.fill = context->built_in_environment ? daylight_fill : 0;
    ambient->data.map_texel =
        desc.capacity > 0 ? (float)(vb_length(vb_sub(bounds.upper, bounds.lower)) / desc.side) : INFINITY;
    if (vb_maps_are_stale(maps)) {
        vb_camera_frame views[MAX_MAPS];
        for (uint32_t i = 0; i < desc.capacity; i++)
            views[i] = vb_view_of_box(bounds, vb_scale(line_of(i / 2, desc.capacity / 2), i % 2 ? -1 : 1), desc.side);
        vb_maps_aim(maps, views, desc.capacity);
    }
    return fit_rays(ambient, context, error);
}
