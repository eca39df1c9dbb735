// Times each call that a C program makes from a scene file to pictures. It takes the options of `visbuf bench`, and
// -o and --aov, and prints milliseconds as JSON.
#include "cli/paths.h"
#include "cli/series.h"
#include "cli/session.h"
#include "cli/workload.h"

typedef struct {
    const vb_options *options;
    vb_session session;
    vb_workload workload;
    vb_series times;
    double lap_start; // seconds
    json_t *report;
} trial;

// Milliseconds since the last call.
static double lap(trial *run) {
    double start = run->lap_start;
    run->lap_start = vb_cli_seconds();
    return 1000 * (run->lap_start - start);
}

static bool note(trial *run, const char *call, bool ok) {
    vb_cli_json_set(&run->report, call, vb_cli_json_number(lap(run)));
    return ok;
}

static bool load(trial *run, vb_error *error) {
    const vb_options *options = run->options;
    vb_scene *scene = run->session.scene = vb_scene_load(options->arguments[0], &options->load, error);
    vb_image map = {0};
    bool ok = scene && vb_cli_load_environment(options, &map, error) &&
              vb_cli_set_up_scene(options, &map, scene, error) &&
              vb_cli_plan_workload(options, scene, &run->workload, error);
    vb_image_free(&map);
    return ok;
}

static bool create_device(trial *run, vb_error *error) {
    run->session.device = vb_device_create(&run->options->device, error);
    return run->session.device;
}

static vb_output picture_of(const vb_options *options) {
    return options->output && vb_cli_has_extension(options->output, ".exr") ? VB_OUTPUT_LINEAR : VB_OUTPUT_COLOR;
}

static bool create_renderer(trial *run, vb_error *error) {
    vb_settings settings = run->options->settings;
    settings.views = run->options->views;
    settings.outputs = VB_OUTPUT_BIT(picture_of(run->options));
    for (size_t i = 0; i < run->options->aovs.count; i++)
        settings.outputs |= VB_OUTPUT_BIT(run->options->aovs.items[i].output);
    run->session.renderer = vb_renderer_create(run->session.device, run->session.scene, &settings, error);
    return run->session.renderer;
}

static bool draw(trial *run, uint32_t frame, vb_error *error) {
    vb_frame_views views = vb_cli_workload_views(&run->workload, frame);
    return vb_cli_workload_move(&run->workload, frame, error) &&
           vb_render(run->session.renderer, views.cameras, views.count, error);
}

// Each is waited for and read back, as by a program that draws one picture at a time.
static bool time_frames(trial *run, vb_error *error) {
    run->times.frame_count = run->workload.frame_count;
    for (uint32_t frame = 0; frame < run->workload.frame_count; frame++) {
        if (!draw(run, frame, error))
            return false;
        vb_stat times[] = {{"frame", lap(run)},
                           {"gpu_frame", vb_stat_value(&vb_renderer_stats(run->session.renderer)->spans, "gpu_frame")}};
        if (!vb_cli_series_add(&run->times, frame, times, VB_CLI_COUNT(times), error))
            return false;
    }
    vb_cli_series_sort(&run->times);
    vb_cli_json_set(&run->report, "median", vb_cli_series_medians(&run->times));
    return true;
}

static bool save(const trial *run, vb_error *error) {
    vb_image image;
    return !run->options->output ||
           (vb_renderer_output(run->session.renderer, picture_of(run->options), 0, &image, error) &&
            vb_image_save(run->options->output, &image, error));
}

static bool time_calls(const vb_options *options, vb_error *error) {
    trial run = {.options = options, .lap_start = vb_cli_seconds(), .report = json_object()};
    bool ok = note(&run, "load", load(&run, error)) && note(&run, "device", create_device(&run, error)) &&
              note(&run, "renderer", create_renderer(&run, error)) && note(&run, "first_frame", draw(&run, 0, error)) &&
              time_frames(&run, error) && note(&run, "save", save(&run, error));
    vb_cli_series_free(&run.times);
    vb_cli_free_workload(&run.workload);
    vb_cli_close_session(&run.session);
    if (note(&run, "destroy", ok))
        return vb_cli_print_report(run.report, true, error);
    json_decref(run.report);
    return false;
}

static const vb_command calls_command = {
    .name = "calls",
    .usage = "SCENE [options]",
    .summary = "Time each call of the C library",
    .examples = "  bench_calls model.glb --frames 50 -o model.png\n",
    .bit = VB_CLI_BENCH | VB_CLI_RENDER,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = time_calls,
};

const vb_command *const vb_commands[] = {&calls_command, NULL};

int main(int argc, char **argv) {
    (void)argc;
    argv[0] = "calls";
    return vb_cli_main(argv);
}
