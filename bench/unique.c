// Draws many sheets of two million triangles, no two alike. It takes their count and the options of `visbuf bench`, and
// prints the last frame's figures as JSON.
#include "cli/report.h"
#include "cli/session.h"
#include "sheet.h"

#include <stdlib.h>

enum { SIDE = 1001, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1), SIZE = 32, FRAMES = 10 };

static bool build(vb_scene *scene, uint32_t count, uint32_t across, vb_error *error) {
    static float positions[VERTICES][3];
    static uint32_t indices[3 * TRIANGLES];
    vb_primitive sheet = {VERTICES, TRIANGLES, positions[0], .indices = indices, .material = VB_NONE};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / across;
        make_sheet(SIDE, SIZE, (float)i, positions, indices);
        vb_transform place = {{{1, 0, 0, SIZE * (i % across)}, {0, 1}, {0, 0, 1, SIZE * row}}};
        vb_instance_desc desc = {.mesh = vb_scene_add_mesh(scene, &(vb_mesh){NULL, &sheet, 1}, error),
                                 .transform = &place};
        if (desc.mesh == VB_NONE || !vb_scene_add_instance(scene, &desc, NULL, error))
            return false;
    }
    return true;
}

static bool draw_sheets(const vb_options *options, vb_error *error) {
    uint32_t count = (uint32_t)strtoul(options->arguments[0], NULL, 10), across = (uint32_t)ceil(sqrt(count));
    double middle = SIZE * across / 2.0;
    vb_camera camera = {.eye = {middle, 3 * middle, 2 * middle}, .target = {middle, 0, middle}};
    vb_session session = {.scene = vb_scene_create(error)};
    bool ok = session.scene && build(session.scene, count, across, error) &&
              (session.device = vb_device_create(&options->device, error)) &&
              (session.renderer = vb_renderer_create(session.device, session.scene, &options->settings, error));
    for (int frame = 0; ok && frame < FRAMES; frame++)
        ok = vb_render(session.renderer, &camera, 1, error);
    if (ok) {
        const vb_stats *stats = vb_renderer_stats(session.renderer);
        json_t *report = json_object();
        vb_cli_json_set(&report, "spans", vb_cli_json_figures(stats->spans.items, stats->spans.count));
        vb_cli_json_set(&report, "triangles", json_real(vb_stat_value(&stats->counts, "triangles")));
        vb_cli_json_set(&report, "geometry_bytes", json_real(vb_stat_value(&stats->memory, "geometry")));
        ok = vb_cli_print_report(report, true, error);
    }
    vb_cli_close_session(&session);
    return ok;
}

static const vb_command unique_command = {
    .name = "unique",
    .usage = "SHEETS [options]",
    .summary = "Draw many triangles that are all different",
    .examples = "  bench_unique 500 --cache off --samples 1\n",
    .bit = VB_CLI_BENCH,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = draw_sheets,
};

const vb_command *const vb_commands[] = {&unique_command, NULL};

int main(int argc, char **argv) {
    (void)argc;
    argv[0] = "unique";
    return vb_cli_main(argv);
}
