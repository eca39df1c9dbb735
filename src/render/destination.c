// Outputs that go to a caller's arrays.
#include "render/renderer.h"

#include "image/image.h"

static bool check_array(const vb_renderer *renderer, vb_array *const *arrays, vb_output output, uint32_t views,
                        vb_error *error) {
    const vb_array *array = arrays[output];
    if (!array != !(renderer->settings.outputs & VB_OUTPUT_BIT(output)))
        return vb_fail(error, VB_ERROR_ARGUMENT, "output %d must have an array if, and only if, the settings name it",
                       output);
    if (!array)
        return true;
    for (vb_output other = 0; other < output; other++)
        if (arrays[other] == array)
            return vb_fail(error, VB_ERROR_ARGUMENT, "outputs %d and %d have the same array", other, output);
    if (array->device != renderer->gpu->device)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the array of output %d is another device's", output);
    vb_image view = vb_post_format(output, &renderer->frame.picture.visibility.target);
    return array->buffer.size / vb_image_bytes(&view) >= views ||
           vb_fail(error, VB_ERROR_ARGUMENT, "the array of output %d has %zu bytes, and %u views take %zu each", output,
                   array->buffer.size, views, vb_image_bytes(&view));
}

static void record_herald(vb_commands *commands, const void *context) {
    vb_post_await_destination(commands, context);
}

// A GPU takes about 0.2 ms to turn from CUDA's work to ours. An empty submission has it do so while the host is still
// preparing the frame. If this fails, so will the frame.
static void send_herald(vb_renderer *renderer) {
    vb_commands *herald = &renderer->herald;
    if (herald->queue != renderer->gpu->queue)
        vb_commands_destroy(herald);
    if (herald->gpu || vb_commands_create(herald, renderer->gpu, NULL))
        vb_commands_submit(herald, record_herald, &renderer->frame.post, NULL);
}

bool vb_renderer_take_arrays(vb_renderer *renderer, vb_array *const *arrays, uint32_t views, vb_error *error) {
    if (!vb_check_renderer(renderer, error) || !vb_renderer_check_configured(renderer, error))
        return false;
    if (vb_is_tiled(&renderer->tiling))
        return vb_fail(error, VB_ERROR_LIMIT,
                       "the device cannot hold this picture at once; make it smaller, or have it in host memory");
    if (vb_post_has_destination(&renderer->frame.post))
        return vb_fail(error, VB_ERROR_ARGUMENT, "the renderer is still drawing into another batch's arrays");
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++)
        if (!check_array(renderer, arrays, output, views, error))
            return false;
    vb_destination *destination = &renderer->frame.post.destination;
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++) {
        destination->arrays[output] = vb_array_hold(arrays[output]);
        destination->ready[output] = arrays[output] ? vb_array_take_turn(arrays[output]) - 1 : 0;
    }
    if (renderer->gpu->device->cuda.ordinal >= 0)
        send_herald(renderer);
    return true;
}

// The host signals, since only it can tell that no frame has to be drawn again.
bool vb_renderer_leave_arrays(vb_renderer *renderer, vb_error *error) {
    vb_destination destination = renderer->frame.post.destination;
    renderer->frame.post.destination = (vb_destination){0};
    bool ok = vb_commands_wait(&renderer->herald, error);
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++)
        ok &= !destination.arrays[output] ||
              vb_array_end_turn(destination.arrays[output], destination.ready[output] + 1, error);
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++)
        vb_array_release(destination.arrays[output]);
    return ok;
}
