// The joints and morph weights of an instance.
#include "scene/pose.h"

#include <string.h>

// The weights follow the joints in memory.
static size_t value_bytes(const vb_pose *pose) {
    return pose->joint_count * sizeof *pose->joints + pose->target_count * sizeof *pose->weights;
}

vb_pose *vb_pose_create(const vb_scene *scene, const vb_scene_mesh *mesh, const vb_pose *like, vb_error *error) {
    const vb_scene_primitive *primitives = scene->primitives.items + mesh->first_primitive;
    vb_pose counts = {0};
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        counts.joint_count = VB_MAX(counts.joint_count, primitives[i].joint_count);
        counts.target_count = VB_MAX(counts.target_count, primitives[i].data.target_count);
    }
    vb_pose *pose = vb_alloc(1,
                             sizeof *pose + mesh->primitive_count * sizeof *pose->bounds +
                                 counts.joint_count * sizeof *pose->joints + counts.target_count * sizeof(float),
                             error);
    if (!pose)
        return NULL;
    *pose = counts;
    pose->bounds = (vb_posed_bounds *)(pose + 1);
    pose->joints = (vb_transform *)(pose->bounds + mesh->primitive_count);
    pose->weights = (float *)(pose->joints + pose->joint_count);
    for (uint32_t i = 0; i < pose->joint_count; i++)
        pose->joints[i] = VB_IDENTITY;
    if (like)
        memcpy(pose->joints, like->joints, value_bytes(pose));
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        pose->bounds[i] = vb_rig_bounds(&primitives[i], pose);
    return pose;
}

vb_pose *vb_pose_draft(vb_scene *scene, const vb_pose *pose, vb_error *error) {
    if (!vb_reserve(&scene->draft_values, value_bytes(pose) / sizeof(vb_transform) + 1, error))
        return NULL;
    vb_pose *draft = &scene->draft;
    *draft = *pose;
    draft->joints = memcpy(scene->draft_values.items, pose->joints, value_bytes(pose));
    draft->weights = (float *)(draft->joints + draft->joint_count);
    return draft;
}

bool vb_pose_check(const vb_pose *draft, vb_error *error) {
    for (uint32_t i = 0; i < draft->joint_count; i++)
        if (!vb_check_transform(&draft->joints[i], error))
            return vb_fail_in(error, "joint %u", i);
    size_t weight = vb_first_non_finite(draft->weights, draft->target_count);
    return weight == draft->target_count ||
           vb_fail(error, VB_ERROR_ARGUMENT, "morph weight %zu is NaN or infinite", weight);
}

bool vb_pose_assign(const vb_scene *scene, const vb_scene_instance *instance, const vb_pose *draft) {
    vb_pose *pose = instance->pose;
    const vb_scene_mesh *mesh = &scene->meshes.items[instance->mesh];
    if (memcmp(pose->joints, draft->joints, value_bytes(pose)) == 0)
        return false;
    memcpy(pose->joints, draft->joints, value_bytes(pose));
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        pose->bounds[i] = vb_rig_bounds(&scene->primitives.items[mesh->first_primitive + i], pose);
    pose->version++;
    return true;
}

static vb_pose *draft_for(vb_scene *scene, vb_instance instance, vb_error *error) {
    const vb_scene_instance *entry = vb_find_instance(scene, instance, error);
    if (entry && !entry->pose)
        vb_error_set(error, VB_ERROR_ARGUMENT, "instance %u has neither a skin nor morph targets", instance.index);
    return entry && entry->pose ? vb_pose_draft(scene, entry->pose, error) : NULL;
}

vb_pose *vb_draft_joints(vb_scene *scene, vb_instance instance, uint32_t count, vb_error *error) {
    vb_pose *draft = draft_for(scene, instance, error);
    if (!draft || (draft->joint_count && count >= draft->joint_count))
        return draft;
    vb_error_set(error, VB_ERROR_ARGUMENT, "the mesh has %u joints, not %u", draft->joint_count, count);
    return NULL;
}

bool vb_scene_set_joints(vb_scene *scene, vb_instance instance, const vb_transform *joints, uint32_t count,
                         vb_error *error) {
    vb_pose *draft =
        vb_check_given(joints, "list of joints", error) ? vb_draft_joints(scene, instance, count, error) : NULL;
    if (!draft)
        return false;
    memcpy(draft->joints, joints, draft->joint_count * sizeof *joints);
    if (!vb_pose_check(draft, error))
        return false;
    vb_place_joints(scene, instance.index, draft);
    return true;
}

bool vb_scene_set_morph_weights(vb_scene *scene, vb_instance instance, const float *weights, uint32_t count,
                                vb_error *error) {
    vb_pose *draft =
        !count || vb_check_given(weights, "list of weights", error) ? draft_for(scene, instance, error) : NULL;
    if (!draft)
        return false;
    if (count > draft->target_count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the mesh has %u morph targets, not %u", draft->target_count, count);
    for (uint32_t i = 0; i < draft->target_count; i++)
        draft->weights[i] = i < count ? weights[i] : 0;
    return vb_scene_repose(scene, instance, NULL, draft, error);
}
