// Entries of the cook cache.
#include "fuzz/fuzz.h"

#include "cook/assemble.h"
#include "cook/entry.h"
#include "cook/invariants.h"

enum { SOURCE_TRIANGLES = 1000, MOST_BYTES = 1 << 18 };

// Gives the file the size and checksum that its counts call for, so that a change gets past those checks.
static vb_bytes make_whole(const uint8_t *data, size_t size, vb_entry_key key) {
    vb_cooked cooked = {0};
    if (size >= sizeof(vb_entry_header))
        memcpy(&cooked, data + offsetof(vb_entry_header, cooked), offsetof(vb_cooked, clusters));
    if (size < sizeof(vb_entry_header) || vb_cooked_size(&cooked) > MOST_BYTES)
        return (vb_bytes){vb_copy(data, size, 1, NULL), size};
    size_t whole_size = sizeof(vb_entry_header) + vb_cooked_size(&cooked);
    vb_entry_header *header = vb_alloc(whole_size, 1, NULL);
    memcpy(header, data, VB_MIN(size, whole_size));
    vb_cooked_place(&cooked, header + 1);
    *header = vb_entry_header_for(key, &cooked);
    return (vb_bytes){(uint8_t *)header, whole_size};
}

// Follows every number that a shader follows.
static void check_reads(const vb_cooked *cooked) {
    for (uint32_t level = 0; level < cooked->level_count; level++)
        assert_true(cooked->levels[level].end_cluster <= cooked->cluster_count);
    for (uint32_t i = 0; i < cooked->cluster_count; i++) {
        const Cluster *cluster = &cooked->clusters[i];
        assert_true(i / NODE_CLUSTERS < cooked->node_count && triangles_in(cluster) <= CLUSTER_TRIANGLES);
        assert_int_equal(cooked->cluster_bounds[i].joint_count, 0);
        for (uint32_t triangle = 0; triangle < triangles_in(cluster); triangle++) {
            assert_true(cooked->source_triangles[cluster->first_triangle + triangle] < SOURCE_TRIANGLES);
            for (int corner = 0; corner < 3; corner++) {
                const ClusterVertex *vertex = corner_of(cooked, cluster, triangle, corner);
                assert_true(vertex < cooked->vertices + cooked->vertex_count &&
                            vertex->index < cooked->attribute_count);
            }
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const vb_entry_key key = {1, 2};
    vb_bytes file = make_whole(data, size, key);
    vb_cooked cooked;
    if (vb_entry_parse(file, key, SOURCE_TRIANGLES, &cooked))
        check_reads(&cooked);
    vb_bytes_free(&file);
    return 0;
}
