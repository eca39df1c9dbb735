// One picture is a batch of one view.
#include "model.h"

#include "session.h"

#include <stdlib.h>

static const vb_view_list *views_of(const vb_model *model) {
    return model->inputs->options->camera.file ? &model->inputs->listed : &model->made;
}

static uint32_t foreseen_views(const vb_render_inputs *inputs) {
    return inputs->options->camera.file ? inputs->listed.count : vb_cli_count_views(inputs->options);
}

static bool plan_files(vb_model *model, vb_scene_files *scene_files, uint32_t view_count, vb_error *error) {
    free(model->manifest.views);
    return vb_cli_plan_files(model->inputs->options, model->source, scene_files, view_count, &model->manifest, error);
}

bool vb_cli_plan_model(vb_model *model, bool *wanted, vb_error *error) {
    uint32_t view_count = foreseen_views(model->inputs);
    bool ok = plan_files(model, NULL, view_count, error);
    *wanted = !view_count || model->manifest.view_count || model->manifest.legend;
    return ok;
}

bool vb_cli_load_model(vb_model *model, vb_error *error) {
    vb_render_inputs *inputs = model->inputs;
    const vb_options *options = inputs->options;
    model->scene = vb_scene_load(model->source, &options->load, error);
    if (!model->scene || !vb_cli_set_up_scene(options, &inputs->environment, model->scene, error) ||
        (options->labels && !vb_scene_set_labels(model->scene, inputs->labels.labels, inputs->labels.count, error)) ||
        (!options->camera.file && !vb_cli_make_views(options, model->scene, &model->made, error)))
        return false;
    if (options->argument_count == 1) // a file for many scenes has names that each one lacks
        vb_cli_warn_of_unused_labels(&inputs->labels);
    return plan_files(model, &inputs->scene_files, foreseen_views(inputs) ? foreseen_views(inputs) : model->made.count,
                      error);
}

void vb_cli_free_model(vb_model *model) {
    vb_cli_free_views(&model->made);
    vb_scene_destroy(model->scene);
    free(model->manifest.views);
}

// ---- Drawing

typedef struct {
    const vb_model *model;
    const vb_options *options;
    vb_file_list files;
    vb_renderer *renderer;
    vb_writer *writer;
} drawing;

static bool save_camera(const drawing *work, uint32_t view, const vb_file_path *path, vb_error *error) {
    const vb_options *options = work->options;
    const vb_view_list *views = views_of(work->model);
    const double *time = views->times ? &views->times[view] : vb_cli_has_time(options) ? &options->time.value : NULL;
    json_t *json = vb_cli_describe_camera(&views->cameras[view], time, work->model->scene, &options->settings, error);
    return json && vb_cli_write_json(work->writer, json, path, error);
}

// `slot` is the view's place in the frame.
static bool save_file(const drawing *work, vb_output_file file, uint32_t view, uint32_t slot, vb_error *error) {
    vb_file_path path;
    uint32_t number = vb_cli_has_many_views(work->options) ? view : VB_NONE;
    if (!vb_cli_expand_name(file.name, &work->model->manifest.parts, number, &path, error))
        return false;
    if (file.output == VB_CLI_OUTPUT_CAMERA)
        return save_camera(work, view, &path, error);
    vb_image image;
    return vb_renderer_output(work->renderer, file.output, slot, &image, error) &&
           vb_cli_write(work->writer, file.output, &image, &path, error);
}

// Of many views only the first such is named, and each scene gets one warning.
static bool warn_if_empty(const drawing *work, uint32_t view) {
    const vb_settings *settings = &work->options->settings;
    const char *cause = vb_scene_explain_empty_view(work->model->scene, &views_of(work->model)->cameras[view],
                                                    settings->width, settings->height);
    vb_error warning;
    if (cause && vb_cli_has_many_views(work->options))
        vb_cli_set_error(&warning, "view %u is the first to show nothing of %s: %s", view, work->model->source, cause);
    else if (cause)
        vb_cli_set_error(&warning, "the picture shows nothing of %s: %s", work->model->source, cause);
    if (cause)
        vb_cli_log(VB_LOG_WARNING, warning.message);
    return cause;
}

