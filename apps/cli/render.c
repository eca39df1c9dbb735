// One picture is a batch of one view.
#include "camera.h"
#include "frames.h"
#include "report.h"
#include "session.h"
#include "writer.h"

#include <stdlib.h>
#include <string.h>

// Small views share a frame until it has about as many pixels as one large picture.
enum { MAX_FRAME_VIEWS = 64, FRAME_PIXELS = 4 << 20 };

typedef struct {
    size_t count;
    vb_output_file items[1 + VB_CLI_MAX_AOVS];
} file_list;

typedef struct {
    const vb_options *options;
    file_list files; // of each view
    vb_camera *cameras;
    uint32_t camera_count;
    uint32_t *views, view_count; // the cameras that are left to draw
    vb_settings settings;
    vb_camera frame_cameras[MAX_FRAME_VIEWS];
    vb_session session;
    vb_writer *writer;
} batch;

static file_list list_files(const vb_options *options) {
    file_list files = {0};
    if (options->output) {
        bool linear = vb_cli_has_extension(options->output, ".exr");
        files.items[files.count++] = (vb_output_file){linear ? VB_OUTPUT_LINEAR : VB_OUTPUT_COLOR, options->output};
    }
    for (size_t i = 0; i < options->aovs.count; i++)
        files.items[files.count++] = options->aovs.items[i];
    return files;
}

static bool check(const vb_options *options, vb_error *error) {
    file_list files = list_files(options);
    if (!files.count)
        return vb_cli_fail(error, "name the picture to write: -o IMAGE.png");
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i].name;
        if (!vb_cli_check_extension(name, ".png .jpg .jpeg .exr .npy", error))
            return false;
        if (options->camera.file && !vb_cli_is_numbered(name))
            return vb_cli_fail(error, "with --cameras, %s needs %%04d in its name, for the view's number", name);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(name, files.items[earlier].name) == 0)
                return vb_cli_fail(error, "two outputs are both named %s", name);
    }
    if (options->shard[1] && !options->camera.file)
        return vb_cli_fail(error, "--shard needs --cameras");
    return vb_cli_check_camera_options(&options->camera, error);
}

// ---- Before any slow work

static bool path_of(const batch *work, size_t file, uint32_t view, vb_file_path *path, vb_error *error) {
    return vb_cli_number_path(work->files.items[file].name, work->options->camera.file ? view : VB_NONE, path, error);
}

static bool plan_view(batch *work, uint32_t view, vb_error *error) {
    bool done = work->options->skip_existing;
    for (size_t i = 0; i < work->files.count; i++) {
        vb_file_path path;
        if (!path_of(work, i, view, &path, error) || !vb_cli_check_writable(path.text, error))
            return false;
        done = done && vb_cli_file_exists(path.text);
    }
    if (!done)
        work->views[work->view_count++] = view;
    return true;
}

static bool plan_views(batch *work, vb_error *error) {
    const vb_options *options = work->options;
    work->camera_count = 1;
    work->cameras = options->camera.file ? vb_cli_read_cameras(&options->camera, &work->camera_count, error)
                                         : vb_cli_alloc(1, sizeof *work->cameras, error);
    work->views = work->cameras ? vb_cli_alloc(work->camera_count, sizeof *work->views, error) : NULL;
    if (!work->views)
        return false;
    uint32_t step = options->shard[1] ? options->shard[1] : 1;
    for (uint32_t view = options->shard[0]; view < work->camera_count; view += step)
        if (!plan_view(work, view, error))
            return false;
    return true;
}

// ---- Drawing

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static bool wants_velocity(const batch *work) {
    return work->settings.outputs & VB_OUTPUT_BIT(VB_OUTPUT_VELOCITY);
}

static bool start_renderer(batch *work, vb_error *error) {
    const vb_options *options = work->options;
    vb_settings *settings = &work->settings;
    *settings = options->settings;
    settings->time_passes = settings->count_lanes = options->stats || options->json;
    for (size_t i = 0; i < work->files.count; i++)
        settings->outputs |= VB_OUTPUT_BIT(work->files.items[i].output);
    uint32_t room = wants_velocity(work) ? 0 : FRAME_PIXELS / (settings->width * settings->height);
    settings->views = least(least(room ? room : 1, MAX_FRAME_VIEWS), work->view_count);
    work->session.renderer = vb_renderer_create(work->session.device, work->session.scene, settings, error);
    return work->session.renderer != NULL;
}

static uint32_t views_in(const batch *work, uint32_t frame) {
    return least(work->settings.views, work->view_count - frame * work->settings.views);
}

