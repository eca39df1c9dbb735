#include "render/post/post.h"

#include "image/image.h"
#include "scene/scene.h"

VB_SHADER(post_color_comp);
VB_SHADER(post_export_comp);

_Static_assert(OUTPUT_KINDS == VB_OUTPUT_COUNT && OUTPUT_LABELS == VB_OUTPUT_LABELS, "outputs differ");
_Static_assert(TONEMAP_ACES == VB_TONEMAP_ACES && BACKGROUND_COLOR == VB_BACKGROUND_COLOR, "enums differ");

vb_image vb_output_format(vb_output output) {
    static const vb_image formats[VB_OUTPUT_COUNT] = {
        [VB_OUTPUT_COLOR] = {.channels = 4, .type = VB_UINT8},
        [VB_OUTPUT_LINEAR] = {.channels = 4, .type = VB_FLOAT32},
        [VB_OUTPUT_DEPTH] = {.channels = 1, .type = VB_FLOAT32},
        [VB_OUTPUT_IDS] = {.channels = 2, .type = VB_UINT32},
        [VB_OUTPUT_BARYCENTRICS] = {.channels = 3, .type = VB_FLOAT32},
        [VB_OUTPUT_NORMAL] = {.channels = 3, .type = VB_FLOAT32},
        [VB_OUTPUT_ALBEDO] = {.channels = 4, .type = VB_UINT8},
        [VB_OUTPUT_MATERIAL] = {.channels = 3, .type = VB_UINT8},
        [VB_OUTPUT_EMISSIVE] = {.channels = 3, .type = VB_FLOAT32},
        [VB_OUTPUT_VELOCITY] = {.channels = 2, .type = VB_FLOAT32},
        [VB_OUTPUT_LABELS] = {.channels = 1, .type = VB_UINT32},
    };
    return (uint32_t)output < VB_OUTPUT_COUNT ? formats[output] : (vb_image){0};
}

vb_image vb_post_format(vb_output output, const vb_target *target) {
    vb_image image = vb_output_format(output);
    image.width = target->desc.width;
    image.height = target->desc.height;
    return image;
}

static size_t view_bytes(const vb_post *post, vb_output output, const vb_target *target) {
    vb_image image = vb_post_format(output, target);
    return post->wanted & VB_OUTPUT_BIT(output) ? vb_image_bytes(&image) : 0;
}

bool vb_post_prepare(vb_post *post, vb_gpu *gpu, const vb_target *target, const vb_settings *settings,
                     vb_error *error) {
    // Adaptive rate measures the detail of the colour output.
    post->wanted = settings->outputs | (vb_has(target, OPTION_ADAPTIVE_RATE) ? VB_OUTPUT_BIT(VB_OUTPUT_COLOR) : 0);
    post->data = (PostData){
        .background = settings->background, .tonemap = settings->tonemap, .signed_ids = settings->signed_ids};
    for (int i = 0; i < 3; i++)
        post->data.background_color[i] = vb_srgb_to_linear((float)settings->background_color[i] / 255);
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++) {
        const vb_array *array = post->destination.arrays[output];
        size_t bytes = view_bytes(post, output, target), size = array ? 0 : bytes * target->desc.max_views;
        if (!vb_buffer_fit(gpu, &post->outputs[output], "outputs", size, error))
            return false;
        post->data.outputs[output] =
            array ? array->buffer.address + post->destination.first_view * bytes : post->outputs[output].address;
        post->offsets[output + 1] = post->offsets[output] + VB_ROUND_UP(size, 16);
    }
    return true;
}

bool vb_post_follow_labels(vb_post *post, vb_gpu *gpu, const vb_scene *scene, vb_error *error) {
    if (!(post->wanted & VB_OUTPUT_BIT(VB_OUTPUT_LABELS))) {
        vb_mirror_clear(&post->labels, gpu);
        post->labels_version = 0;
        return true;
    }
    vb_changes changes = vb_changes_since(&scene->journal, post->labels_version, 1u << VB_CHANGE_DRAW);
    for (vb_change change; vb_changes_next(&changes, &change);)
        if (scene->draws.items[change.index].instance != VB_NONE &&
            !vb_mirror_set(&post->labels, change.index, &vb_draw_instance(scene, change.index)->style.label,
                           sizeof(uint32_t), error))
            return false;
    post->labels_version = scene->journal.version;
    if (!vb_mirror_fit(&post->labels, gpu, "labels", error))
        return false;
    post->data.labels = post->labels.buffer.size ? post->labels.buffer.address : gpu->uniforms.address;
    return true;
}

bool vb_post_has_destination(const vb_post *post) {
    bool any = false;
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++)
        any |= post->destination.arrays[output] != NULL;
    return any;
}

void vb_post_await_destination(vb_commands *commands, const vb_post *post) {
    for (vb_output output = 0; output < VB_OUTPUT_COUNT; output++)
        if (post->destination.arrays[output])
            vb_use_array(commands, post->destination.arrays[output], post->destination.ready[output]);
}

void vb_post_outputs(vb_commands *commands, uint32_t outputs, const vb_target *target) {
    if (outputs & VB_COLOR_OUTPUTS)
        vb_dispatch_screen(commands, target,
                           (vb_kernel){&vb_shader_post_color_comp, .variant = outputs & VB_COLOR_OUTPUTS});
    if (outputs & ~VB_COLOR_OUTPUTS)
        vb_dispatch_screen(commands, target,
                           (vb_kernel){&vb_shader_post_export_comp, .variant = outputs & ~VB_COLOR_OUTPUTS});
    vb_end_pass(commands, "outputs");
}

void vb_post_read_back(vb_commands *commands, const vb_post *post, const vb_target *target, const vb_buffer *host) {
    for (vb_output output = 0; host->handle && output < VB_OUTPUT_COUNT; output++)
        vb_copy_buffer(commands, host, post->offsets[output], &post->outputs[output],
                       view_bytes(post, output, target) * target->view_count);
}

vb_image vb_post_image(const vb_post *post, const vb_target *target, const vb_buffer *host, vb_output output,
                       uint32_t view) {
    vb_image image = vb_post_format(output, target);
    image.pixels = (char *)host->mapped + post->offsets[output] + view * vb_image_bytes(&image);
    return image;
}
