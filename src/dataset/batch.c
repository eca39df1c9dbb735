#include "render/renderer.h"
#include "scene/camera.h"
#include "scene/check.h"

#include <visbuf/animation.h>
#include <visbuf/dataset.h>

// Small views share a frame until it has about as many pixels as one large picture.
enum { MAX_FRAME_VIEWS = 64, FRAME_PIXELS = 4 << 20 };

struct vb_batch {
    vb_batch_desc desc;
    VB_ARRAY(uint32_t) starts; // each frame's first place among the chosen views, and then their count
    vb_camera *frame_cameras;
    vb_frame_queue queue;
};

static bool wants_velocity(const vb_settings *settings) {
    return settings->outputs & VB_OUTPUT_BIT(VB_OUTPUT_VELOCITY);
}

// Each view then follows on from the one before it.
static bool uses_last_frame(const vb_settings *settings) {
    return wants_velocity(settings) || settings->taa || settings->shading_rate != VB_SHADING_RATE_FULL ||
           (settings->temporal_rate > 0 && settings->temporal_rate < 1);
}

uint32_t vb_batch_views(const vb_settings *settings, uint32_t count) {
    uint64_t pixels = settings ? (uint64_t)settings->width * settings->height : 0;
    if (!pixels || pixels > FRAME_PIXELS || !count || uses_last_frame(settings))
        return 1;
    return (uint32_t)VB_MIN(FRAME_PIXELS / pixels, VB_MIN(count, MAX_FRAME_VIEWS));
}

static uint32_t view_at(const vb_batch *batch, uint32_t place) {
    return batch->desc.chosen ? batch->desc.chosen[place] : place;
}

static bool set_time(const vb_batch *batch, uint32_t view, vb_error *error) {
    return !batch->desc.times || vb_scene_set_time(batch->desc.scene, batch->desc.times[view], error);
}

static bool prepare_frame(void *user, uint32_t frame, vb_frame_views *views, vb_error *error) {
    const vb_batch *batch = user;
    uint32_t first = batch->starts.items[frame];
    *views = (vb_frame_views){batch->frame_cameras, batch->starts.items[frame + 1] - first};
    for (uint32_t i = 0; i < views->count; i++)
        batch->frame_cameras[i] = batch->desc.cameras[view_at(batch, first + i)];
    return set_time(batch, view_at(batch, first), error);
}

static bool check_view(const vb_batch_desc *desc, uint32_t view, vb_error *error) {
    if (view >= desc->count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no camera %u among %u", view, desc->count);
    if (desc->times && !isfinite(desc->times[view]))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the time of camera %u is not finite", view);
    vb_camera_frame frame;
    return vb_camera_resolve(&desc->cameras[view], NULL, &frame, error) || vb_fail_in(error, "camera %u", view);
}

static bool plan_frames(vb_batch *batch, uint32_t most_views, vb_error *error) {
    const vb_batch_desc *desc = &batch->desc;
    uint32_t count = desc->chosen ? desc->chosen_count : desc->count;
    for (uint32_t place = 0, start = 0; place < count; place++) {
        uint32_t view = view_at(batch, place);
        if (!check_view(desc, view, error))
            return false;
        bool joins = place > 0 && place - start < most_views &&
                     (!desc->times || desc->times[view] == desc->times[view_at(batch, start)]);
        start = joins ? start : place;
        if (!joins && !vb_push(&batch->starts, error, place))
            return false;
    }
    batch->queue = (vb_frame_queue){.renderer = desc->renderer,
                                    .frame_count = (uint32_t)batch->starts.count,
                                    .prepare = prepare_frame,
                                    .user = batch};
    return vb_push(&batch->starts, error, count);
}

static bool check_desc(const vb_batch_desc *desc, vb_error *error) {
    if (!vb_check_given(desc, "batch's description", error) || !vb_check_given(desc->renderer, "renderer", error) ||
        (desc->count && !vb_check_given(desc->cameras, "list of cameras", error)))
        return false;
    if (desc->times && desc->scene != desc->renderer->scene)
        return vb_fail(error, VB_ERROR_ARGUMENT, "a batch with times needs its renderer's scene");
    return !desc->renderer->in_flight || vb_fail(error, VB_ERROR_ARGUMENT, "a frame is in flight; wait for it first");
}

vb_batch *vb_batch_create(const vb_batch_desc *desc, vb_error *error) {
    vb_batch *batch = check_desc(desc, error) ? vb_alloc(1, sizeof *batch, error) : NULL;
    if (!batch)
        return NULL;
    const vb_settings *settings = &desc->renderer->settings;
    batch->desc = *desc;
    batch->frame_cameras = vb_alloc(settings->views, sizeof *batch->frame_cameras, error);
    if (batch->frame_cameras && plan_frames(batch, wants_velocity(settings) ? 1 : settings->views, error))
        return batch;
    vb_batch_destroy(batch);
    return NULL;
}

static bool draw_alone(const vb_batch *batch, uint32_t view, vb_error *error) {
    return set_time(batch, view, error) && vb_render(batch->desc.renderer, &batch->desc.cameras[view], 1, error);
}

// Velocity is measured from the frame before, so each view follows its own forerunner, whatever was left out.
static bool draw_after_forerunner(vb_batch *batch, vb_error *error) {
    uint32_t place = batch->queue.finished++, view = view_at(batch, place);
    bool follows = place > 0 && view_at(batch, place - 1) + 1 == view;
    return (follows || draw_alone(batch, view ? view - 1 : 0, error)) && draw_alone(batch, view, error);
}

bool vb_batch_next(vb_batch *batch, uint32_t *count, vb_error *error) {
    if (!vb_check_given(batch, "batch", error) || !vb_check_given(count, "count", error))
        return false;
    uint32_t frame = batch->queue.finished;
    *count = frame < batch->queue.frame_count ? batch->starts.items[frame + 1] - batch->starts.items[frame] : 0;
    if (!*count)
        return true;
    return wants_velocity(&batch->desc.renderer->settings) ? draw_after_forerunner(batch, error)
                                                           : vb_frame_queue_next(&batch->queue, error);
}

void vb_batch_destroy(vb_batch *batch) {
    if (!batch)
        return;
    while (batch->desc.renderer->in_flight)
        vb_renderer_wait(batch->desc.renderer, NULL);
    free(batch->frame_cameras);
    free(batch->starts.items);
    free(batch);
}