static bool prepare_frame(void *user, uint32_t frame, vb_frame_views *views, vb_error *error) {
    (void)error;
    batch *work = user;
    *views = (vb_frame_views){work->frame_cameras, views_in(work, frame)};
    for (uint32_t i = 0; i < views->count; i++)
        work->frame_cameras[i] = work->cameras[work->views[frame * work->settings.views + i]];
    return true;
}

static bool save_frame(void *user, uint32_t frame, vb_error *error) {
    const batch *work = user;
    for (uint32_t i = 0; i < views_in(work, frame); i++) {
        for (size_t file = 0; file < work->files.count; file++) {
            vb_output output = work->files.items[file].output;
            vb_file_path path;
            vb_image image;
            if (!path_of(work, file, work->views[frame * work->settings.views + i], &path, error) ||
                !vb_renderer_output(work->session.renderer, output, i, &image, error) ||
                !vb_cli_write(work->writer, output, &image, &path, error))
                return false;
        }
    }
    return true;
}

// The camera before it in the file or the flight, or else its own.
static vb_camera camera_before(const batch *work, uint32_t view) {
    const vb_camera_options *given = &work->options->camera;
    if (given->frame == VB_NONE || given->frame == 0)
        return work->cameras[view ? view - 1 : 0];
    uint32_t frame_count;
    return vb_cli_adjust_camera(vb_scene_flight(work->session.scene, &frame_count)[given->frame - 1], given);
}

// Velocity is measured from the frame before, so each view follows its own forerunner, whatever was skipped.
static bool draw_in_sequence(batch *work, vb_error *error) {
    for (uint32_t i = 0; i < work->view_count; i++) {
        uint32_t view = work->views[i];
        vb_camera before = camera_before(work, view);
        bool follows = i > 0 && work->views[i - 1] + 1 == view;
        if (!(follows || vb_render(work->session.renderer, &before, 1, error)) ||
            !vb_render(work->session.renderer, &work->cameras[view], 1, error) || !save_frame(work, i, error))
            return false;
    }
    return true;
}

static bool draw_and_save(batch *work, vb_error *error) {
    work->writer = vb_cli_start_writer((uint64_t)work->view_count * work->files.count, error);
    if (!work->writer)
        return false;
    vb_frame_run frames = {.renderer = work->session.renderer,
                           .frame_count = (work->view_count - 1) / work->settings.views + 1,
                           .prepare = prepare_frame,
                           .finish = save_frame,
                           .user = work};
    bool drawn = wants_velocity(work) ? draw_in_sequence(work, error) : vb_cli_draw_frames(&frames, error);
    return vb_cli_finish_writer(work->writer, error) && drawn;
}

static bool print_stats(const vb_session *session, bool as_json, vb_error *error) {
    const vb_stats *stats = vb_renderer_stats(session->renderer);
    json_t *report = json_pack("{ss}", "device", vb_device_get_info(session->device)->name);
    vb_cli_json_set(&report, "spans_ms", vb_cli_json_figures(stats->spans.items, stats->spans.count));
    vb_cli_json_set(&report, "passes_ms", vb_cli_json_figures(stats->passes.items, stats->passes.count));
    vb_cli_json_set(&report, "counts", vb_cli_json_figures(stats->counts.items, stats->counts.count));
    vb_cli_json_set(&report, "memory_bytes", vb_cli_json_figures(stats->memory.items, stats->memory.count));
    return vb_cli_print_report(report, as_json, error);
}

static bool render_views(batch *work, vb_error *error) {
    const vb_options *options = work->options;
    bool ok = vb_cli_open_session(options, &work->session, error) &&
              (options->camera.file || vb_cli_choose_camera(options, work->session.scene, work->cameras, error)) &&
              start_renderer(work, error) && draw_and_save(work, error) &&
              (!work->settings.time_passes || print_stats(&work->session, options->json, error));
    vb_cli_close_session(&work->session);
    return ok;
}

static bool run(const vb_options *options, vb_error *error) {
    batch work = {.options = options, .files = list_files(options)};
    bool ok = plan_views(&work, error) && (!work.view_count || render_views(&work, error));
    free(work.views);
    free(work.cameras);
    return ok;
}

const vb_command vb_render_command = {
    .name = "render",
    .usage = "SCENE -o IMAGE [options]",
    .summary = "Draw a scene to image files",
    .examples = "  visbuf render model.glb -o model.png\n"
                "  visbuf render model.glb -o side.png --eye -4,1,0 --background transparent\n"
                "  visbuf render demo:town -o town.png --frame 600 --aov depth=depth.npy --aov ids=ids.npy\n"
                "  visbuf render scan.glb --cameras views.json --size 256x256 -o out/%04d.png --skip-existing\n",
    .bit = VB_CLI_RENDER,
    .least_arguments = 1,
    .most_arguments = 1,
    .check = check,
    .run = run,
};
