#include "cook/invariants.h"

#include "cook/assemble.h"

vb_vec3 decode_direction(uint32_t word) {
    double x = (int16_t)word / 32767.0, y = (int16_t)(word >> 16) / 32767.0, z = 1 - fabs(x) - fabs(y);
    return vb_normalize(z < 0 ? (vb_vec3){copysign(1 - fabs(y), x), copysign(1 - fabs(x), y), z} : (vb_vec3){x, y, z});
}

static double distance(const float *a, const float *b) {
    return vb_length(vb_sub(VB_VEC3(a), VB_VEC3(b)));
}

static void check_direction(uint32_t word, const float *source) {
    if (vb_length(VB_VEC3(source)) > 0)
        assert_true(vb_length(vb_sub(decode_direction(word), vb_normalize(VB_VEC3(source)))) < 2e-4);
}

static void check_corner(const vb_primitive *source, size_t vertex, const vb_cooked *cooked,
                         const ClusterVertex *corner) {
    assert_memory_equal(corner->position, source->positions + vertex * 3, sizeof(vec3));
    const uint32_t *words = attributes_of(cooked, corner);
    if (source->normals)
        check_direction(words[0], source->normals + vertex * 3);
    if (source->normals && source->tangents && (cooked->attribute_mask & ATTRIBUTE_TANGENT)) {
        check_direction(words[1], source->tangents + vertex * 4);
        assert_int_equal(words[1] & 1, source->tangents[vertex * 4 + 3] < 0);
    }
    words += !!(cooked->attribute_mask & ATTRIBUTE_NORMAL) + !!(cooked->attribute_mask & ATTRIBUTE_TANGENT);
    for (int set = 0; set < 2; set++) {
        if (source->uvs[set]) {
            assert_memory_equal(words, source->uvs[set] + vertex * 2, sizeof(vec2));
            words += 2;
        }
    }
    for (size_t channel = 0; source->colors && channel < 4; channel++) {
        double stored = (words[channel / 2] >> channel % 2 * 16 & 0xFFFF) / 65535.0;
        assert_true(fabs(stored - fmin(fmax(source->colors[vertex * 4 + channel], 0), 1)) < 1e-5);
    }
}

// Level 0 has each source triangle once. A simplified triangle names one that it touches.
static void check_triangles(const vb_primitive *source, const vb_cooked *cooked, const Cluster *cluster, bool *seen) {
    for (uint32_t i = 0; i < triangles_in(cluster); i++) {
        size_t triangle = cooked->source_triangles[cluster->first_triangle + i];
        assert_true(triangle < source->triangle_count);
        bool exact = cluster->counts >> 16 == 0, touches = false;
        for (int corner = 0; corner < 3; corner++) {
            const ClusterVertex *vertex = corner_of(cooked, cluster, i, corner);
            assert_true(vertex < cooked->vertices + cluster->first_vertex + (cluster->counts & 0xFF));
            assert_true(vertex->index < cooked->attribute_count);
            const uint32_t *indices = source->indices + triangle * 3;
            if (exact)
                check_corner(source, indices[corner], cooked, vertex);
            for (int other = 0; other < 3; other++)
                touches |= distance(vertex->position, source->positions + (size_t)indices[other] * 3) == 0;
        }
        assert_true(touches);
        assert_false(exact && seen[triangle]);
        seen[triangle] |= exact;
    }
}

// The eyes that the cone test culls for fill a convex region, which a plane first meets at its rim. Some eye on that
// rim, at some distance, sees the front unless the normal passes this.
static void check_cone(const Bounds *bounds, vb_vec3 normal) {
    double cutoff = (int8_t)(bounds->cone >> 24) / 127.0;
    if (cutoff == 1 || vb_length(normal) == 0)
        return;
    vb_vec3 axis = {(int8_t)bounds->cone / 127.0, (int8_t)(bounds->cone >> 8) / 127.0,
                    (int8_t)(bounds->cone >> 16) / 127.0};
    double tilt = acos(fmin(vb_dot(vb_normalize(axis), vb_normalize(normal)), 1));
    for (int step = 0; step <= 4; step++) {
        double nearness = step / 4.0 * (vb_length(axis) - cutoff); // the radius over the eye's distance
        assert_true(cos(acos(fmin((cutoff + nearness) / vb_length(axis), 1)) + tilt) >= nearness);
    }
}

