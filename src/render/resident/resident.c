#include "render/resident/resident.h"

#include <string.h>

VB_SHADER(resident_update_comp);

// Any instance may be mirrored, so a one-sided primitive counts in both of its streams.
static void count_clusters(vb_resident *resident, const vb_scene *scene) {
    memset(resident->stream_clusters, 0, sizeof resident->stream_clusters);
    memset(resident->forward_stream_clusters, 0, sizeof resident->forward_stream_clusters);
    resident->clusters = resident->masked_clusters = resident->transparent_clusters = 0;
    resident->deformed_vertices = resident->quad_vertices = 0;
    for (size_t i = 0; i < scene->primitives.count; i++) {
        vb_resident_primitive primitive = resident->geometry.primitives.items[i];
        uint64_t clusters = (uint64_t)primitive.cluster_count * scene->primitives.items[i].draw_count;
        resident->clusters += clusters;
        resident->masked_clusters += primitive.flags & FLAG_MASKED ? clusters : 0;
        resident->transparent_clusters += primitive.flags & FLAG_TRANSPARENT ? clusters : 0;
        uint64_t vertices = primitive.corner_count * scene->primitives.items[i].draw_count + clusters; // with headers
        if (primitive.flags & (FLAG_POINTS_OR_LINES | FLAG_DEFORMED))
            *(primitive.flags & FLAG_POINTS_OR_LINES ? &resident->quad_vertices : &resident->deformed_vertices) +=
                vertices;
        bool either_way = resident->draws.any_mirrored && !(primitive.flags & FLAG_TWO_SIDED);
        for (int mirrored = 0; mirrored <= either_way; mirrored++) {
            uint32_t stream = STREAM_OF(primitive.flags >> 24, primitive.flags | (mirrored ? FLAG_MIRRORED : 0));
            resident->stream_clusters[stream] += clusters;
            resident->forward_stream_clusters[stream] += primitive.flags & FLAG_FORWARD ? clusters : 0;
        }
    }
}

bool vb_resident_sync(vb_resident *resident, vb_gpu *gpu, const vb_scene *scene, uint32_t geometry_contents,
                      bool keep_previous, vb_error *error) {
    resident->counts_are_stale |= resident->geometry.contents != geometry_contents ||
                                  resident->draws.version < scene->journal.latest[VB_CHANGE_DRAW];
    if (!vb_material_table_sync(&resident->materials, gpu, scene, error) ||
        !vb_geometry_sync(&resident->geometry, gpu, scene, &resident->materials, geometry_contents, error) ||
        !vb_draws_sync(&resident->draws, gpu, scene, keep_previous, error) ||
        !vb_motion_sync(&resident->motion, gpu, scene, &resident->geometry, &resident->draws,
                        resident->data.frame_number % UINT32_MAX + 1, error))
        return false;
    resident->geometry.custom = &resident->materials.custom;
    if (resident->counts_are_stale)
        count_clusters(resident, scene);
    resident->most_clusters = VB_MAX(resident->most_clusters, resident->clusters);
    resident->counts_are_stale = false;
    resident->casters_version = scene->journal.latest[VB_CHANGE_DRAW] + scene->wind_changes;

    uint32_t flags = resident->geometry.all_flags;
    resident->options = (flags & (FLAG_DEFORMED | FLAG_POINTS_OR_LINES) ? OPTION_DEFORM : 0) |
                        (flags & ATTRIBUTE_SOURCE ? OPTION_RIGS : 0) |
                        (flags & FLAG_POINTS_OR_LINES ? OPTION_POINTS_OR_LINES : 0) |
                        (flags & FLAG_SWAYS && scene->has_time ? OPTION_WIND : 0);

    const vb_buffer *arenas = resident->geometry.arenas;
    const vb_motion *motion = &resident->motion;
    resident->data = (SceneData){.primitives = arenas[VB_ARENA_PRIMITIVES].address,
                                 .levels = arenas[VB_ARENA_LEVELS].address,
                                 .node_bounds = arenas[VB_ARENA_NODE_BOUNDS].address,
                                 .cluster_bounds = arenas[VB_ARENA_CLUSTER_BOUNDS].address,
                                 .clusters = arenas[VB_ARENA_CLUSTERS].address,
                                 .vertices = arenas[VB_ARENA_VERTICES].address,
                                 .triangles = arenas[VB_ARENA_TRIANGLES].address,
                                 .attributes = arenas[VB_ARENA_ATTRIBUTES].address,
                                 .source_triangles = arenas[VB_ARENA_SOURCE_TRIANGLES].address,
                                 .materials = resident->materials.record_buffer.address,
                                 .uv_transforms = resident->materials.transform_buffer.address,
                                 .draws = resident->draws.current.address,
                                 .previous_draws = resident->draws.previous.address,
                                 .updates = resident->draws.update_buffer.address,
                                 .rig_words = arenas[VB_ARENA_RIGS].address,
                                 .draw_poses = motion->mirrors[VB_MIRROR_DRAW_POSES].buffer.address,
                                 .poses = motion->mirrors[VB_MIRROR_POSES].buffer.address,
                                 .previous_poses = motion->mirrors[VB_MIRROR_PREVIOUS_POSES].buffer.address,
                                 .sways = motion->mirrors[VB_MIRROR_SWAYS].buffer.address,
                                 .now = motion->now,
                                 .before = motion->before,
                                 .moment_frame = motion->moment_frame,
                                 .draw_count = (uint32_t)scene->draws.count,
                                 .update_count = (uint32_t)resident->draws.updates.count,
                                 .any_mask_texture = resident->geometry.any_mask_texture,
                                 .frame_number = resident->data.frame_number};
    return true;
}

void vb_resident_stage(vb_commands *commands, const vb_resident *resident) {
    const vb_draws *draws = &resident->draws;
    vb_write(commands, &draws->update_buffer, 0, draws->updates.items, draws->updates.count * sizeof(DrawUpdate));
    for (int i = 0; i < VB_MIRROR_COUNT; i++)
        vb_mirror_stage(commands, &resident->motion.mirrors[i]);
}

void vb_resident_update(vb_commands *commands, const vb_resident *resident, const vb_target *target) {
    const uint32_t group_size = DRAWS_PER_GROUP, count = resident->data.update_count;
    vb_pipeline_desc pipeline =
        vb_kernel_pipeline(target, (vb_kernel){&vb_shader_resident_update_comp, resident->draws.previous.size > 0,
                                               .group_size = group_size});
    vb_dispatch(commands, &pipeline, VB_DIVIDE_UP(count, group_size), 1, 1);
    if (count)
        vb_end_pass(commands, "update_draws");
}

void vb_resident_submitted(vb_resident *resident) {
    resident->draws.updates.count = 0;
    for (int i = 0; i < VB_MIRROR_COUNT; i++)
        vb_mirror_submitted(&resident->motion.mirrors[i]);
}

void vb_resident_free(vb_resident *resident) {
    vb_material_table_free(&resident->materials);
    free(resident->geometry.primitives.items);
    free(resident->draws.updates.items);
    free(resident->draws.states.items);
    free(resident->motion.states.items);
    for (int i = 0; i < VB_MIRROR_COUNT; i++)
        vb_mirror_free(&resident->motion.mirrors[i]);
}
