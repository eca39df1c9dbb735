// Poses, wind and time as shaders see them, with their state in the frame before, for velocity.
#include "render/resident/resident.h"

#include <string.h>

enum { JOINT_FLOATS = 12, MAX_POSE_FLOATS = 1 << 29 };

typedef struct {
    vb_motion *motion;
    const vb_scene *scene;
    const vb_geometry *geometry;
    uint32_t frame;
    bool keep_previous;
    vb_error *error;
} pose_sync;

// Whole vectors, so that the next pose's joints are aligned; and never none.
static uint32_t floats_in(const vb_pose *pose) {
    return pose->joint_count * JOINT_FLOATS + VB_ROUND_UP(pose->target_count + 1, 4);
}

static bool write_pose(const pose_sync *sync, vb_pose_state *state, const vb_pose *pose, bool is_new) {
    vb_mirror *mirrors = sync->motion->mirrors;
    size_t offset = state->first * sizeof(float), size = floats_in(pose) * sizeof(float);
    float *values = vb_mirror_edit(&mirrors[VB_MIRROR_POSES], offset, size, sync->error);
    if (!values)
        return false;
    if (sync->keep_previous && !is_new && state->posed_frame != sync->frame) {
        float *previous = vb_mirror_edit(&mirrors[VB_MIRROR_PREVIOUS_POSES], offset, size, sync->error);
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
        fresh.first = (uint32_t)(sync->motion->mirrors[VB_MIRROR_POSES].bytes.count / sizeof(float));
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

static bool sync_draw(const pose_sync *sync, size_t index) {
    const vb_scene *scene = sync->scene;
    const vb_scene_draw *draw = &scene->draws.items[index];
    if (draw->instance == VB_NONE || !vb_has_rig(&scene->primitives.items[draw->primitive].data))
        return true;
    const vb_scene_instance *instance = &scene->instances.items[draw->instance];
    vb_pose_state *state = &sync->motion->states.items[draw->instance];
    if (!sync_instance(sync, state, instance))
        return false;
    DrawPose *record = vb_mirror_edit(&sync->motion->mirrors[VB_MIRROR_DRAW_POSES], index * sizeof *record,
                                      sizeof *record, sync->error);
    if (!record)
        return false;
    *record = (DrawPose){.first_joint = state->first,
                         .first_weight = state->first + instance->pose->joint_count * JOINT_FLOATS,
                         .posed_frame = state->posed_frame,
                         .rig = sync->geometry->primitives.items[draw->primitive].rig};
    vb_posed_bounds bounds =
        instance->pose->bounds[draw->primitive - scene->meshes.items[instance->mesh].first_primitive];
    store_box(bounds.whole, record->center, record->extent);
    store_box(bounds.offsets, record->offset_center, record->offset_extent);
    return true;
}

static bool sync_poses(const pose_sync *sync, const vb_draws *draws) {
    vb_motion *motion = sync->motion;
    size_t instances = sync->scene->instances.count;
    if (!vb_reserve(&motion->states, instances - motion->states.count, sync->error))
        return false;
    while (motion->states.count < instances)
        motion->states.items[motion->states.count++] = (vb_pose_state){0};
    size_t count = motion->has_every_pose ? draws->updates.count : sync->scene->draws.count;
    for (size_t i = 0; i < count; i++)
        if (!sync_draw(sync, motion->has_every_pose ? draws->updates.items[i].index & ~DRAW_IS_NEW : i))
            return false;
    motion->has_every_pose = sync->scene->draws.count > 0;
    return true;
}

static bool sync_sways(vb_mirror *sways, const vb_scene *scene, vb_error *error) {
    for (size_t i = sways->bytes.count / sizeof(float); i < scene->materials.count; i++) {
        float *sway = vb_mirror_edit(sways, i * sizeof *sway, sizeof *sway, error);
        if (!sway)
            return false;
        *sway = scene->materials.items[i].sway;
    }
    return true;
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

bool vb_motion_sync(vb_motion *motion, vb_gpu *gpu, const vb_scene *scene, const vb_geometry *geometry,
                    const vb_draws *draws, uint32_t frame, vb_error *error) {
    sync_moment(motion, moment_of(scene), frame);
    pose_sync sync = {motion, scene, geometry, frame, draws->previous.size > 0, error};
    bool ok = (!(geometry->all_flags & ATTRIBUTE_SOURCE) || sync_poses(&sync, draws)) &&
              (!(geometry->all_flags & FLAG_SWAYS) || !scene->has_time ||
               sync_sways(&motion->mirrors[VB_MIRROR_SWAYS], scene, error));
    for (int i = 0; ok && i < VB_MIRROR_COUNT; i++)
        ok = vb_mirror_fit(&motion->mirrors[i], gpu, "poses", error);
    return ok;
}
