// A primitive's skin and morph targets: their checks, and the boxes from which a pose's bounds follow.
#include "scene/pose.h"

static bool normalize_weights(float *weights, uint32_t count, size_t vertex, vb_error *error) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(isfinite(weights[i]) && weights[i] >= 0))
            return vb_fail(error, VB_ERROR_ARGUMENT, "a weight of vertex %zu is negative, NaN or infinite", vertex);
        sum += weights[i];
    }
    for (uint32_t i = 0; sum > 0 && i < count; i++)
        weights[i] = (float)(weights[i] / sum);
    return true;
}

void vb_fit_joint_bounds(vb_scene_primitive *primitive) {
    const vb_primitive *data = &primitive->data;
    size_t width = data->influence_count;
    vb_box *boxes = primitive->joint_bounds;
    for (size_t joint = 0; joint <= primitive->joint_count; joint++)
        boxes[joint] = VB_EMPTY_BOX;
    for (size_t vertex = 0; vertex < data->vertex_count; vertex++) {
        vb_vec3 position = VB_VEC3(data->positions + vertex * 3);
        bool weighted = false;
        for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
            if (data->weights[i] > 0)
                boxes[data->joints[i]] = vb_box_with(boxes[data->joints[i]], position);
            weighted |= data->weights[i] > 0;
        }
        if (!weighted)
            boxes[primitive->joint_count] = vb_box_with(boxes[primitive->joint_count], position);
    }
}

static bool prepare_skin(vb_scene_primitive *primitive, vb_error *error) {
    const vb_primitive *data = &primitive->data;
    size_t width = data->influence_count;
    for (size_t vertex = 0; vertex < data->vertex_count; vertex++)
        if (!normalize_weights((float *)data->weights + vertex * width, data->influence_count, vertex, error))
            return false;
    for (size_t i = 0; i < data->vertex_count * width; i++)
        if (data->weights[i] > 0)
            primitive->joint_count = VB_MAX(primitive->joint_count, data->joints[i] + 1u);
    if (!(primitive->joint_shares = vb_alloc(primitive->joint_count, sizeof(float), error)))
        return false;
    for (size_t i = 0; i < data->vertex_count * width; i++)
        if (data->weights[i] > 0)
            primitive->joint_shares[data->joints[i]] += data->weights[i];

    if (!(primitive->joint_bounds = vb_alloc(primitive->joint_count + 1, sizeof(vb_box), error)))
        return false;
    vb_fit_joint_bounds(primitive);
    return true;
}

static bool prepare_target(const vb_morph_target *target, size_t vertex_count, vb_box *bounds, vb_error *error) {
    for (int array = 0; array < VB_TARGET_ARRAYS; array++)
        if (!vb_check_attribute(vb_target_array(target, array), vertex_count, vb_target_width(array), "offset", error))
            return false;
    *bounds = target->positions ? VB_EMPTY_BOX : (vb_box){0};
    for (size_t vertex = 0; target->positions && vertex < vertex_count; vertex++)
        *bounds = vb_box_with(*bounds, VB_VEC3(target->positions + vertex * 3));
    return true;
}

bool vb_rig_prepare(vb_scene_primitive *primitive, vb_error *error) {
    const vb_primitive *data = &primitive->data;
    if (data->influence_count && !prepare_skin(primitive, error))
        return false;
    if (data->target_count && !(primitive->target_bounds = vb_alloc(data->target_count, sizeof(vb_box), error)))
        return false;
    for (uint32_t i = 0; i < data->target_count; i++)
        if (!prepare_target(&data->targets[i], data->vertex_count, &primitive->target_bounds[i], error))
            return vb_fail_in(error, "morph target %u", i);
    return true;
}

static vb_box add_boxes(vb_box a, vb_box b) {
    return (vb_box){vb_add(a.lower, b.lower), vb_add(a.upper, b.upper)};
}

// A skinned vertex lies between the places to which its joints would take it alone.
vb_posed_bounds vb_rig_bounds(const vb_scene_primitive *primitive, const vb_pose *pose) {
    vb_box offsets = {0};
    for (uint32_t i = 0; i < primitive->data.target_count; i++) {
        vb_vec3 a = vb_scale(primitive->target_bounds[i].lower, pose->weights[i]);
        vb_vec3 b = vb_scale(primitive->target_bounds[i].upper, pose->weights[i]);
        offsets = add_boxes(offsets, (vb_box){vb_min3(a, b), vb_max3(a, b)});
    }
    if (!primitive->joint_bounds)
        return (vb_posed_bounds){add_boxes(primitive->bounds, offsets), offsets};
    vb_box whole = add_boxes(primitive->joint_bounds[primitive->joint_count], offsets);
    for (uint32_t i = 0; i < primitive->joint_count; i++)
        if (!vb_box_is_empty(primitive->joint_bounds[i]))
            whole =
                vb_box_union(whole, vb_transform_box(&pose->joints[i], add_boxes(primitive->joint_bounds[i], offsets)));
    return (vb_posed_bounds){whole, offsets};
}

vb_vec3 vb_rig_position(const vb_primitive *primitive, const vb_pose *pose, size_t vertex) {
    vb_vec3 position = VB_VEC3(primitive->positions + vertex * 3), skinned = {0, 0, 0};
    for (uint32_t i = 0; i < primitive->target_count; i++)
        if (primitive->targets[i].positions && pose->weights[i] != 0)
            position =
                vb_add(position, vb_scale(VB_VEC3(primitive->targets[i].positions + vertex * 3), pose->weights[i]));
    double weight = 0;
    for (size_t i = vertex * primitive->influence_count; i < (vertex + 1) * primitive->influence_count; i++) {
        if (primitive->weights[i] > 0) {
            vb_vec3 moved = vb_transform_point(&pose->joints[primitive->joints[i]], position);
            skinned = vb_add(skinned, vb_scale(moved, primitive->weights[i]));
            weight += primitive->weights[i];
        }
    }
    return weight > 0 ? vb_scale(skinned, 1 / weight) : position;
}
