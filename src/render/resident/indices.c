// The hardware rasteriser's indices, which the device makes from the clusters of each mesh that is shown.
#include "render/resident/resident.h"

VB_SHADER(resident_indices_comp);

enum { TRIANGLE_BYTES = 3 * sizeof(uint16_t), MAX_TRIANGLES = UINT32_MAX / TRIANGLE_BYTES };

void vb_indices_release(vb_indices *indices, vb_hold *hold) {
    size_t kept = 0;
    if (!hold->indices.allocation)
        return;
    for (size_t i = 0; i < indices->jobs.count; i++)
        if (indices->jobs.items[i].clusters != hold->asset->part.clusters)
            indices->jobs.items[kept++] = indices->jobs.items[i];
    indices->jobs.count = kept;
    vmaVirtualFree(indices->space, hold->indices.allocation);
    hold->indices = (vb_heap_range){0};
}

static uint32_t shift_of(const vb_hold *hold) {
    return hold->indices.handle - hold->asset->arrays[VB_MESH_TRIANGLES].handle;
}

static bool add_mesh(vb_indices *indices, vb_hold *hold, vb_error *error) {
    const vb_asset *mesh = hold->asset;
    VmaVirtualAllocationCreateInfo info = {.size = mesh->triangle_count,
                                           .flags = VMA_VIRTUAL_ALLOCATION_CREATE_STRATEGY_MIN_MEMORY_BIT};
    VkDeviceSize first;
    if (!vb_reserve(&indices->jobs, 1, error) ||
        (!indices->space &&
         !vb_vk(vmaCreateVirtualBlock(&(VmaVirtualBlockCreateInfo){.size = MAX_TRIANGLES}, &indices->space),
                "index meshes", error)))
        return false;
    if (vmaVirtualAllocate(indices->space, &info, &hold->indices.allocation, &first) != VK_SUCCESS)
        return vb_fail(error, VB_ERROR_LIMIT, "the meshes are past the hardware rasteriser's limit of %d triangles",
                       MAX_TRIANGLES);
    hold->indices.handle = (uint32_t)first;
    indices->end = VB_MAX(indices->end, first + info.size);
    indices->jobs.items[indices->jobs.count++] =
        (IndexJob){mesh->part.clusters, mesh->part.cluster_count, shift_of(hold)};
    return true;
}

bool vb_indices_sync(vb_indices *indices, const vb_parts *parts, vb_index_kind kind, vb_gpu *gpu, vb_error *error) {
    if (kind == indices->kind && (kind == VB_NO_INDICES || indices->parts_version == parts->version))
        return true;
    if (kind != indices->kind) {
        indices->jobs.count = 0;
        for (size_t i = 0; i < parts->all.count; i++)
            if (parts->all.items[i].mesh)
                vb_indices_release(indices, parts->all.items[i].mesh);
        vb_buffer_release(gpu, &indices->shifts.buffer);
        indices->shifts.bytes.count = indices->shifts.edited.count = 0;
        indices->kind = kind;
        indices->parts_version = 0;
    }
    for (size_t i = 0; kind != VB_NO_INDICES && i < parts->all.count; i++) {
        const vb_part *part = &parts->all.items[i];
        if (!part->mesh || !part->is_ready || !part->shown || !part->mesh->asset->triangle_count)
            continue;
        if ((!part->mesh->indices.allocation && !add_mesh(indices, part->mesh, error)) ||
            !vb_mirror_set(&indices->shifts, i, &(uint32_t){shift_of(part->mesh)}, sizeof(uint32_t), error))
            return false;
    }
    if (!vb_growing_fit(&indices->all, gpu, "hardware_indices", kind ? indices->end * TRIANGLE_BYTES : 0, error))
        return false;
    indices->parts_version = parts->version;
    return true;
}

bool vb_indices_write(vb_commands *commands, const vb_indices *indices, const vb_target *target) {
    if (indices->kind == VB_NO_INDICES)
        return false;
    vb_pipeline_desc pipeline = vb_kernel_pipeline(
        target, (vb_kernel){&vb_shader_resident_indices_comp, .variant = indices->kind == VB_INDICES_WITH_IDS});
    vb_dispatch(commands, &pipeline, 0, 0, 0); // so that a rehearsal meets it
    for (size_t i = 0; i < indices->jobs.count; i++) {
        IndexArguments arguments = {indices->all.buffer.address, indices->jobs.items[i], 0};
        vb_push_constants(commands, &arguments, sizeof arguments);
        vb_dispatch(commands, &pipeline,
                    VB_MIN(VB_DIVIDE_UP(arguments.job.cluster_count, vb_group_subgroups(target)), target->group_limit),
                    1, 1);
    }
    return indices->jobs.count > 0;
}