static bool save_frames(const drawing *work, vb_batch *batch, uint32_t last, vb_error *error) {
    uint32_t total = work->model->manifest.view_count;
    bool warned = false;
    for (uint32_t done = 0, count; done < total; done += count) {
        if (!vb_batch_next(batch, &count, error))
            return false;
        for (uint32_t slot = 0; slot < count; slot++) {
            uint32_t view = vb_cli_has_many_views(work->options) ? work->model->manifest.views[done + slot] : last;
            warned = warned || warn_if_empty(work, view);
            for (size_t i = 0; i < work->files.count; i++)
                if (!save_file(work, work->files.items[i], view, slot, error))
                    return false;
        }
        if (work->options->argument_count == 1)
            vb_cli_progress("rendering", done + count, total);
    }
    return true;
}

static bool draw_views(const drawing *work, vb_error *error) {
    const vb_view_list *views = views_of(work->model);
    const uint32_t last = views->count - 1; // a single view may have a forerunner
    vb_batch_desc desc = {.renderer = work->renderer,
                          .cameras = views->cameras,
                          .count = views->count,
                          .times = views->times,
                          .scene = work->model->scene,
                          .chosen = vb_cli_has_many_views(work->options) ? work->model->manifest.views : &last,
                          .chosen_count = work->model->manifest.view_count};
    vb_batch *batch = vb_batch_create(&desc, error);
    bool ok = batch && save_frames(work, batch, last, error);
    vb_batch_destroy(batch);
    return ok;
}

static vb_settings settings_for(const drawing *work) {
    vb_settings settings = work->options->settings;
    settings.time_passes = settings.count_lanes = work->options->stats || work->options->json;
    for (size_t i = 0; i < work->files.count; i++)
        if (work->files.items[i].output != VB_CLI_OUTPUT_CAMERA)
            settings.outputs |= VB_OUTPUT_BIT(work->files.items[i].output);
    settings.views = vb_batch_views(&settings, work->options->fps > 0 ? 1 : work->model->manifest.view_count);
    return settings;
}

static bool print_stats(const drawing *work, const vb_device *device, vb_error *error) {
    const vb_stats *stats = vb_renderer_stats(work->renderer);
    json_t *report = json_pack("{ss}", "device", vb_device_get_info(device)->name);
    vb_cli_json_set(&report, "spans_ms", vb_cli_json_figures(stats->spans.items, stats->spans.count));
    vb_cli_json_set(&report, "passes_ms", vb_cli_json_figures(stats->passes.items, stats->passes.count));
    vb_cli_json_set(&report, "counts", vb_cli_json_figures(stats->counts.items, stats->counts.count));
    vb_cli_json_set(&report, "memory_bytes", vb_cli_json_figures(stats->memory.items, stats->memory.count));
    return vb_cli_print_report(report, work->options->json, error);
}

static bool save_legend(const drawing *work, vb_error *error) {
    vb_file_path path;
    return vb_cli_expand_name(work->options->legend, &work->model->manifest.parts, VB_NONE, &path, error) &&
           vb_cli_write_json(work->writer, vb_cli_legend(work->model->scene), &path, error);
}

bool vb_cli_draw_model(const vb_model *model, vb_device *device, vb_writer *writer, vb_error *error) {
    const vb_options *options = model->inputs->options;
    drawing work = {.model = model, .options = options, .files = vb_cli_list_files(options), .writer = writer};
    if (model->manifest.legend && !save_legend(&work, error))
        return false;
    if (!model->manifest.view_count)
        return true;
    vb_settings settings = settings_for(&work);
    work.renderer = vb_renderer_create(device, model->scene, &settings, error);
    bool ok = work.renderer && draw_views(&work, error) && (!settings.time_passes || print_stats(&work, device, error));
    vb_renderer_destroy(work.renderer);
    return ok;
}
