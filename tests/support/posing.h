// Poses a vertex on the CPU, straight from the glTF specification: the reference for the device's posing.
#ifndef VB_TESTS_POSING_H
#define VB_TESTS_POSING_H

#include "scene/scene.h"

// Adds the morph targets' offsets of one of their arrays to a vertex's values. The pose may be NULL.
static inline void morph_values(const vb_primitive *primitive, const vb_pose *pose, int array, size_t vertex,
                                float *values) {
    for (uint32_t target = 0; pose && target < primitive->target_count; target++) {
        const float *offsets = vb_target_array(&primitive->targets[target], array);
        for (size_t i = 0; offsets && i < vb_target_width(array); i++)
            values[i] += pose->weights[target] * offsets[vertex * vb_target_width(array) + i];
    }
}

static inline vb_transform skin_matrix(const vb_primitive *primitive, const vb_pose *pose, size_t vertex) {
    vb_transform sum = {0};
    bool weighted = false;
    for (size_t at = vertex * primitive->influence_count; at < (vertex + 1) * primitive->influence_count; at++) {
        for (int i = 0; primitive->weights[at] > 0 && i < 12; i++)
            sum.m[i / 4][i % 4] += primitive->weights[at] * pose->joints[primitive->joints[at]].m[i / 4][i % 4];
        weighted |= primitive->weights[at] > 0;
    }
    return weighted ? sum : VB_IDENTITY;
}

// These two are in the instance's space.
static inline vb_vec3 posed_position(const vb_primitive *primitive, const vb_pose *pose, size_t vertex) {
    float position[3];
    vb_store3(position, VB_VEC3(primitive->positions + vertex * 3));
    morph_values(primitive, pose, 0, vertex, position);
    vb_transform matrix = skin_matrix(primitive, pose, vertex);
    return vb_transform_point(&matrix, VB_VEC3(position));
}

static inline vb_vec3 posed_normal(const vb_primitive *primitive, const vb_pose *pose, size_t vertex) {
    float values[3];
    vb_store3(values, VB_VEC3(primitive->normals + vertex * 3));
    morph_values(primitive, pose, 1, vertex, values);
    vb_transform matrix = skin_matrix(primitive, pose, vertex);
    vb_vec3 x = VB_VEC3(matrix.m[0]), y = VB_VEC3(matrix.m[1]), z = VB_VEC3(matrix.m[2]), normal = VB_VEC3(values);
    vb_vec3 turned = {vb_dot(vb_cross(y, z), normal), vb_dot(vb_cross(z, x), normal), vb_dot(vb_cross(x, y), normal)};
    return vb_normalize(vb_scale(turned, vb_transform_determinant(&matrix)));
}

static inline vb_vec3 world_vertex(const vb_scene *scene, size_t draw, size_t vertex) {
    const vb_scene_instance *instance = &scene->instances.items[scene->draws.items[draw].instance];
    const vb_primitive *primitive = &scene->primitives.items[scene->draws.items[draw].primitive].data;
    return vb_transform_point(&instance->transform, posed_position(primitive, instance->pose, vertex));
}

#endif
