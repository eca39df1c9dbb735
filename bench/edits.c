// Times edits between frames: moving 1,000 lights, changing 1,000 materials, and updating 100,000 vertices. It takes
// the options of `visbuf bench`, and prints median milliseconds as JSON.
#include "cli/series.h"
#include "cli/session.h"
#include "sheet.h"

enum { THINGS = 1000, ROW = 32, SIDE = 317, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
enum { WARM_UP_FRAMES = 8, DEFAULT_FRAMES = 200 };

static const vb_camera CAMERA = {.eye = {16, 20, 40}, .target = {16, 0, 16}};

// Static, and made beforehand, so that only the library's calls are timed.
static float waves[2][VERTICES][3], normals[VERTICES][3];
static uint32_t indices[3 * TRIANGLES];
static vb_material materials[THINGS];

static vb_light light_at(uint32_t light, uint32_t frame) {
    uint32_t row = light / ROW;
    return (vb_light){
        VB_LIGHT_POINT, {light % ROW + 0.1 * (frame % 8), 1, row}, .color = {1, 1, 1}, .intensity = 1, .range = 2};
}

static bool add_object(vb_scene *scene, const vb_primitive *primitive, const vb_transform *transform, vb_error *error) {
    vb_instance_desc desc = {.mesh = vb_scene_add_mesh(scene, &(vb_mesh){NULL, primitive, 1}, error),
                             .transform = transform};
    return desc.mesh != VB_NONE && vb_scene_add_instance(scene, &desc, NULL, error);
}

// Mesh 0 is the sheet. Above it is a small triangle, with a material of its own, under each light.
static bool build(vb_scene *scene, vb_error *error) {
    for (int phase = 0; phase < 2; phase++)
        make_sheet(SIDE, ROW, (float)phase, waves[phase], indices);
    for (uint32_t i = 0; i < VERTICES; i++)
        normals[i][1] = 1;
    vb_primitive sheet = {VERTICES, TRIANGLES, waves[0][0], normals[0], .indices = indices, .material = VB_NONE};
    bool ok = true;
    for (uint32_t i = 0; ok && i < THINGS; i++) {
        materials[i] = vb_material_default();
        ok = vb_scene_add_material(scene, &materials[i], error) != VB_NONE;
    }
    ok = ok && add_object(scene, &sheet, NULL, error);
    for (uint32_t i = 0; ok && i < THINGS; i++) {
        vb_light light = light_at(i, 0);
        vb_primitive triangle = {3, 1, (const float[]){0, 0, 0, 0, 0, 0.5f, 0.5f, 0, 0}, .material = i};
        vb_transform place = {{{1, 0, 0, light.position[0]}, {0, 1, 0, 0.3}, {0, 0, 1, light.position[2]}}};
        ok = add_object(scene, &triangle, &place, error) && vb_scene_add_light(scene, &light, error) != VB_NONE;
    }
    return ok;
}

typedef enum edit { STILL, LIGHTS, MATERIALS, POSITIONS, POSITIONS_AND_NORMALS, EDITS } edit;

static bool apply(vb_scene *scene, edit kind, uint32_t frame, vb_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && kind == LIGHTS && i < THINGS; i++) {
        vb_light light = light_at(i, frame);
        ok = vb_scene_set_light(scene, i, &light, error);
    }
    for (uint32_t i = 0; ok && kind == MATERIALS && i < THINGS; i++) {
        materials[i].base_color[0] = (float)((i + frame) % 16) / 16;
        ok = vb_scene_set_material(scene, i, &materials[i], error);
    }
    vb_vertices vertices = {VERTICES, waves[frame % 2][0], .normals = kind == POSITIONS ? NULL : normals[0]};
    return kind < POSITIONS ? ok : vb_scene_update_mesh(scene, 0, 0, &vertices, error);
}

static bool time_frame(const vb_session *session, edit kind, uint32_t frame, vb_series *series, vb_error *error) {
    double start = vb_cli_seconds();
    if (!apply(session->scene, kind, frame, error))
        return false;
    double calls = 1000 * (vb_cli_seconds() - start);
    if (!vb_render(session->renderer, &CAMERA, 1, error))
        return false;
    const vb_stat_list *spans = &vb_renderer_stats(session->renderer)->spans;
    vb_stat times[] = {{"calls", calls},
                       {"cpu_frame", vb_stat_value(spans, "cpu_frame")},
                       {"gpu_frame", vb_stat_value(spans, "gpu_frame")}};
    return frame < WARM_UP_FRAMES ||
           vb_cli_series_add(series, frame - WARM_UP_FRAMES, times, VB_CLI_COUNT(times), error);
}

static bool time_edits(const vb_options *options, vb_error *error) {
    static const char *const names[EDITS] = {"still", "lights", "materials", "positions", "positions_and_normals"};
    vb_settings settings = options->settings;
    settings.keep_on_device = true;
    vb_session session = {.scene = vb_scene_create(error)};
    bool ok = session.scene && build(session.scene, error) &&
              (session.device = vb_device_create(&options->device, error)) &&
              (session.renderer = vb_renderer_create(session.device, session.scene, &settings, error));
    json_t *report = json_object();
    for (edit kind = STILL; ok && kind < EDITS; kind++) {
        vb_series series = {.frame_count = options->frames ? options->frames : DEFAULT_FRAMES};
        for (uint32_t frame = 0; ok && frame < WARM_UP_FRAMES + series.frame_count; frame++)
            ok = time_frame(&session, kind, frame, &series, error);
        vb_cli_series_sort(&series);
        vb_cli_json_set(&report, names[kind], vb_cli_series_medians(&series));
        vb_cli_series_free(&series);
    }
    vb_cli_close_session(&session);
    if (ok)
        return vb_cli_print_report(report, true, error);
    json_decref(report);
    return false;
}

static const vb_command edits_command = {
    .name = "edits",
    .usage = "[options]",
    .summary = "Time edits of lights, materials and vertices",
    .examples = "  bench_edits --size 1280x720 --shadows off\n",
    .bit = VB_CLI_BENCH,
    .run = time_edits,
};

const vb_command *const vb_commands[] = {&edits_command, NULL};

int main(int argc, char **argv) {
    (void)argc;
    argv[0] = "edits";
    return vb_cli_main(argv);
}
