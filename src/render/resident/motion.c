// Poses, wind and time as shaders see them, with their state in the frame before, for velocity.
#include "render/resident/resident.h"

#include <string.h>

enum { JOINT_FLOATS = 12, MAX_POSE_FLOATS = 1 << 29 };

typedef struct {
    vb_motion *motion;
    const vb_scene *scene;
    uint32_t frame;
    bool keep_previous;
    vb_error *error;
} pose_sync;

// Whole vectors, so that the next pose's joints are aligned; and never none.
static uint32_t floats_in(const vb_pose *pose) {
    return pose->joint_count * JOINT_FLOATS + VB_ROUND_UP(pose->target_count + 1, 4);
}

static bool write_pose(const pose_sync *sync, vb_pose_state *state, const vb_pose *pose, bool is_new) {
    size_t offset = state->first * sizeof(float), size = floats_in(pose) * sizeof(float);
    float *values = vb_mirror_edit(&sync->motion->poses, offset, size, sync->error);
    if (!values)
        return false;
    if (sync->keep_previous && !is_new && state->posed_frame != sync->frame) {
        float *previous = vb_mirror_edit(&sync->motion->previous_poses, offset, size, sync->error);
        if (!previous)
            return false;
        memcpy(previous, values, size);
        state->posed_frame = sync->frame;
    }
    for (uint32_t joint = 0; joint < pose->joint_count; joint++)
        for (int i = 0; i < JOINT_FLOATS; i++)
            *values++ = (float)pose->joints[joint].m[i / 4][i % 4];
    memcpy(values, pose->weights, pose->target_count * sizeof *values);
    state->version = pose->version;
    return true;
}

// A new instance takes over the floats of the one that had its index, if they are enough.
static bool sync_instance(const pose_sync *sync, vb_pose_state *state, const vb_scene_instance *instance) {
    if (state->generation == instance->generation)
        return state->version == instance->pose->version || write_pose(sync, state, instance->pose, false);
    vb_pose_state fresh = {instance->generation, .first = state->first, .capacity = state->capacity};
    if (fresh.capacity < floats_in(instance->pose)) {
        fresh.first = (uint32_t)(sync->motion->poses.bytes.count / sizeof(float));
        fresh.capacity = floats_in(instance->pose);
    }
    if (fresh.first + fresh.capacity > MAX_POSE_FLOATS)
        return vb_fail(sync->error, VB_ERROR_LIMIT, "the instances' poses need more than the limit of 2 GiB");
    if (!write_pose(sync, &fresh, instance->pose, true))
        return false;
    *state = fresh;
    return true;
}

static void store_box(vb_box box, float center[3], float extent[3]) {
    vb_store_floats(center, vb_box_center(box));
    vb_store_floats(extent, vb_scale(vb_sub(box.upper, box.lower), 0.5));
}

static bool sync_draw(const pose_sync *sync, const vb_updated_meshes *vertices, size_t index) {
    const vb_scene *scene = sync->scene;
    const vb_scene_draw *draw = &scene->draws.items[index];
    const vb_scene_primitive *primitive = draw->instance != VB_NONE ? vb_draw_primitive(scene, index) : NULL;
    if (!primitive || (!vb_has_rig(&primitive->data) && !primitive->updated))
        return true;
    DrawPose record = {.updated = vb_updated_of(vertices, scene, draw->primitive)};
    store_box(primitive->bounds, record.center, record.extent);
    if (vb_has_rig(&primitive->data)) {
        const vb_scene_instance *instance = &scene->instances.items[draw->instance];
        while (sync->motion->states.count <= draw->instance)
            if (!vb_push(&sync->motion->states, sync->error, (vb_pose_state){0}))
                return false;
        vb_pose_state *state = &sync->motion->states.items[draw->instance];
        if (!sync_instance(sync, state, instance))
            return false;
        record.first_joint = state->first;
        record.first_weight = state->first + instance->pose->joint_count * JOINT_FLOATS;
        record.posed_frame = state->posed_frame;
        vb_posed_bounds bounds =
            instance->pose->bounds[draw->primitive - scene->meshes.items[instance->mesh].first_primitive];
        store_box(bounds.whole, record.center, record.extent);
        store_box(bounds.offsets, record.offset_center, record.offset_extent);
    }
    return vb_mirror_set(&sync->motion->draw_poses, index, &record, sizeof record, sync->error);
}

// Phases are wrapped here, in doubles, so that the wind is as smooth after a day as at the start.
static Moment moment_of(const vb_scene *scene) {
    static const double rates[3] = {1, 2.3, 1.7};
    Moment moment = {.wind_strength = scene->has_time ? scene->wind.strength : 0, .seconds = (float)scene->time};
    for (int i = 0; i < 3; i++) {
        moment.wind_direction[i] = scene->wind.direction[i];
        moment.wind_phases[i] = (float)fmod(scene->time * scene->wind.frequency * rates[i], 1);
    }
    return moment;
}

// Drawing a frame again comes here with the same moment, and so keeps the one before it.
static void sync_moment(vb_motion *motion, Moment moment, uint32_t frame) {
    bool changed = memcmp((const char *)&moment, (const char *)&motion->now, sizeof moment) != 0;
    if (motion->has_moment && changed && motion->moment_frame != frame) {
        motion->before = motion->now;
        motion->moment_frame = frame;
    }
    motion->now = moment;
    motion->has_moment = true;
}

bool vb_motion_sync(vb_motion *motion, const vb_updated_meshes *vertices, bool keep_previous, const vb_sync *sync) {
    pose_sync poses = {motion, sync->scene, sync->frame, keep_previous, sync->error};
    vb_changes changes = vb_changes_since(&sync->scene->journal, sync->since, 1u << VB_CHANGE_DRAW);
    sync_moment(motion, moment_of(sync->scene), sync->frame);
    for (vb_change change; vb_changes_next(&changes, &change);)
        if (!sync_draw(&poses, vertices, change.index))
            return false;
    return true;
}
