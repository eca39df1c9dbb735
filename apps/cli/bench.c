// Draws the workload twice: once for the spans, and once with the passes timed, which slows a frame a little.
#include "camera.h"
#include "series.h"
#include "session.h"
#include "workload.h"

#include <stdio.h>

// Enough for the lists to grow, and for a GPU to raise its clocks.
enum { WARM_UP_FRAMES = 3 };
#define WARM_UP_SECONDS 0.2

typedef struct {
    vb_session session;
    vb_workload workload;
    vb_settings settings;
    vb_series spans, counts, passes;
    vb_stat_list memory;
    double seconds; // by the clock, for the run of the spans
} benchmark;

static bool prepare_frame(void *user, uint32_t frame, vb_frame_views *views, vb_error *error) {
    benchmark *bench = user;
    *views = vb_cli_workload_views(&bench->workload, frame);
    if (!bench->workload.mover_count && !bench->workload.timed)
        return true;
    double start = vb_cli_seconds();
    if (!vb_cli_workload_move(&bench->workload, frame, error))
        return false;
    vb_stat moving = {"cpu_moving", 1000 * (vb_cli_seconds() - start)};
    return bench->settings.time_passes || vb_cli_series_add(&bench->spans, frame, &moving, 1, error);
}

static bool record_frame(benchmark *bench, uint32_t frame, vb_error *error) {
    vb_image image;
    for (uint32_t view = 0; !bench->settings.keep_on_device && view < bench->workload.view_count; view++)
        if (!vb_renderer_output(bench->session.renderer, VB_OUTPUT_COLOR, view, &image, error))
            return false;
    bool passes = bench->settings.time_passes;
    vb_cli_progress(passes ? "timing passes" : "timing frames", frame + 1, bench->workload.frame_count);
    const vb_stats *stats = vb_renderer_stats(bench->session.renderer);
    return passes ? vb_cli_series_add(&bench->passes, frame, stats->passes.items, stats->passes.count, error)
                  : vb_cli_series_add(&bench->spans, frame, stats->spans.items, stats->spans.count, error) &&
                        vb_cli_series_add(&bench->counts, frame, stats->counts.items, stats->counts.count, error);
}

// Plays the start of the run, over and over if it is short.
static bool warm_up(benchmark *bench, vb_error *error) {
    double end = vb_cli_seconds() + WARM_UP_SECONDS;
    for (uint32_t i = 0; i < WARM_UP_FRAMES || vb_cli_seconds() < end; i++) {
        vb_frame_views views;
        if (!prepare_frame(bench, i % bench->workload.frame_count, &views, error) ||
            !vb_render(bench->session.renderer, views.cameras, views.count, error))
            return false;
    }
    return true;
}

static bool time_run(benchmark *bench, double *seconds, vb_error *error) {
    vb_frame_queue queue = {.renderer = bench->session.renderer,
                            .frame_count = bench->workload.frame_count,
                            .prepare = prepare_frame,
                            .user = bench};
    if (!warm_up(bench, error))
        return false;
    double start = vb_cli_seconds();
    for (uint32_t frame = 0; frame < queue.frame_count; frame++)
        if (!vb_frame_queue_next(&queue, error) || !record_frame(bench, frame, error))
            return false;
    *seconds = vb_cli_seconds() - start;
    return true;
}

static bool measure(benchmark *bench, vb_error *error) {
    vb_session *session = &bench->session;
    bench->settings.views = bench->workload.view_count;
    bench->settings.keep_on_device = !bench->workload.options->views || bench->workload.world_count;
    if (bench->workload.world_count)
        bench->settings.outputs =
            VB_OUTPUT_BIT(VB_OUTPUT_COLOR) | VB_OUTPUT_BIT(VB_OUTPUT_DEPTH) | VB_OUTPUT_BIT(VB_OUTPUT_IDS);
    bench->spans.frame_count = bench->counts.frame_count = bench->passes.frame_count = bench->workload.frame_count;
    session->renderer = vb_renderer_create(session->device, session->scene, &bench->settings, error);
    if (!session->renderer || !time_run(bench, &bench->seconds, error))
        return false;
    double slowed_seconds;
    bench->settings.time_passes = true;
    if (!vb_renderer_configure(session->renderer, &bench->settings, error) || !time_run(bench, &slowed_seconds, error))
        return false;
    bench->memory = vb_renderer_stats(session->renderer)->memory;
    vb_cli_series_sort(&bench->spans);
    vb_cli_series_sort(&bench->counts);
    vb_cli_series_sort(&bench->passes);
    return true;
}

