// Calls on many things at once. Each checks all, and then changes all.
#include "scene/assets.h"
#include "scene/camera.h"
#include "scene/pose.h"
#include "scene/pose_arrays.h"
#include "scene/world.h"

static bool check_list(const vb_scene *scene, const void *list, uint32_t count, const char *name, vb_error *error) {
    return vb_check_given(scene, "scene", error) && (!count || vb_check_given(list, name, error));
}

static bool fail_at(uint32_t place, vb_error *error) {
    return vb_fail_in(error, "item %u", place);
}

static bool check_instances(const vb_scene *scene, const vb_instance *instances, uint32_t count, vb_error *error) {
    if (!check_list(scene, instances, count, "list of instances", error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!vb_instance_is_live(scene, instances[i]) && !vb_find_instance(scene, instances[i], error))
            return fail_at(i, error);
    return true;
}

static uint32_t world_at(const uint32_t *worlds, uint32_t place) {
    return worlds ? worlds[place] : VB_EVERY_WORLD;
}

// ---- Poses

static const vb_losses NO_LOSSES = {.first_fresh = VB_NONE};

static void count_loss(vb_losses *losses, uint32_t place, bool is_fresh) {
    losses->count++;
    if (is_fresh && !losses->fresh_count++)
        losses->first_fresh = place;
}

static bool report(vb_losses found, vb_losses *losses) {
    if (losses)
        *losses = found;
    return true;
}

static bool check_additions(const vb_scene *scene, const vb_instances_desc *desc, vb_error *error) {
    size_t draws = scene->live_draws;
    for (uint32_t i = 0; i < desc->count; i++) {
        uint32_t mesh = vb_index_of(scene, VB_KIND_MESH, desc->meshes[i], error), world = world_at(desc->worlds, i);
        if (mesh == VB_NONE || (world != VB_EVERY_WORLD && !vb_check_world(world, error)))
            return fail_at(i, error);
        draws += scene->meshes.items[mesh].primitive_count;
    }
    return vb_check_count((size_t)scene->live_instances + desc->count, "instances", error) &&
           vb_check_count(draws, "draws", error) && vb_check_poses(&desc->poses, desc->count, error);
}

bool vb_scene_add_instances(vb_scene *scene, const vb_instances_desc *desc, vb_instance *instances, vb_losses *losses,
                            vb_error *error) {
    if (!vb_check_given(desc, "instances' description", error) ||
        !check_list(scene, desc->meshes, desc->count, "list of meshes", error) ||
        !check_list(scene, instances, desc->count, "room for the instances", error) ||
        !check_additions(scene, desc, error))
        return false;
    vb_losses found = NO_LOSSES;
    for (uint32_t i = 0; i < desc->count; i++) {
        vb_scene_instance like = vb_plain_instance(vb_index_of(scene, VB_KIND_MESH, desc->meshes[i], NULL),
                                                   world_at(desc->worlds, i), desc->labels ? desc->labels[i] : 0);
        like.is_lost = !vb_read_pose(&desc->poses, i, &like.transform);
        if (like.is_lost) {
            like.transform = VB_IDENTITY;
            count_loss(&found, i, true);
        }
        if (!vb_add_instance_like(scene, like, &instances[i], error)) { // for want of memory
            while (i-- > 0)
                vb_scene_remove_instance(scene, instances[i], NULL);
            return false;
        }
    }
    return report(found, losses);
}

bool vb_scene_move_instances(vb_scene *scene, const vb_instance *instances, uint32_t count, const vb_poses *poses,
                             vb_losses *losses, vb_error *error) {
    if (!check_instances(scene, instances, count, error) || !vb_check_poses(poses, count, error))
        return false;
    vb_losses found = NO_LOSSES;
    vb_bounds_begin(&scene->draw_boxes, count);
    for (uint32_t i = 0; i < count; i++) {
        vb_transform transform;
        bool is_finite = vb_read_pose(poses, i, &transform);
        if (!is_finite)
            count_loss(&found, i, !scene->instances.items[instances[i].index].is_lost);
        vb_place_instance(scene, instances[i].index, is_finite ? &transform : NULL);
    }
    vb_bounds_end(&scene->draw_boxes);
    scene->bounds = vb_bounds_whole(&scene->draw_boxes);
    return report(found, losses);
}

bool vb_scene_pose_instances(vb_scene *scene, const vb_instance *instances, uint32_t count, const vb_poses *joints,
                             uint32_t joint_count, vb_losses *losses, vb_error *error) {
    if (!check_list(scene, instances, count, "list of instances", error) ||
        !vb_check_poses(joints, (size_t)count * joint_count, error))
        return false;
    for (uint32_t i = 0; i < count; i++) // which also makes room for every draft
        if (!vb_draft_joints(scene, instances[i], joint_count, error))
            return fail_at(i, error);
    vb_losses found = NO_LOSSES;
    for (uint32_t i = 0; i < count; i++) {
        vb_pose *draft = vb_draft_joints(scene, instances[i], joint_count, NULL);
        bool is_finite = true;
        for (uint32_t joint = 0; joint < draft->joint_count; joint++)
            is_finite &= vb_read_pose(joints, (size_t)i * joint_count + joint, &draft->joints[joint]);
        if (!is_finite)
            count_loss(&found, i, !scene->instances.items[instances[i].index].has_lost_joints);
        vb_place_joints(scene, instances[i].index, is_finite ? draft : NULL);
    }
    return report(found, losses);
}

// ---- Styles and worlds

bool vb_scene_get_styles(const vb_scene *scene, const vb_instance *instances, uint32_t count, vb_instance_style *styles,
                         vb_error *error) {
    if (!check_instances(scene, instances, count, error) ||
        !check_list(scene, styles, count, "room for the styles", error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        styles[i] = scene->instances.items[instances[i].index].style;
        styles[i].material = vb_number_of(scene, VB_KIND_MATERIAL, styles[i].material);
    }
    return true;
}

bool vb_scene_set_instances(vb_scene *scene, const vb_instance *instances, uint32_t count,
                            const vb_instance_style *styles, const uint32_t *worlds, vb_error *error) {
    if (!check_instances(scene, instances, count, error))
        return false;
    vb_instance_style stored;
    for (uint32_t i = 0; i < count; i++)
        if ((styles && !vb_tidy_style(scene, &styles[i], &stored, error)) ||
            !vb_reserve_member(scene, world_at(worlds, i), error))
            return fail_at(i, error);
    for (uint32_t i = 0; styles && i < count; i++)
        vb_scene_set_instance(scene, instances[i], &styles[i], NULL);
    for (uint32_t i = 0; worlds && i < count; i++)
        vb_scene_set_instance_world(scene, instances[i], worlds[i], NULL);
    return true;
}

bool vb_scene_remove_instances(vb_scene *scene, const vb_instance *instances, uint32_t count, vb_error *error) {
    if (!check_instances(scene, instances, count, error))
        return false;
    while (count-- > 0) // last first, so that a like list gets the same draws
        vb_scene_remove_instance(scene, instances[count], NULL);
    return true;
}

// ---- Lights and cameras

static bool check_numbers(const vb_scene *scene, vb_kind kind, const uint32_t *numbers, uint32_t count,
                          vb_error *error) {
    if (!check_list(scene, numbers, count, "list of numbers", error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (vb_index_of(scene, kind, numbers[i], error) == VB_NONE)
            return fail_at(i, error);
    return true;
}

static bool prepare_lights(vb_scene *scene, uint32_t count, const vb_light *values, const uint32_t *worlds,
                           vb_error *error) {
    vb_light stored;
    for (uint32_t i = 0; i < count; i++)
        if ((values && !vb_tidy_light(&values[i], &stored, error)) ||
            !vb_reserve_world(scene, world_at(worlds, i), error))
            return fail_at(i, error);
    return true;
}

bool vb_scene_add_lights(vb_scene *scene, uint32_t *lights, uint32_t count, const vb_light *values,
                         const uint32_t *worlds, vb_error *error) {
    if (!check_list(scene, values, count, "list of lights", error) ||
        !check_list(scene, lights, count, "room for the lights", error) ||
        !prepare_lights(scene, count, values, worlds, error) || !vb_reserve_lights(scene, count, VB_EVERY_WORLD, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        lights[i] = vb_world_add_light(scene, world_at(worlds, i), &values[i], NULL);
    return true;
}

bool vb_scene_get_lights(const vb_scene *scene, const uint32_t *lights, uint32_t count, vb_light *values,
                         uint32_t *worlds, vb_error *error) {
    if (!check_numbers(scene, VB_KIND_LIGHT, lights, count, error))
        return false;
    for (uint32_t i = 0; values && i < count; i++)
        vb_scene_get_light(scene, lights[i], &values[i], NULL);
    for (uint32_t i = 0; worlds && i < count; i++)
        vb_scene_get_light_world(scene, lights[i], &worlds[i], NULL);
    return true;
}

bool vb_scene_set_lights(vb_scene *scene, const uint32_t *lights, uint32_t count, const vb_light *values,
                         const uint32_t *worlds, vb_error *error) {
    if (!check_numbers(scene, VB_KIND_LIGHT, lights, count, error) ||
        !prepare_lights(scene, count, values, worlds, error))
        return false;
    for (uint32_t i = 0; values && i < count; i++)
        vb_scene_set_light(scene, lights[i], &values[i], NULL);
    for (uint32_t i = 0; worlds && i < count; i++)
        vb_scene_set_light_world(scene, lights[i], worlds[i], NULL);
    return true;
}

bool vb_scene_set_cameras(vb_scene *scene, const uint32_t *cameras, uint32_t count, const vb_camera *values,
                          vb_error *error) {
    if (!check_numbers(scene, VB_KIND_CAMERA, cameras, count, error) ||
        !check_list(scene, values, count, "list of cameras", error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!vb_check_camera(&values[i], error))
            return fail_at(i, error);
    for (uint32_t i = 0; i < count; i++)
        vb_scene_set_camera(scene, cameras[i], &values[i], NULL);
    return true;
}
