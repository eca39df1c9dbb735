// Loads, places, edits and unloads a model for 10,000 frames. It takes the options of `visbuf bench`, and prints as
// JSON how memory changed after the first fifth of the run, and how the last picture differs from that of a fresh
// scene.
#include "cli/report.h"
#include "cli/session.h"

#include <malloc.h>

// Each visit loads the model anew, and overlaps the one before it by half.
enum { DEFAULT_FRAMES = 10000, VISIT_FRAMES = 20, VISITS_AT_ONCE = 2, STRIDE = VISIT_FRAMES / VISITS_AT_ONCE };

static const vb_camera CAMERA = {.eye = {0, 1, 3}};

typedef struct visit {
    uint32_t model, placement, light;
} visit;

static bool arrive(const vb_options *options, vb_scene *scene, visit *guest, vb_error *error) {
    vb_load_options load = {.root = options->load.root, .normalize = true};
    return (guest->model = vb_scene_add_model(scene, options->arguments[0], &load, error)) != VB_NONE &&
           (guest->placement = vb_scene_place(scene, &(vb_placement_desc){.model = guest->model}, error)) != VB_NONE &&
           (guest->light = vb_scene_add_light(scene, &(vb_light){.type = VB_LIGHT_POINT}, error)) != VB_NONE;
}

static bool edit(vb_scene *scene, const visit *guest, uint32_t age, vb_error *error) {
    double x = 2.4 * age / VISIT_FRAMES - 1.2;
    vb_light light = {VB_LIGHT_POINT, {x, 1, 1}, .color = {1, 0.8f, 0.6f}, .intensity = 2};
    uint32_t number;
    vb_material material;
    if (vb_model_list(scene, guest->model, VB_KIND_MATERIAL, &number, 1) &&
        vb_scene_get_material(scene, number, &material, NULL)) {
        material.base_color[0] = (float)age / VISIT_FRAMES;
        if (!vb_scene_set_material(scene, number, &material, error))
            return false;
    }
    return vb_scene_move_placement(scene, guest->placement, &(vb_transform){{{1, 0, 0, x}, {0, 1}, {0, 0, 1}}},
                                   error) &&
           vb_placement_set_time(scene, guest->placement, age / 30.0, error) &&
           vb_scene_set_light(scene, guest->light, &light, error);
}

static bool leave(vb_scene *scene, const visit *guest, vb_error *error) {
    return vb_scene_remove_light(scene, guest->light, error) &&
           vb_scene_remove_placement(scene, guest->placement, error) &&
           vb_scene_remove_model(scene, guest->model, error);
}

static bool step(const vb_options *options, vb_scene *scene, visit *guests, uint32_t frame, vb_error *error) {
    for (uint32_t i = 0; i < VISITS_AT_ONCE && frame >= i * STRIDE; i++) {
        uint32_t lived = frame - i * STRIDE, age = lived % VISIT_FRAMES;
        if (age == 0 && ((lived && !leave(scene, &guests[i], error)) || !arrive(options, scene, &guests[i], error)))
            return false;
        if (!edit(scene, &guests[i], age, error))
            return false;
    }
    return true;
}

typedef struct usage {
    double host, device; // bytes
} usage;

static usage usage_of(const vb_renderer *renderer) {
    struct mallinfo2 heap = mallinfo2();
    usage now = {.host = (double)(heap.uordblks + heap.hblkhd)};
    const vb_stat_list *memory = &vb_renderer_stats(renderer)->memory;
    for (uint32_t i = 0; i < memory->count; i++)
        now.device += memory->items[i].value;
    return now;
}

static bool open_stage(const vb_options *options, vb_device *device, vb_session *stage, vb_error *error) {
    return (stage->scene = vb_scene_create(error)) &&
           (stage->renderer = vb_renderer_create(device, stage->scene, &options->settings, error));
}

static bool draw(const vb_session *stage, vb_image *picture, vb_error *error) {
    return vb_render(stage->renderer, &CAMERA, 1, error) &&
           vb_renderer_output(stage->renderer, VB_OUTPUT_COLOR, 0, picture, error);
}

static bool churn(const vb_options *options, vb_error *error) {
    // Whole visits, so that each measurement and the fresh scene find the same guests at the same ages.
    uint32_t rounds = ((options->frames ? options->frames : DEFAULT_FRAMES) + VISIT_FRAMES - 1) / VISIT_FRAMES;
    vb_session lived = {.device = vb_device_create(&options->device, error)}, fresh = {0};
    visit guests[VISITS_AT_ONCE];
    vb_image last, expected;
    usage early = {0}, late = {0};
    bool ok = lived.device && open_stage(options, lived.device, &lived, error);
    for (uint32_t frame = 0; ok && frame < rounds * VISIT_FRAMES; frame++) {
        ok = step(options, lived.scene, guests, frame, error) && draw(&lived, &last, error);
        if (ok && (frame + 1) % VISIT_FRAMES == 0)
            *(frame / VISIT_FRAMES <= rounds / 5 ? &early : &late) = usage_of(lived.renderer);
    }
    ok = ok && open_stage(options, lived.device, &fresh, error);
    for (uint32_t i = 0; ok && i < VISITS_AT_ONCE; i++)
        ok = arrive(options, fresh.scene, &guests[i], error) &&
             edit(fresh.scene, &guests[i], VISIT_FRAMES - 1 - i * STRIDE, error);
    vb_difference difference = {0};
    ok = ok && draw(&fresh, &expected, error) && vb_image_compare(&last, &expected, &difference, NULL, error);
    vb_cli_close_session(&fresh);
    vb_cli_close_session(&lived);
    late = rounds > 1 ? late : early;
    const vb_stat figures[] = {{"frames", rounds * VISIT_FRAMES},
                               {"host_bytes", early.host},
                               {"host_growth_bytes", late.host - early.host},
                               {"device_bytes", early.device},
                               {"device_growth_bytes", late.device - early.device},
                               {"largest_difference", difference.largest}};
    return ok && vb_cli_print_report(vb_cli_json_figures(figures, VB_CLI_COUNT(figures)), true, error);
}

static const vb_command churn_command = {
    .name = "churn",
    .usage = "MODEL [options]",
    .summary = "Show that loading, editing and unloading keep memory flat",
    .examples = "  bench_churn model.glb --size 256x256\n",
    .bit = VB_CLI_BENCH,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = churn,
};

const vb_command *const vb_commands[] = {&churn_command, NULL};

int main(int argc, char **argv) {
    (void)argc;
    argv[0] = "churn";
    return vb_cli_main(argv);
}
