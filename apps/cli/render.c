// Each scene loads on a second thread, while the device starts or the scene before it is drawn.
#include "model.h"
#include "session.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static bool check(const vb_options *options, vb_error *error) {
    if (options->argument_count > 1 && (options->stats || options->json))
        return vb_cli_fail(error, "--stats and --json take one scene");
    return vb_cli_check_names(options, error) && vb_cli_check_view_options(options, error);
}

typedef struct {
    vb_model model;
    pthread_t thread;
    bool running, loaded;
    vb_error error;
} loading;

typedef struct {
    vb_render_inputs inputs;
    const char **sources; // the scenes that have files left to make
    size_t count, failures;
    vb_device *device;
    vb_writer *writer;
    loading loads[2];
} render_run;

static bool choose_scenes(render_run *run, vb_error *error) {
    const vb_options *options = run->inputs.options;
    run->sources = vb_cli_alloc(options->argument_count, sizeof *run->sources, error);
    bool ok = run->sources && vb_cli_check_scenes_apart(options, error);
    bool sharded = options->shard[1] && options->argument_count > 1;
    for (size_t i = 0; ok && i < options->argument_count; i++) {
        if (sharded && i % options->shard[1] != options->shard[0])
            continue;
        vb_model model = {.inputs = &run->inputs, .source = options->arguments[i]};
        bool wanted;
        ok = vb_cli_plan_model(&model, &wanted, error);
        vb_cli_free_model(&model);
        if (wanted)
            run->sources[run->count++] = options->arguments[i];
    }
    return ok;
}

static void *load(void *argument) {
    loading *job = argument;
    bool wanted;
    job->loaded = vb_cli_plan_model(&job->model, &wanted, &job->error) && vb_cli_load_model(&job->model, &job->error);
    return NULL;
}

static bool start_loading(render_run *run, size_t index, vb_error *error) {
    loading *job = &run->loads[index % 2];
    *job = (loading){.model = {.inputs = &run->inputs, .source = run->sources[index]}};
    job->running = pthread_create(&job->thread, NULL, load, job) == 0;
    return job->running || vb_cli_fail(error, "cannot start a thread");
}

static void finish_loading(loading *job) {
    if (job->running)
        pthread_join(job->thread, NULL);
    job->running = false;
}

// Among many scenes, one that fails is reported and the rest go on, unless they would all fail in the same way.
static bool pass_over(render_run *run, const char *source, const vb_error *failure, vb_error *error) {
    *error = *failure;
    if (run->inputs.options->argument_count == 1 || failure->status == VB_ERROR_DEVICE ||
        !vb_cli_writer_ok(run->writer, error))
        return false;
    if (!strstr(failure->message, source))
        vb_cli_set_error(error, "%s: %s", source, failure->message);
    vb_cli_log(VB_LOG_ERROR, error->message);
    run->failures++;
    return true;
}

static bool draw_scene(render_run *run, size_t index, vb_error *error) {
    loading *job = &run->loads[index % 2];
    finish_loading(job);
    if (index + 1 < run->count && !start_loading(run, index + 1, error))
        return false;
    bool drawn = job->loaded && vb_cli_draw_model(&job->model, run->device, run->writer, &job->error);
    vb_cli_free_model(&job->model);
    job->model = (vb_model){0};
    if (run->inputs.options->argument_count > 1)
        vb_cli_progress("rendering", index + 1, run->count);
    return drawn || pass_over(run, run->sources[index], &job->error, error);
}

static bool draw_scenes(render_run *run, vb_error *error) {
    const vb_options *options = run->inputs.options;
    vb_device_start start;
    if (!vb_cli_start_device(options, &start, error))
        return false;
    bool ok = vb_cli_load_environment(options, &run->inputs.environment, error) && start_loading(run, 0, error);
    run->writer = vb_cli_await_device(&start, ok, &run->device, error) ? vb_cli_create_writer(error) : NULL;
    ok = run->writer != NULL;
    for (size_t i = 0; ok && i < run->count; i++)
        ok = draw_scene(run, i, error);
    for (size_t i = 0; i < VB_CLI_COUNT(run->loads); i++) {
        finish_loading(&run->loads[i]);
        vb_cli_free_model(&run->loads[i].model);
    }
    vb_device_destroy(run->device); // while the last files are encoded
    ok = (!run->writer || vb_cli_finish_writer(run->writer, error)) && ok;
    return ok && (!run->failures || vb_cli_fail(error, "%zu of %zu scenes failed", run->failures, run->count));
}

static bool render(const vb_options *given, vb_error *error) {
    vb_options options = *given;
    if (options.argument_count > 1) // the bar counts scenes
        options.load.callbacks.progress = options.device.callbacks.progress = NULL;
    render_run run = {.inputs.options = &options};
    vb_render_inputs *inputs = &run.inputs;
    bool ok = (!options.camera.file || vb_cli_read_cameras(&options, &inputs->listed, error)) &&
              (!options.labels || vb_cli_read_labels(options.labels, &inputs->labels, error)) &&
              choose_scenes(&run, error) && (!run.count || draw_scenes(&run, error));
    free(run.sources);
    vb_image_free(&inputs->environment);
    vb_cli_free_labels(&inputs->labels);
    vb_cli_free_scene_files(&inputs->scene_files);
    vb_cli_free_views(&inputs->listed);
    return ok;
}

const vb_command vb_render_command = {
    .name = "render",
    .usage = "SCENE... -o IMAGE [options]",
    .summary = "Draw scenes to image files",
    .examples = "  visbuf render model.glb -o model.png\n"
                "  visbuf render model.glb -o side.png --eye -4,1,0 --background transparent\n"
                "  visbuf render demo:town -o town.png --frame 600 --aov depth=depth.npy --aov ids=ids.npy\n"
                "  visbuf render scan.ply --cameras views.json --size 256x256 -o out/%04d.png --skip-existing\n"
                "  visbuf render part.stl --turntable 36 --up 0,0,1 -o out/%02d.png --save-camera out/%02d.json\n"
                "  visbuf render dancer.glb --fps 30 -o out/%04d.png\n"
                "  visbuf render models/*.obj --size 256x256 -o 'thumbnails/{name}.png'\n",
    .bit = VB_CLI_RENDER,
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .check = check,
    .run = render,
};
