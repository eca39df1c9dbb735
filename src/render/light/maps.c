#include "render/light/maps.h"

_Static_assert(MAP_SIDE_STEP % TILE_WIDTH == 0 && MAP_SIDE_STEP % TILE_HEIGHT == 0, "maps would be padded");

// The lists that drew them take more memory than the maps do, and are let go once the scene has been still this long.
enum { IDLE_FRAMES = 32 };

bool vb_maps_prepare(vb_maps *maps, const vb_light_context *context, vb_maps_desc desc, vb_error *error) {
    uint32_t inherited = context->camera->desc.options & (OPTION_CPU | OPTION_LOD);
    uint32_t options = inherited | OPTION_COMPUTE_RASTER | OPTION_NO_FACE_CULLING | desc.culling;
    vb_target_desc target = {.width = desc.side,
                             .height = desc.side,
                             .max_views = desc.capacity,
                             .options = options,
                             .ignores_wind = desc.ignores_wind,
                             .lod_error = options & OPTION_LOD ? 1 : 0,
                             .list_capacity = context->camera->desc.list_capacity};
    if (desc.capacity == 0)
        target = (vb_target_desc){0};
    if (!vb_target_matches(&maps->visibility.target, &target))
        maps->drawn_version = 0;
    maps->desc = desc;
    maps->idle_frames = desc.capacity == 0 || vb_maps_are_stale(maps) ? 0 : VB_MIN(maps->idle_frames + 1, IDLE_FRAMES);
    if (maps->idle_frames == IDLE_FRAMES) {
        vb_visibility_release_lists(&maps->visibility, context->gpu);
        return true;
    }
    if (!vb_visibility_prepare(&maps->visibility, context->gpu, &target, context->resident, error))
        return vb_fail_in(error, "%s", desc.name);
    maps->data = (DepthMaps){.depths = maps->visibility.raster.samples.address,
                             .views = maps->visibility.target.data.views,
                             .side = target.width,
                             .capacity = desc.capacity};
    return true;
}

bool vb_maps_are_stale(const vb_maps *maps) {
    return maps->desc.capacity > 0 &&
           (maps->desc.version == VB_EVERY_FRAME || maps->drawn_version != maps->desc.version);
}

void vb_maps_aim(vb_maps *maps, const vb_camera_frame *views, uint32_t count) {
    vb_target_aim(&maps->visibility.target, views, count, INFINITY);
}

void vb_maps_begin(vb_commands *commands, const vb_maps *maps, uint32_t block, const Frame *others) {
    if (vb_maps_are_stale(maps))
        vb_visibility_begin(commands, &maps->visibility, block, others);
}

void vb_maps_record(vb_commands *commands, const vb_maps *maps, const vb_geometry *geometry, uint32_t block,
                    uint32_t camera_block) {
    if (!vb_maps_are_stale(maps))
        return;
    commands->pass_name = maps->desc.name;
    vb_use_uniforms(commands, block);
    vb_visibility_record(commands, &maps->visibility, geometry);
    vb_use_uniforms(commands, camera_block);
    commands->pass_name = NULL;
}

uint64_t vb_maps_read_back(vb_commands *commands, const vb_maps *maps, const vb_buffer *report, size_t offset) {
    if (!vb_maps_are_stale(maps))
        return 0;
    vb_copy_buffer(commands, report, offset, &maps->visibility.target.counters, sizeof(Counters));
    return maps->desc.version;
}

bool vb_maps_review(vb_maps *maps, uint64_t version, const Counters *counters, vb_stats *stats, vb_error *error) {
    if (maps->desc.capacity == 0 || version == 0)
        return true;
    bool incomplete = false;
    if (!vb_visibility_review(&maps->visibility, counters, &incomplete, error))
        return vb_fail_in(error, "%s", maps->desc.name);
    maps->drawn_version = incomplete ? 0 : version;
    stats->incomplete |= incomplete;
    vb_stat_add(&stats->counts, maps->desc.count_name,
                (double)counters->drawn_triangles[0] + counters->drawn_triangles[1]);
    return true;
}

void vb_maps_free(vb_maps *maps) {
    vb_visibility_free(&maps->visibility);
}

// ---- Views

double vb_box_reach(vb_box box, vb_vec3 axis) {
    return vb_dot(vb_sub(box.upper, box.lower), (vb_vec3){fabs(axis.x), fabs(axis.y), fabs(axis.z)}) / 2;
}

void vb_face_view(vb_camera_frame *view, vb_vec3 back, vb_vec3 roughly_up) {
    view->back = back;
    view->right = vb_normalize(vb_cross(roughly_up, back));
    view->up = vb_cross(back, view->right);
}

vb_camera_frame vb_view_of_box(vb_box box, vb_vec3 back, uint32_t side) {
    const vb_vec3 axes[] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    const double border = 3; // texels
    double depth = vb_box_reach(box, back) + vb_length(vb_sub(box.upper, box.lower)) / 8;
    vb_camera_frame best = {.ortho_height = INFINITY};
    for (size_t i = 0; i < VB_COUNT_OF(axes); i++) {
        if (fabs(vb_dot(axes[i], back)) > 0.99)
            continue;
        vb_camera_frame view = {.eye = vb_box_center(box), .near_plane = -depth, .far_plane = depth};
        vb_face_view(&view, back, axes[i]);
        double reach = fmax(fmax(vb_box_reach(box, view.right), vb_box_reach(box, view.up)), depth / side);
        view.ortho_height = 2 * reach * side / (side - 2 * border);
        // By a margin, so that rounding does not choose between equals.
        if (view.ortho_height < 0.999 * best.ortho_height)
            best = view;
    }
    return best;
}
