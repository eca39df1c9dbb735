#include <meshoptimizer.h>
#include <visbuf/base.h>

extern "C" {
#include "cook/layout.h"
#include "cook/meshopt.h"
}

#include <new>
#include <numeric>

namespace {

template <typename Call> bool guarded(vb_error *error, Call call) {
    try {
        call();
        return true;
    } catch (const std::bad_alloc &) {
        return vb_fail(error, VB_ERROR_MEMORY, "out of host memory while cooking a mesh");
    }
}

} // namespace

bool vb_meshopt_weld(const meshopt_Stream *streams, size_t stream_count, size_t vertex_count, uint32_t *numbers,
                     vb_error *error) {
    return guarded(error, [&] {
        meshopt_generateVertexRemapMulti(numbers, nullptr, vertex_count, vertex_count, streams, stream_count);
    });
}

bool vb_meshopt_match_positions(const float *positions, size_t count, uint32_t *firsts, vb_error *error) {
    return guarded(error, [&] { meshopt_generatePositionRemap(firsts, positions, count, sizeof(vec3)); });
}

bool vb_meshopt_order_points(const float *positions, size_t count, size_t run, uint32_t *order, vb_error *error) {
    return guarded(error, [&] { meshopt_spatialClusterPoints(order, positions, count, sizeof(vec3), run); });
}

bool vb_meshopt_grow_clusters(const vb_meshopt_mesh *mesh, vb_meshopt_meshlets *meshlets, vb_error *error) {
    const float cone_weight = 0.25f;
    return guarded(error, [&] {
        meshlets->count = meshopt_buildMeshlets(meshlets->items, meshlets->vertices, meshlets->corners, mesh->indices,
                                                mesh->triangle_count * 3, mesh->positions, mesh->vertex_count,
                                                mesh->stride, CLUSTER_VERTICES, CLUSTER_TRIANGLES, cone_weight);
    });
}

bool vb_meshopt_group_clusters(const vb_meshopt_mesh *mesh, const uint32_t *sizes, size_t cluster_count,
                               size_t group_size, uint32_t *groups, vb_error *error) {
    size_t index_count = std::accumulate(sizes, sizes + cluster_count, size_t{0});
    return guarded(error, [&] {
        meshopt_partitionClusters(groups, mesh->indices, index_count, sizes, cluster_count, mesh->positions,
                                  mesh->vertex_count, mesh->stride, group_size);
    });
}

bool vb_meshopt_simplify(const vb_meshopt_mesh *mesh, const vb_meshopt_goal *goal, vb_meshopt_simplified *result,
                         vb_error *error) {
    return guarded(error, [&] {
        size_t index_count = meshopt_simplifyWithAttributes(
            result->indices, mesh->indices, mesh->triangle_count * 3, mesh->positions, mesh->vertex_count, mesh->stride,
            goal->attributes, goal->attribute_count * sizeof(float), goal->weights, goal->attribute_count, goal->flags,
            goal->triangle_count * 3, goal->error_limit, meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive,
            &result->error);
        result->triangle_count = index_count / 3;
    });
}
