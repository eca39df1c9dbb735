#include "fbx/pose.h"

static vb_vec3 axis_of(vb_quaternion q) {
    return (vb_vec3){q.x, q.y, q.z};
}

vb_quaternion vb_turn_after(vb_quaternion outer, vb_quaternion inner) {
    vb_vec3 a = axis_of(outer), b = axis_of(inner);
    vb_vec3 axis = vb_add(vb_add(vb_scale(b, outer.w), vb_scale(a, inner.w)), vb_cross(a, b));
    return (vb_quaternion){axis.x, axis.y, axis.z, outer.w * inner.w - vb_dot(a, b)};
}

static vb_quaternion reverse(vb_quaternion q) {
    return (vb_quaternion){-q.x, -q.y, -q.z, q.w};
}

static vb_quaternion turn_about(vb_vec3 axis, double half_angle) {
    axis = vb_scale(axis, sin(half_angle));
    return (vb_quaternion){axis.x, axis.y, axis.z, cos(half_angle)};
}

vb_quaternion vb_turn_between(vb_quaternion from, vb_quaternion to, double share) {
    vb_quaternion step = vb_turn_after(reverse(from), to);
    double half_angle = copysign(atan2(vb_length(axis_of(step)), fabs(step.w)), step.w);
    return vb_turn_after(from, turn_about(vb_normalize(axis_of(step)), share * half_angle));
}

vb_quaternion vb_turn_of_angles(vb_vec3 degrees, int order) {
    static const char orders[][4] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    vb_quaternion turn = VB_NO_TURN;
    for (const char *letter = orders[(size_t)order < VB_COUNT_OF(orders) ? order : 0]; *letter; letter++) {
        vb_vec3 axis = {*letter == 'X', *letter == 'Y', *letter == 'Z'};
        turn = vb_turn_after(turn_about(axis, vb_dot(axis, degrees) * VB_PI / 360), turn);
    }
    return turn;
}

static vb_vec3 turn_vector(vb_quaternion turn, vb_vec3 v) {
    return axis_of(vb_turn_after(vb_turn_after(turn, (vb_quaternion){v.x, v.y, v.z, 0}), reverse(turn)));
}

// The order and the turns around the rotation count only where they are active.
vb_fbx_pivots vb_fbx_read_pivots(const vb_fbx_object *model) {
    vb_fbx_pivots pivots = {.rotation_offset = vb_fbx_vector(model, "RotationOffset", 0),
                            .rotation_pivot = vb_fbx_vector(model, "RotationPivot", 0),
                            .scaling_offset = vb_fbx_vector(model, "ScalingOffset", 0),
                            .scaling_pivot = vb_fbx_vector(model, "ScalingPivot", 0),
                            .before = VB_NO_TURN,
                            .after = VB_NO_TURN};
    if (vb_fbx_scalar(model, "RotationActive", 1) == 0 || vb_fbx_scalar(model, "RotationSpaceForLimitOnly", 0) != 0)
        return pivots;
    pivots.before = reverse(vb_turn_of_angles(vb_fbx_vector(model, "PostRotation", 0), 0));
    pivots.after = vb_turn_of_angles(vb_fbx_vector(model, "PreRotation", 0), 0);
    pivots.order = (int)vb_fbx_integer(vb_fbx_property(model, "RotationOrder"), VB_FBX_PROPERTY_VALUE, 0);
    return pivots;
}

vb_fbx_pose vb_fbx_rest_pose(const vb_fbx_object *model, const vb_fbx_pivots *pivots) {
    return (vb_fbx_pose){vb_fbx_vector(model, "Lcl Translation", 0), vb_fbx_vector(model, "Lcl Scaling", 1),
                         vb_turn_of_angles(vb_fbx_vector(model, "Lcl Rotation", 0), pivots->order)};
}

// It scales about one pivot, shifts, turns about the other, and shifts again. The translation is where that takes the
// origin.
vb_node_parts vb_fbx_fold_pivots(const vb_fbx_pivots *pivots, const vb_fbx_pose *pose) {
    vb_quaternion turn = vb_turn_after(pivots->after, vb_turn_after(pose->rotation, pivots->before));
    vb_vec3 scaled =
        vb_add(vb_sub(pivots->scaling_pivot, vb_times(pose->scale, pivots->scaling_pivot)), pivots->scaling_offset);
    vb_vec3 turned = vb_add(turn_vector(turn, vb_sub(scaled, pivots->rotation_pivot)), pivots->rotation_pivot);
    vb_node_parts parts = {.rotation = {turn.x, turn.y, turn.z, turn.w}};
    vb_store3(parts.translation, vb_add(vb_add(turned, pivots->rotation_offset), pose->translation));
    vb_store3(parts.scale, pose->scale);
    return parts;
}

vb_transform vb_fbx_geometric_transform(const vb_fbx_object *model) {
    vb_quaternion turn = vb_turn_of_angles(vb_fbx_vector(model, "GeometricRotation", 0), 0);
    return vb_transform_compose(vb_fbx_vector(model, "GeometricTranslation", 0),
                                (double[]){turn.x, turn.y, turn.z, turn.w},
                                vb_fbx_vector(model, "GeometricScaling", 1));
}
