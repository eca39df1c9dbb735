// Changing an instance's pose. A change is made to a draft, so that one that fails its checks leaves no trace.
#ifndef VB_SCENE_POSE_H
#define VB_SCENE_POSE_H

#include "scene/check.h"

// ---- rig.c

// Checks the skin and the morph targets, brings each vertex's weights to a sum of 1, and fills in their bounds.
bool vb_rig_prepare(vb_scene_primitive *primitive, vb_error *error);
void vb_fit_joint_bounds(vb_scene_primitive *primitive);
vb_posed_bounds vb_rig_bounds(const vb_scene_primitive *primitive, const vb_pose *pose);
// In the instance's space. The pose may be NULL if the primitive has no rig.
vb_vec3 vb_rig_position(const vb_primitive *primitive, const vb_pose *pose, size_t vertex);

// ---- pose.c

// Has the values of another pose of the mesh or, with NULL, leaves the mesh as it was given.
vb_pose *vb_pose_create(const vb_scene *scene, const vb_scene_mesh *mesh, const vb_pose *like, vb_error *error);
// A copy of the pose's values, which lasts until the scene's next draft.
vb_pose *vb_pose_draft(vb_scene *scene, const vb_pose *pose, vb_error *error);
// The same for an instance that is about to be given `count` joints. Fails unless those are enough.
vb_pose *vb_draft_joints(vb_scene *scene, vb_instance instance, uint32_t count, vb_error *error);
bool vb_pose_check(const vb_pose *draft, vb_error *error);
// Returns whether that changed anything.
bool vb_pose_assign(const vb_scene *scene, const vb_scene_instance *instance, const vb_pose *draft);

// ---- mesh.c and vertices.c

// Among the scene's, from a mesh's number and a place in that mesh. Fails with VB_NONE.
uint32_t vb_primitive_index(const vb_scene *scene, uint32_t mesh, uint32_t primitive, vb_error *error);
// Returns whether they are all finite. There is at least one.
bool vb_position_bounds(const float *positions, size_t count, vb_box *bounds);

// ---- instance.c

// Copies the name and the pose of `like`, which need be of no scene. `instance` may be NULL.
bool vb_add_instance_like(vb_scene *scene, vb_scene_instance like, vb_instance *instance, vb_error *error);
// Records that the draw has changed, and finds its box again.
void vb_refresh_draw(vb_scene *scene, uint32_t draw);
// Of the mesh with that index, at the origin.
vb_scene_instance vb_plain_instance(uint32_t mesh, uint32_t world, uint32_t label);
// Makes room for any instance, or one more, to be put in that world.
bool vb_reserve_member(vb_scene *scene, uint32_t world, vb_error *error);
// Checks a style, and gives it as it is stored.
bool vb_tidy_style(const vb_scene *scene, const vb_instance_style *given, vb_instance_style *style, vb_error *error);
// Each takes what has been checked; or NULL, which hides the instance until the next call.
void vb_place_instance(vb_scene *scene, uint32_t index, const vb_transform *transform);
void vb_place_joints(vb_scene *scene, uint32_t index, const vb_pose *draft);

static inline bool vb_instance_is_live(const vb_scene *scene, vb_instance instance) {
    return instance.index < scene->instances.count && scene->instances.items[instance.index].mesh != VB_NONE &&
           scene->instances.items[instance.index].generation == instance.generation;
}

// Fails unless the instance is live.
vb_scene_instance *vb_find_instance(const vb_scene *scene, vb_instance instance, vb_error *error);
// A NULL transform or draft leaves that as it is. If nothing changes, the journal does not grow.
bool vb_scene_repose(vb_scene *scene, vb_instance instance, const vb_transform *transform, const vb_pose *draft,
                     vb_error *error);

#endif
