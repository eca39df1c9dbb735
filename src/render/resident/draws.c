// Follows the scene's journal of changed draws.
#include "render/resident/resident.h"

static vb_instance owner_of(const vb_scene *scene, size_t draw) {
    uint32_t instance = scene->draws.items[draw].instance;
    return instance == VB_NONE ? (vb_instance){0}
                               : (vb_instance){instance, scene->instances.items[instance].generation};
}

static Draw pack_draw(const vb_scene *scene, size_t index) {
    const vb_scene_draw *source = &scene->draws.items[index];
    if (source->instance == VB_NONE)
        return (Draw){.primitive = NO_PRIMITIVE};
    const vb_transform *transform = &scene->instances.items[source->instance].transform;
    Draw draw = {.primitive =
                     source->primitive | (scene->instances.items[source->instance].forward ? DRAW_GOES_FORWARD : 0)};
    for (int column = 0; column < 3; column++)
        vb_store3(draw.linear[column], vb_transform_column(transform, column));
    vb_split_position(vb_transform_column(transform, 3), draw.position_high, draw.position_low);
    return draw;
}

static void note_mirroring(vb_draws *draws, const vb_scene *scene, size_t index) {
    uint32_t instance = scene->draws.items[index].instance;
    if (instance == VB_NONE || draws->any_mirrored)
        return;
    const vb_transform *t = &scene->instances.items[instance].transform;
    double volume = vb_length(VB_VEC3(t->m[0])) * vb_length(VB_VEC3(t->m[1])) * vb_length(VB_VEC3(t->m[2]));
    draws->any_mirrored = vb_transform_determinant(t) < 1e-5 * volume;
}

// A draw that changes twice before a frame has one update.
static bool queue_update(vb_draws *draws, const vb_scene *scene, uint32_t index, vb_error *error) {
    vb_draw_state *state = &draws->states.items[index];
    if (state->update >= draws->updates.count || (draws->updates.items[state->update].index & ~DRAW_IS_NEW) != index) {
        state->update = (uint32_t)draws->updates.count;
        if (!vb_push(&draws->updates, error, (DrawUpdate){.index = index}))
            return false;
    }
    DrawUpdate *update = &draws->updates.items[state->update];
    vb_instance owner = owner_of(scene, index);
    update->draw = pack_draw(scene, index);
    update->index |= owner.index == state->owner.index && owner.generation == state->owner.generation ? 0 : DRAW_IS_NEW;
    state->owner = owner;
    note_mirroring(draws, scene, index);
    return true;
}

typedef struct {
    const vb_draws *draws;
    const vb_scene *scene;
} first_upload;

static void record_first_upload(vb_commands *commands, const void *context) {
    const first_upload *upload = context;
    size_t count = upload->scene->draws.count;
    Draw *staged = vb_stage(commands, &upload->draws->current, 0, count * sizeof(Draw));
    for (size_t i = 0; staged && i < count; i++)
        staged[i] = pack_draw(upload->scene, i);
}

static void record_clear(vb_commands *commands, const void *buffer) {
    vb_fill(commands, buffer, 0, VK_WHOLE_SIZE, 0);
}

static bool fit_buffers(vb_draws *draws, vb_gpu *gpu, size_t count, bool keep_previous, vb_error *error) {
    if (!vb_buffer_grow(gpu, &draws->current, "draws", count * sizeof(Draw), error))
        return false;
    size_t previous_size = keep_previous ? draws->current.size : 0;
    return previous_size == draws->previous.size ||
           (vb_buffer_fit(gpu, &draws->previous, "draws", previous_size, error) &&
            vb_gpu_run(gpu, record_clear, &draws->previous, error));
}

bool vb_draws_sync(vb_draws *draws, vb_gpu *gpu, const vb_scene *scene, bool keep_previous, vb_error *error) {
    size_t count = scene->draws.count, known = draws->states.count;
    if (!fit_buffers(draws, gpu, count, keep_previous, error) || !vb_reserve(&draws->states, count - known, error))
        return false;
    if (known == 0 && count > 0) {
        if (!vb_gpu_run(gpu, record_first_upload, &(first_upload){draws, scene}, error))
            return false;
        for (size_t i = 0; i < count; i++)
            note_mirroring(draws, scene, i);
        draws->version = scene->journal.version;
    }
    for (; draws->states.count < count; draws->states.count++)
        draws->states.items[draws->states.count] =
            (vb_draw_state){known == 0 ? owner_of(scene, draws->states.count) : (vb_instance){0}, VB_NONE};

    vb_changes changes = vb_changes_since(&scene->journal, draws->version, 1u << VB_CHANGE_DRAW);
    for (vb_change change; vb_changes_next(&changes, &change);)
        if (!queue_update(draws, scene, change.index, error))
            return false;
    draws->version = scene->journal.version;
    size_t capacity =
        vb_capacity_for((uint32_t)(draws->update_buffer.size / sizeof(DrawUpdate)), draws->updates.count, count);
    return vb_buffer_fit(gpu, &draws->update_buffer, "draws", capacity * sizeof(DrawUpdate), error);
}
