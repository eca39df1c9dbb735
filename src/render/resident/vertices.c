// The vertices of updated meshes. They go to the device as the scene has them, and take the place of the cooked ones
// when the mesh is deformed.
#include "render/resident/resident.h"

VB_SHADER(resident_refit_comp);

enum { POSITIONS, OTHER_POSITIONS, NORMALS, COLORS, ARRAYS };

// Where that array starts; or, with ARRAYS, where the last ends.
static size_t offset_of(const vb_updated *updated, const vb_scene *scene, int array) {
    static const struct {
        uint32_t bit, floats;
    } arrays[ARRAYS] = {
        {VB_UPDATED_POSITIONS, 3}, {VB_UPDATED_POSITIONS, 3}, {VB_UPDATED_NORMALS, 3}, {VB_UPDATED_COLORS, 4}};
    size_t floats = 0;
    for (int i = 0; i < array; i++)
        floats += updated->arrays & arrays[i].bit ? arrays[i].floats : 0;
    return floats * sizeof(float) * scene->primitives.items[updated->primitive].data.vertex_count;
}

static void forget(vb_updated_meshes *vertices, vb_gpu *gpu, uint32_t primitive) {
    uint32_t place = vertices->of_primitive.items[primitive];
    vb_buffer_release(gpu, &vertices->all.items[place].buffer);
    vertices->all.items[place] = vertices->all.items[--vertices->all.count];
    vertices->of_primitive.items[vertices->all.items[place].primitive] = place;
    vertices->of_primitive.items[primitive] = VB_NONE;
}

static bool follow(vb_updated_meshes *vertices, uint32_t primitive, const vb_sync *sync) {
    uint32_t arrays = sync->scene->primitives.items[primitive].updated;
    uint64_t version = sync->scene->journal.versions[VB_CHANGE_PRIMITIVE].items[primitive];
    while (arrays && vertices->of_primitive.count <= primitive)
        if (!vb_push(&vertices->of_primitive, sync->error, VB_NONE))
            return false;
    uint32_t *place = primitive < vertices->of_primitive.count ? &vertices->of_primitive.items[primitive] : NULL;
    if (place && *place != VB_NONE &&
        (vertices->all.items[*place].arrays != arrays || vertices->all.items[*place].version != version))
        forget(vertices, sync->gpu, primitive);
    if (!place || !arrays)
        return true;
    if (*place == VB_NONE) {
        if (!vb_push(&vertices->all, sync->error, (vb_updated){primitive, arrays, version, .is_stale = true}))
            return false;
        *place = (uint32_t)vertices->all.count - 1;
    }
    vb_updated *updated = &vertices->all.items[*place];
    if (!updated->is_stale) {
        updated->turn ^= 1;
        updated->frame = sync->frame;
    }
    updated->is_stale = true;
    return vb_buffer_fit(sync->gpu, &updated->buffer, "updated_vertices", offset_of(updated, sync->scene, ARRAYS),
                         sync->error);
}

bool vb_updated_sync(vb_updated_meshes *vertices, const vb_sync *sync) {
    vb_changes changes =
        vb_changes_since(&sync->scene->journal, sync->since, 1u << VB_CHANGE_PRIMITIVE | 1u << VB_CHANGE_VERTICES);
    for (vb_change change; vb_changes_next(&changes, &change);)
        if (!follow(vertices, change.index, sync))
            return false;
    return true;
}

UpdatedVertices vb_updated_of(const vb_updated_meshes *vertices, const vb_scene *scene, uint32_t primitive) {
    if (!scene->primitives.items[primitive].updated)
        return (UpdatedVertices){0};
    const vb_updated *updated = &vertices->all.items[vertices->of_primitive.items[primitive]];
    uint64_t start = updated->buffer.address;
    return (UpdatedVertices){.positions = start + offset_of(updated, scene, (int)updated->turn),
                             .previous_positions = start + offset_of(updated, scene, !updated->turn),
                             .normals = start + offset_of(updated, scene, NORMALS),
                             .colors = start + offset_of(updated, scene, COLORS),
                             .arrays = (updated->arrays & VB_UPDATED_POSITIONS ? UPDATED_POSITIONS : 0) |
                                       (updated->arrays & VB_UPDATED_NORMALS ? ATTRIBUTE_NORMAL : 0) |
                                       (updated->arrays & VB_UPDATED_COLORS ? ATTRIBUTE_COLOR : 0),
                             .frame = updated->frame};
}

void vb_updated_stage(vb_commands *commands, const vb_updated_meshes *vertices, const vb_scene *scene) {
    for (const vb_updated *updated = vertices->all.items; updated < vertices->all.items + vertices->all.count;
         updated++) {
        const vb_primitive *primitive = &scene->primitives.items[updated->primitive].data;
        const float *sources[ARRAYS] = {[NORMALS] = primitive->normals, [COLORS] = primitive->colors};
        sources[updated->turn] = primitive->positions;
        for (int i = 0; updated->is_stale && i < ARRAYS; i++) {
            size_t offset = offset_of(updated, scene, i);
            if (sources[i])
                vb_write(commands, &updated->buffer, offset, sources[i], offset_of(updated, scene, i + 1) - offset);
        }
    }
}

bool vb_updated_refit(vb_commands *commands, const vb_updated_meshes *vertices, const vb_parts *parts,
                      const vb_scene *scene, const vb_target *target) {
    vb_pipeline_desc pipeline = vb_kernel_pipeline(target, (vb_kernel){.shader = &vb_shader_resident_refit_comp});
    bool any = false;
    for (uint32_t i = 0; vertices->all.count > 0 && i < parts->all.count; i++) {
        const vb_part *part = &parts->all.items[i];
        if (!part->boxes.size)
            continue;
        const vb_updated *updated = &vertices->all.items[vertices->of_primitive.items[part->key.primitive]];
        if (!(updated->arrays & VB_UPDATED_POSITIONS) ||
            (!updated->is_stale && vertices->parts_version == parts->version))
            continue;
        RefitArguments arguments = {vb_updated_of(vertices, scene, part->key.primitive).positions, i, 0};
        vb_push_constants(commands, &arguments, sizeof arguments);
        vb_dispatch(commands, &pipeline,
                    VB_MIN(VB_DIVIDE_UP(part->mesh->asset->part.cluster_count, vb_group_subgroups(target)),
                           target->group_limit),
                    1, 1);
        any = true;
    }
    return any;
}

void vb_updated_submitted(vb_updated_meshes *vertices, const vb_parts *parts) {
    vertices->parts_version = parts->version;
    for (size_t i = 0; i < vertices->all.count; i++)
        vertices->all.items[i].is_stale = false;
}