static void check_holds(const Bounds *bounds, const vb_cooked *cooked, const Cluster *cluster) {
    for (uint32_t i = 0; i < (cluster->counts & 0xFF); i++) {
        const float *position = cooked->vertices[cluster->first_vertex + i].position;
        for (int axis = 0; axis < 3; axis++)
            assert_true(bounds->center[axis] - bounds->extent[axis] <= position[axis] &&
                        bounds->center[axis] + bounds->extent[axis] >= position[axis]);
        assert_true(distance(position, bounds->center) <= bounds->radius);
        assert_true(distance(position, bounds->self.center) <= bounds->self.radius);
    }
    for (uint32_t i = 0; i < triangles_in(cluster); i++) {
        vb_vec3 origin = VB_VEC3(corner_of(cooked, cluster, i, 0)->position);
        check_cone(bounds, vb_cross(vb_sub(VB_VEC3(corner_of(cooked, cluster, i, 1)->position), origin),
                                    vb_sub(VB_VEC3(corner_of(cooked, cluster, i, 2)->position), origin)));
    }
}

static void check_nested(const LodBound *outer, const LodBound *inner) {
    assert_true(distance(outer->center, inner->center) + inner->radius <= outer->radius);
}

static bool is_made_from(const vb_cooked *cooked, const LodBound *group) {
    for (uint32_t i = cooked->levels[0].end_cluster; i < cooked->cluster_count; i++) {
        const LodBound *self = &cooked->cluster_bounds[i].self;
        if (self->error == group->error && self->radius == group->radius && distance(self->center, group->center) == 0)
            return true;
    }
    return false;
}

static void check_lod(const vb_cooked *cooked, uint32_t index, uint32_t level) {
    const Bounds *bounds = &cooked->cluster_bounds[index], *node = &cooked->node_bounds[index / NODE_CLUSTERS];
    assert_true(level ? bounds->self.error > 0 : bounds->self.error == 0);
    assert_true(bounds->parent.error > bounds->self.error);
    assert_true(bounds->parent.error == LOD_NEVER || is_made_from(cooked, &bounds->parent));
    check_nested(&bounds->parent, &bounds->self);
    check_nested(&node->self, &bounds->self);
    check_nested(&node->parent, &bounds->parent);
    check_nested(&cooked->whole.self, &bounds->parent);
    assert_true(node->self.error <= bounds->self.error && node->parent.error >= bounds->parent.error);
    for (uint32_t other = 0; other < cooked->level_count; other++) {
        assert_true(other > level || cooked->levels[other].least_error <= bounds->self.error);
        assert_true(other < level || cooked->levels[other].greatest_parent_error >= bounds->parent.error);
    }
}

static void check_cooked(const vb_primitive *source, const vb_cooked *cooked) {
    assert_int_equal(cooked->node_count, VB_DIVIDE_UP(cooked->cluster_count, NODE_CLUSTERS));
    assert_succeeds(cooked->level_count >= 1 && cooked->level_count <= MAX_LOD_LEVELS,
                    (vb_error){.message = "the level count is out of range"});
    assert_int_equal(cooked->levels[cooked->level_count - 1].end_cluster, cooked->cluster_count);
    vb_error error;
    bool *seen = vb_alloc(source->triangle_count, sizeof *seen, &error);
    assert_succeeds(seen, error);
    uint32_t level = 0, vertex_count = 0, triangle_count = 0;
    for (uint32_t i = 0; i < cooked->cluster_count; i++) {
        const Cluster *cluster = &cooked->clusters[i];
        level += i == cooked->levels[level].end_cluster;
        assert_int_equal(cluster->counts >> 16, level);
        assert_true(triangles_in(cluster) >= 1 && triangles_in(cluster) <= CLUSTER_TRIANGLES);
        assert_true((cluster->counts & 0xFF) <= CLUSTER_VERTICES);
        assert_int_equal(cluster->first_vertex, vertex_count);
        assert_int_equal(cluster->first_triangle, triangle_count);
        vertex_count += cluster->counts & 0xFF;
        triangle_count += triangles_in(cluster);
        check_triangles(source, cooked, cluster, seen);
        check_holds(&cooked->cluster_bounds[i], cooked, cluster);
        check_holds(&cooked->node_bounds[i / NODE_CLUSTERS], cooked, cluster);
        check_holds(&cooked->whole, cooked, cluster);
        check_lod(cooked, i, level);
    }
    assert_int_equal(vertex_count, cooked->vertex_count);
    assert_int_equal(triangle_count, cooked->triangle_count);
    assert_null(memchr(seen, false, source->triangle_count));
    free(seen);
}

vb_cooked cook_checked(const vb_primitive *primitive, uint32_t tangent_uv_set, bool lod) {
    vb_cooked cooked;
    vb_error error;
    assert_succeeds(
        vb_cook(&(vb_cook_input){primitive, tangent_uv_set}, 1, &(vb_cook_options){.lod = lod}, &cooked, &error),
        error);
    check_cooked(primitive, &cooked);
    assert_true(lod || cooked.level_count == 1);
    return cooked;
}

void assert_same_cooked(const vb_cooked *a, const vb_cooked *b) {
    assert_memory_equal(a, b, offsetof(vb_cooked, clusters));
    assert_memory_equal(a->clusters, b->clusters, vb_cooked_size(a));
}