static json_t *describe_run(const benchmark *bench) {
    const vb_workload *workload = &bench->workload;
    json_t *report = json_pack("{ss}", "device", vb_device_get_info(bench->session.device)->name);
    vb_cli_json_set(&report, "size", json_pack("[ii]", (int)bench->settings.width, (int)bench->settings.height));
    vb_cli_json_set(&report, "samples", json_integer(bench->settings.samples));
    vb_cli_json_set(&report, "frames", json_integer(workload->frame_count));
    vb_cli_json_set(&report, "frames_per_second", vb_cli_json_number(workload->frame_count / bench->seconds));
    if (workload->world_count)
        vb_cli_json_set(&report, "worlds", json_integer(workload->world_count));
    if (workload->options->views || workload->world_count) {
        double views =
            workload->frame_count *
            (workload->world_count ? (double)workload->world_count / workload->step_frames : workload->view_count);
        vb_cli_json_set(&report, "views", json_integer(workload->view_count));
        vb_cli_json_set(&report, "views_per_second", vb_cli_json_number(views / bench->seconds));
    }
    if (workload->mover_count)
        vb_cli_json_set(&report, "moving_instances", json_integer(workload->mover_count));
    return report;
}

static bool print_json(const benchmark *bench, vb_error *error) {
    json_t *report = describe_run(bench);
    vb_cli_json_set(&report, "median_ms", vb_cli_series_medians(&bench->spans));
    vb_cli_json_set(&report, "spread_ms", vb_cli_series_spreads(&bench->spans));
    vb_cli_json_set(&report, "passes_ms", vb_cli_series_medians(&bench->passes));
    vb_cli_json_set(&report, "passes_spread_ms", vb_cli_series_spreads(&bench->passes));
    vb_cli_json_set(&report, "median_count", vb_cli_series_medians(&bench->counts));
    vb_cli_json_set(&report, "memory_bytes", vb_cli_json_figures(bench->memory.items, bench->memory.count));
    return vb_cli_print_report(report, true, error);
}

static bool print_tables(const benchmark *bench, vb_error *error) {
    if (!vb_cli_print_report(describe_run(bench), false, error))
        return false;
    vb_cli_series_print(&bench->spans, "Spans, ms", 3);
    vb_cli_series_print(&bench->passes, "Passes, ms", 3);
    vb_cli_series_print(&bench->counts, "Counts", 0);
    puts("\nMemory, MB");
    for (uint32_t i = 0; i < bench->memory.count; i++)
        printf("  %-26s %12.1f\n", bench->memory.items[i].name, bench->memory.items[i].value / 1e6);
    return true;
}

static bool run(const vb_options *options, vb_error *error) {
    benchmark bench = {.settings = options->settings};
    bool ok = vb_cli_open_session(options, &bench.session, error) &&
              vb_cli_plan_worlds(options, bench.session.device, bench.session.scene, &bench.workload, error) &&
              measure(&bench, error) && (options->json ? print_json : print_tables)(&bench, error);
    vb_cli_series_free(&bench.passes);
    vb_cli_series_free(&bench.counts);
    vb_cli_series_free(&bench.spans);
    vb_cli_free_workload(&bench.workload);
    vb_cli_close_session(&bench.session);
    return ok;
}

const vb_command vb_bench_command = {
    .name = "bench",
    .usage = "SCENE [options]",
    .summary = "Time frames along the scene's flight, or swaying about a camera",
    .examples = "  visbuf bench demo:town --size 2560x1440 --frames 300\n"
                "  visbuf bench model.glb --eye -10,2,0 --target 0,3,0 --path forward --json\n"
                "  visbuf bench model.glb --eye 0,2,0 --target 1,2,0 --size 256x256 --samples 1 --views 64\n"
                "  visbuf bench demo:worlds:4096 --size 64x64 --samples 1 --shadows off --ambient-occlusion off\n",
    .bit = VB_CLI_BENCH,
    .least_arguments = 1,
    .most_arguments = 1,
    .check = vb_cli_check_camera_options,
    .run = run,
};
